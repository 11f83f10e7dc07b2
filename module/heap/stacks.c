// SPDX-License-Identifier: GPL-2.0
/* The kernel's stack depot is not in every kernel, takes a lock, and never gives memory back. */
#include <linux/hash.h>
#include <linux/kernel.h>
#include "arena.h"

#define WHOLE_STACKS_MAX	(BIT(HWBP_STACKS_BITS) * 7 / 8)

u64 hwbp_stack_hash(const unsigned long *frames, unsigned int depth)
{
	const unsigned long *end = frames + min(depth, HWBP_CALLERS_MAX);
	u64 hash = 0;

	while (frames != end)
		hash = (ror64(hash, 29) ^ *frames++) * GOLDEN_RATIO_64;
	return hash;
}

static __always_inline u16 stacks_find_or_add(struct hwbp_stacks *stacks,
					      const unsigned long *frames, unsigned int depth,
					      unsigned int count_max)
{
	const u64 hash = hwbp_stack_hash(frames, depth);
	u16 id, *bucket = &stacks->buckets[hash >> (64 - HWBP_STACKS_BITS)];
	struct hwbp_kept_stack *kept;

	for (id = *bucket; id; id = kept->next) {
		kept = &stacks->kept[id];
		if (kept->hash == hash)
			return id;
	}
	if (stacks->count >= count_max)
		return 0;
	kept = &stacks->kept[++stacks->count];
	kept->hash = hash;
	kept->next = *bucket;
	kept->callers.depth = depth;
	memcpy(kept->callers.frames, frames, depth * sizeof(*frames));
	*bucket = stacks->count;
	return *bucket;
}

u16 hwbp_stacks_keep(struct hwbp_stacks *stacks, const unsigned long *frames, unsigned int depth)
{
	if (!depth)
		return 0;
	return stacks_find_or_add(stacks, frames, min(depth, HWBP_CALLERS_MAX), WHOLE_STACKS_MAX) ?:
	       stacks_find_or_add(stacks, frames, 1, ARRAY_SIZE(stacks->kept) - 1);
}
