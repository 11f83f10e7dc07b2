// SPDX-License-Identifier: GPL-2.0
#include "kernel/symbol.h"
#include "routines.h"

void hwbp_routines_add_range(struct hwbp_routines *routines, unsigned long start,
			     unsigned long size)
{
	if (start && !WARN_ON_ONCE(routines->count == HWBP_ROUTINES_MAX))
		routines->at[routines->count++] = (struct hwbp_routine) { start, size };
}

static bool routines_found(const struct hwbp_symbol *symbol, void *routines)
{
	hwbp_routines_add_range(routines, symbol->addr, 0);
	return false;
}

void hwbp_routines_add(struct hwbp_routines *routines, const char * const *names)
{
	static const char * const suffixes[] = { "", ".part.0", ".constprop.0", ".isra.0" };
	unsigned int i, first = routines->count;
	char clone[64];

	for (; *names; names++) {
		for (i = 0; i < ARRAY_SIZE(suffixes); i++) {
			snprintf(clone, sizeof(clone), "%s%s", *names, suffixes[i]);
			hwbp_kernel_symbols_each(clone, routines_found, routines);
		}
	}
	for (i = first; i < routines->count; i++)
		routines->at[i].size = hwbp_symbol_size(routines->at[i].start);
}

void hwbp_routines_add_section(struct hwbp_routines *routines, const char *start, const char *end)
{
	unsigned long first = hwbp_kernel_symbol(start);

	hwbp_routines_add_range(routines, first, hwbp_kernel_symbol(end) - first);
}

bool hwbp_routines_contain(const struct hwbp_routines *routines, unsigned long pc)
{
	unsigned int i;

	for (i = 0; i < routines->count; i++)
		if (pc - routines->at[i].start < routines->at[i].size)
			return true;
	return false;
}
