/* SPDX-License-Identifier: GPL-2.0 */
/* A watch's kept hits on one CPU, grouped by call stack. */
#ifndef HWBP_SITES_H
#define HWBP_SITES_H

#include "hit.h"

#define HWBP_SITES_MAX	192
#define HWBP_SITES_INDEX_BITS	9

struct hwbp_sites {
	unsigned int count, stride;
	unsigned long unplaced;		/* the hits that found the table full */
	struct site_entry *latest;	/* the one that was hit last, or NULL */
	int latest_number;
	u8 index[BIT(HWBP_SITES_INDEX_BITS)];	/* an entry's number plus 1, or 0 */
	u64 entries[];
};

/* A reader's copy of a site. @last is a struct hwbp_hit whose stack is the site's. */
struct hwbp_site {
	u64 hits;
	u64 net;	/* the sum of new - old, in the first word */
	u64 unknown;	/* hits that are not in @net, for want of a value */
	u64 last[(sizeof(struct hwbp_hit) + HWBP_STACK_MAX * sizeof(long)) / sizeof(u64)];
};

static inline const struct hwbp_hit *hwbp_site_last(const struct hwbp_site *site)
{
	return (const struct hwbp_hit *)site->last;
}

/* Free with kvfree(). */
struct hwbp_sites *hwbp_sites_alloc(unsigned int max_depth, unsigned int cpu);

/*
 * Exceptions off. The first returns the site's number, for the second, or -ENOSPC. The clearing
 * also needs the watches lock, and takes NULL.
 */
int hwbp_sites_add(struct hwbp_sites *sites, const struct hwbp_hit *hit);
void hwbp_sites_add_again(struct hwbp_sites *sites, int number);
void hwbp_sites_clear(struct hwbp_sites *sites);

/* From any CPU, with the commands or the watches lock. Sites are only ever appended. */
unsigned int hwbp_sites_count(const struct hwbp_sites *sites);
void hwbp_sites_copy(const struct hwbp_sites *sites, unsigned int index, struct hwbp_site *copy);

#endif
