/* SPDX-License-Identifier: GPL-2.0 */
/* A set of ranges of kernel text, which rules out most other addresses in a few instructions. */
#ifndef HWBP_KERNEL_TEXT_SET_H
#define HWBP_KERNEL_TEXT_SET_H

#include <linux/bitops.h>
#include "symbol.h"

#define HWBP_TEXT_SET_RANGES	256
#define HWBP_TEXT_SET_BITS	8192
#define HWBP_TEXT_SET_GRANULE	128

/**
 * struct hwbp_text_set - empty when zeroed. It must not change while it has readers
 * @filter: a bit for each granule that a range overlaps, modulo the number of bits
 * @missing: if it is from the names in an option: a bit for each that is nowhere
 * @count: of @range
 * @range: sorted, with a gap between any two
 */
struct hwbp_text_set {
	DECLARE_BITMAP(filter, HWBP_TEXT_SET_BITS);
	unsigned int missing, count;
	struct hwbp_text_set_range {
		unsigned long start, end;
	} range[HWBP_TEXT_SET_RANGES];
};

/* Returns 0, or -ENOSPC with the set unchanged. Ranges may overlap. */
int hwbp_text_set_add(struct hwbp_text_set *set, unsigned long start, unsigned long size);

/**
 * struct hwbp_named_text - functions of vmlinux, for a set
 * @names: ends with NULL. A name has over two characters, and no leading underscore. It stands
 *	for itself with any of those, with "_noprof", and with a compiler's suffix such as
 *	".isra.0". One that ends in '*' is a prefix. The kernel need not have them all
 * @set: gets their text
 */
struct hwbp_named_text {
	const char * const *names;
	struct hwbp_text_set *set;
};

/* One pass through kallsyms, which may sleep. Returns 0 or -ENOSPC. */
int hwbp_text_sets_fill(const struct hwbp_named_text *sets, unsigned int count);

/* Is @symbol one of these @names, as struct hwbp_named_text has them? */
bool hwbp_name_is_listed(const char *symbol, const char * const *names);

/* The index of the first range that ends at or after @addr, or the number of ranges. */
static __always_inline unsigned int hwbp_text_set_seek(const struct hwbp_text_set *set,
						       unsigned long addr)
{
	unsigned int low = 0, high = set->count;

	while (low < high) {
		const unsigned int middle = (low + high) / 2;

		if (set->range[middle].end < addr)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* False only if @pc is not in @set. */
static __always_inline bool hwbp_text_set_may_have(const struct hwbp_text_set *set,
						   unsigned long pc)
{
	const unsigned long bit = pc / HWBP_TEXT_SET_GRANULE % HWBP_TEXT_SET_BITS;

	return set->filter[BIT_WORD(bit)] >> bit % BITS_PER_LONG & 1;
}

/* Any context. For a return address, pass one less: a call can end its function. */
static __always_inline bool hwbp_text_set_has(const struct hwbp_text_set *set, unsigned long pc)
{
	unsigned int i;

	if (!hwbp_text_set_may_have(set, pc))
		return false;
	i = hwbp_text_set_seek(set, pc + 1);
	return i < set->count && set->range[i].start <= pc;
}

#endif
