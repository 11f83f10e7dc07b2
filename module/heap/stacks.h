/* SPDX-License-Identifier: GPL-2.0 */
/* The call stacks that allocate and free objects. Each is kept once, and known by a number. */
#ifndef HWBP_HEAP_STACKS_H
#define HWBP_HEAP_STACKS_H

#include "record/hit.h"

#define HWBP_STACKS_BITS	13

/* It starts as all zeros. Its owner's lock guards it. */
struct hwbp_stacks {
	unsigned int count;
	u16 buckets[BIT(HWBP_STACKS_BITS)];
	struct hwbp_kept_stack {
		u64 hash;		/* wide enough to stand for the frames */
		u16 next;
		struct hwbp_callers callers;
	} kept[BIT(HWBP_STACKS_BITS)];	/* the first stands for none */
};

/* Of the first HWBP_CALLERS_MAX frames, which are all that is kept. */
u64 hwbp_stack_hash(const unsigned long *frames, unsigned int depth);

/* When the table is nearly full, only the first caller is kept. Returns 0 once it is full. */
u16 hwbp_stacks_keep(struct hwbp_stacks *stacks, const unsigned long *frames, unsigned int depth);

static inline const struct hwbp_callers *hwbp_stacks_get(const struct hwbp_stacks *stacks, u16 id)
{
	return &stacks->kept[id].callers;
}

#endif
