// SPDX-License-Identifier: GPL-2.0
#include <linux/errno.h>
#include <linux/hash.h>
#include <linux/kernel.h>
#include "text_set.h"

#define PREFIX_HASH_BITS	12

int hwbp_text_set_add(struct hwbp_text_set *set, unsigned long start, unsigned long size)
{
	struct hwbp_text_set_range new = { start, start + size };
	const unsigned int first = hwbp_text_set_seek(set, start);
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

struct text_search {
	const struct hwbp_named_text *sets;
	unsigned int count;
	DECLARE_BITMAP(prefixes, 1 << PREFIX_HASH_BITS);	/* rules out most names at once */
	int error;
};

/* Of the first four bytes, which @name must have. */
static unsigned int prefix_hash(const char *name)
{
	return hash_32(name[0] | name[1] << 8 | name[2] << 16 | name[3] << 24, PREFIX_HASH_BITS);
}

bool hwbp_name_is_listed(const char *symbol, const char * const *names)
{
	symbol += strspn(symbol, "_");
	for (; *names; names++) {
		const char *name = *names, *rest = symbol;

		if (*name != *rest)
			continue;
		for (; *name && *name == *rest; rest++)
			name++;
		if (*name == '*')
			return true;
		if (*name)
			continue;
		rest += str_has_prefix(rest, "_noprof");
		if (!*rest || *rest == '.')
			return true;
	}
	return false;
}

static bool note_function(const struct hwbp_symbol *symbol, void *data)
{
	struct text_search *search = data;
	const char *name = symbol->name;
	unsigned int i;

	/* The symbols come in the order of their addresses. */
	if (!hwbp_is_within(hwbp_sections.text, symbol->addr))
		return symbol->addr >= hwbp_sections.text.addr;
	while (*name == '_')
		name++;
	if (!name[0] || !name[1] || !name[2] || !test_bit(prefix_hash(name), search->prefixes))
		return false;
	for (i = 0; i < search->count && !search->error; i++)
		if (hwbp_name_is_listed(name, search->sets[i].names))
			search->error = hwbp_text_set_add(search->sets[i].set, symbol->addr,
							  hwbp_symbol_size(symbol->addr));
	return search->error;
}

int hwbp_text_sets_fill(const struct hwbp_named_text *sets, unsigned int count)
{
	struct text_search search = { .sets = sets, .count = count };
	const char * const *name;

	while (count--)
		for (name = sets[count].names; *name; name++)
			__set_bit(prefix_hash(*name), search.prefixes);
	hwbp_kernel_symbols_each(NULL, note_function, &search);
	return search.error;
}
