// SPDX-License-Identifier: GPL-2.0
/*
 * Aligned blocks nest as the nodes of a binary tree do. So the best cover of a range is either the
 * one block around it, or the best covers of its parts in that block's two halves.
 */
#include <linux/bitops.h>
#include <linux/string.h>
#include "cover.h"

struct hwbp_span hwbp_cover_block(const struct hwbp_span *range)
{
	unsigned long differing = range->addr ^ (range->addr + range->size - 1);
	unsigned long size;

	if (differing < HWBP_COVER_GRANULE)
		return *range;
	size = 2UL << __fls(differing);
	return (struct hwbp_span) { range->addr & -size, size, range->access };
}

/* Each call deeper has fewer pieces to spend. */
static unsigned int cover_best(const struct hwbp_span *range, unsigned int most,
			       struct hwbp_span *best)
{
	const struct hwbp_span block = hwbp_cover_block(range);
	const unsigned long middle = block.addr + block.size / 2;
	const struct hwbp_span low = { range->addr, middle - range->addr, range->access };
	const struct hwbp_span high = { middle, range->size - low.size, range->access };
	unsigned long least = block.size;
	unsigned int below, fewest = 1;

	best[0] = block;
	for (below = 1; below < most && block.size != range->size; below++) {
		struct hwbp_span pieces[HWBP_COVER_PIECES_MAX];
		unsigned int count = cover_best(&low, below, pieces);
		unsigned long bytes;

		if (most - below == 1)
			pieces[count++] = hwbp_cover_block(&high);
		else
			count += cover_best(&high, most - below, pieces + count);
		bytes = pieces[count - 1].addr + pieces[count - 1].size - pieces->addr;
		if (bytes < least || (bytes == least && count < fewest)) {
			memcpy(best, pieces, count * sizeof(*pieces));
			least = bytes;
			fewest = count;
		}
	}
	return fewest;
}

unsigned int hwbp_cover(const struct hwbp_span *range, unsigned int most, struct hwbp_span *pieces)
{
	unsigned int i, count = cover_best(range, most, pieces);

	for (i = 0; i < count; i++)
		if (pieces[i].size - 1 >= HWBP_LEN_MAX)
			return 0;
	return count;
}
