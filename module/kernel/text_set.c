// SPDX-License-Identifier: GPL-2.0
#include <linux/errno.h>
#include <linux/kernel.h>
#include <linux/string.h>

#include "text_set.h"

/* The index of the first range that ends at or after @addr, or the number of ranges. */
static unsigned int first_reaching(const struct hwbp_text_set *set, unsigned long addr)
{
	unsigned int low = 0, high = set->count;

	while (low < high) {
		unsigned int middle = (low + high) / 2;

		if (set->range[middle].end < addr)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

bool __hwbp_text_set_has(const struct hwbp_text_set *set, unsigned long pc)
{
	const unsigned int i = first_reaching(set, pc);

	return i < set->count && set->range[i].start <= pc && pc < set->range[i].end;
}

int hwbp_text_set_add(struct hwbp_text_set *set, unsigned long start, unsigned long size)
{
	struct hwbp_text_set_range new = { start, start + size };
	const unsigned int first = first_reaching(set, start);
	unsigned long granule;
	unsigned int next;

	if (!size)
		return 0;

	/* The new range replaces those that it touches, from @first to before @next. */
	for (next = first; next < set->count && set->range[next].start <= new.end; next++) {
		new.start = min(new.start, set->range[next].start);
		new.end = max(new.end, set->range[next].end);
	}
	if (next == first && set->count == HWBP_TEXT_SET_RANGES)
		return -ENOSPC;
	memmove(set->range + first + 1, set->range + next, (set->count - next) * sizeof(new));
	set->range[first] = new;
	set->count += first + 1 - next;

	for (granule = start / HWBP_TEXT_SET_GRANULE;
	     granule <= (start + size - 1) / HWBP_TEXT_SET_GRANULE; granule++)
		__set_bit(granule % HWBP_TEXT_SET_BITS, set->filter);
	return 0;
}
