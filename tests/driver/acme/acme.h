/* SPDX-License-Identifier: GPL-2.0 */
/* hwbp_acme.ko: a busy driver with planted bugs, for heap watches. */
#ifndef HWBP_ACME_H
#define HWBP_ACME_H

#include <linux/list.h>
#include <linux/refcount.h>

#include "driver.h"

struct acme_req {
	u64 id;
	u32 status;
	u32 length;
	struct list_head node;
	struct rcu_head rcu;
	u8 data[149];
	u8 last;
};

/* Neither a multiple of 8 nor near a size class, so that slack would hide an overrun. */
#define ACME_REQ_SIZE	offsetofend(struct acme_req, last)

/* A way to get a request, and the free that goes with it. */
struct acme_allocator {
	const char *name;
	struct acme_req *(*alloc)(void);
	void (*free)(struct acme_req *req);
	size_t size;		/* an access just past this many bytes is a bug for certain */
};

struct acme_freer {
	const char *name;
	void (*free)(struct acme_req *req);
};

/* Each ends with an empty entry. */
extern const struct acme_allocator acme_allocators[];
extern const struct acme_freer acme_freers[];

int acme_allocators_init(void);
void acme_allocators_exit(void);

/* Makes only rightful accesses, by the kernel's routines that read ahead. Returns 0 or an errno. */
int acme_use_strings(unsigned int count);

/* These leave their time in acme_timed_ns: that of the stores or loads, or the frees or not. */
extern u64 acme_timed_ns;
void acme_time_accesses(struct acme_req *req, unsigned int count, bool stores);
int acme_time_cycles(const struct acme_allocator *allocator, unsigned int count, bool frees);

/* Allocate @count, store to each, and free each, for the profiler. */
int acme_mark(const struct acme_allocator *allocator, unsigned int count);

#endif
