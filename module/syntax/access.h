/* SPDX-License-Identifier: GPL-2.0 */
/* The words that all layers use for a memory access. Pure code. */
#ifndef HWBP_ACCESS_H
#define HWBP_ACCESS_H

#include <linux/types.h>

#define HWBP_VALUE_MAX	32		/* bytes in a hit's value. A longer watch is a range */
#define HWBP_LEN_MAX	0x80000000U	/* bytes in one watch */

/* The values are those of perf's HW_BREAKPOINT_*. */
enum hwbp_access {
	HWBP_ACCESS_R = 1,
	HWBP_ACCESS_W = 2,
	HWBP_ACCESS_RW = 3,
	HWBP_ACCESS_X = 4,
};

/* A run of bytes, and what is done to them. */
struct hwbp_span {
	unsigned long addr;
	unsigned long size;
	enum hwbp_access access;
};

#define HWBP_VALUE_WORDS (HWBP_VALUE_MAX / sizeof(u64))

/* Watched bytes as one little-endian number, zero above their size. */
struct hwbp_value {
	u64 word[HWBP_VALUE_WORDS];
};

static inline bool hwbp_is_within(struct hwbp_span span, unsigned long addr)
{
	return addr - span.addr < span.size;
}

static inline bool hwbp_ranges_overlap(unsigned long a, unsigned long a_size,
				       unsigned long b, unsigned long b_size)
{
	return a_size && b_size && (a - b < b_size || b - a < a_size);
}

/* Does @span have any of the @size bytes at @addr? An @addr of 0 stands for nothing. */
static inline bool hwbp_span_covers(const struct hwbp_span *span, unsigned long addr,
				    unsigned long size)
{
	return addr && hwbp_ranges_overlap(span->addr, span->size, addr, size);
}

#define hwbp_span_covers_object(span, object) \
	hwbp_span_covers(span, (unsigned long)&(object), sizeof(object))

#endif
