/* SPDX-License-Identifier: GPL-2.0 */
/* A set of ranges of kernel text, which rules out most other addresses in a few instructions. */
#ifndef HWBP_KERNEL_TEXT_SET_H
#define HWBP_KERNEL_TEXT_SET_H

#include <linux/bitops.h>
#include <linux/types.h>

#define HWBP_TEXT_SET_RANGES	256
#define HWBP_TEXT_SET_BITS	8192
#define HWBP_TEXT_SET_GRANULE	128

/**
 * struct hwbp_text_set - empty when zeroed. It must not change while it has readers
 * @filter: a bit for each granule that a range overlaps, modulo the number of bits
 * @count: of @range
 * @range: sorted, with a gap between any two
 */
struct hwbp_text_set {
	DECLARE_BITMAP(filter, HWBP_TEXT_SET_BITS);
	unsigned int count;
	struct hwbp_text_set_range {
		unsigned long start, end;
	} range[HWBP_TEXT_SET_RANGES];
};

/* Returns 0, or -ENOSPC with the set unchanged. Ranges may overlap. */
int hwbp_text_set_add(struct hwbp_text_set *set, unsigned long start, unsigned long size);

/**
 * struct hwbp_named_text - functions of vmlinux, for a set
 * @names: ends with NULL. A name has at least four characters, and no leading underscore. It stands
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

bool __hwbp_text_set_has(const struct hwbp_text_set *set, unsigned long pc);

/* False only if @pc is not in @set. This calls nothing, so its caller needs no stack frame. */
static __always_inline bool hwbp_text_set_may_have(const struct hwbp_text_set *set,
						   unsigned long pc)
{
	const unsigned long bit = pc / HWBP_TEXT_SET_GRANULE % HWBP_TEXT_SET_BITS;

	return set->filter[BIT_WORD(bit)] >> bit % BITS_PER_LONG & 1;
}

/* Any context. For a return address, pass one less: a call can end its function. */
static __always_inline bool hwbp_text_set_has(const struct hwbp_text_set *set, unsigned long pc)
{
	return hwbp_text_set_may_have(set, pc) && __hwbp_text_set_has(set, pc);
}

#endif
