/* SPDX-License-Identifier: GPL-2.0 */
/* Covering a range with slots that have an address mask. Pure code. */
#ifndef HWBP_SLOT_COVER_H
#define HWBP_SLOT_COVER_H

#include "syntax/access.h"

#define HWBP_COVER_PIECES_MAX	5
#define HWBP_COVER_GRANULE	8

/*
 * What one slot can watch: any bytes of one aligned granule, or an aligned power of two up to
 * HWBP_LEN_MAX. Around @range that is the block which this returns, though it may be too large.
 */
struct hwbp_span hwbp_cover_block(const struct hwbp_span *range);

/**
 * hwbp_cover() - choose the pieces that take in the fewest bytes beside a range
 * @range: what must be covered
 * @most: 1 to HWBP_COVER_PIECES_MAX
 * @pieces: gets them, in order and without overlap. Of two equal choices it is the shorter
 *
 * Context: Any.
 * Return: Their number, or 0 if one would be too large.
 */
unsigned int hwbp_cover(const struct hwbp_span *range, unsigned int most, struct hwbp_span *pieces);

/* From the first byte of either to the last, with the accesses of both. @a may be empty. */
static inline struct hwbp_span hwbp_hull(const struct hwbp_span *a, const struct hwbp_span *b)
{
	unsigned long first = b->addr, last = b->addr + b->size - 1;

	if (a->size && a->addr < first)
		first = a->addr;
	if (a->size && a->addr + a->size - 1 > last)
		last = a->addr + a->size - 1;
	return (struct hwbp_span) { first, last - first + 1, a->access | b->access };
}

#endif
