// SPDX-License-Identifier: GPL-2.0
/* For the bench: one thing many times, and how long that took. */
#include <linux/ktime.h>
#include <linux/slab.h>

#include "acme.h"

#define TIMED_MAX	4096

u64 acme_timed_ns;

static struct acme_req *timed[TIMED_MAX];

void acme_time_accesses(struct acme_req *req, unsigned int count, bool stores)
{
	const u64 start = ktime_get_ns();

	while (count--) {
		if (stores)
			WRITE_ONCE(req->status, count);
		else
			(void)READ_ONCE(req->status);
	}
	acme_timed_ns = ktime_get_ns() - start;
}

int acme_time_cycles(const struct acme_allocator *allocator, unsigned int count, bool frees)
{
	u64 start = ktime_get_ns(), middle;
	unsigned int i;

	if (!allocator || count > TIMED_MAX)
		return -EINVAL;
	for (i = 0; i < count; i++)
		timed[i] = allocator->alloc();
	middle = ktime_get_ns();
	for (i = 0; i < count; i++)
		if (timed[i])
			allocator->free(timed[i]);
	acme_timed_ns = frees ? ktime_get_ns() - middle : middle - start;
	return 0;
}

/* Between the two hints by which tests/profile/plugin.c knows what to list. */
#define MARKED(statement) do {					\
	asm volatile("hint #0x7e" : : : "memory");		\
	statement;						\
	asm volatile("hint #0x7f" : : : "memory");		\
} while (0)

int acme_mark(const struct acme_allocator *allocator, unsigned int count)
{
	unsigned int i;

	if (!allocator || count > TIMED_MAX)
		return -EINVAL;
	for (i = 0; i < count; i++)
		MARKED(timed[i] = allocator->alloc());
	for (i = 0; i < count && timed[i]; i++)
		MARKED(WRITE_ONCE(timed[i]->status, i));
	for (i = 0; i < count; i++)
		MARKED(allocator->free(timed[i]));
	return 0;
}
