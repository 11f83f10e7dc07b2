/* SPDX-License-Identifier: GPL-2.0 */
/* Finding a symbol with the parts and clones that the compiler has made of it. It may sleep. */
#ifndef HWBP_SYMBOL_STEM_H
#define HWBP_SYMBOL_STEM_H

#include <linux/string.h>

#include "symbol.h"

/*
 * Call @fn for the symbols of vmlinux that are called STEM or STEM.SUFFIX. @stems are joined by
 * '+', and a "MODULE:" before one is ignored. Unless hwbp_symbols_are_sorted(), this goes through
 * all symbols, so @fn must look at the name. What it returns is ignored, and must be false.
 */
void hwbp_kernel_symbols_of_stems(const char *stems, hwbp_symbol_fn fn, void *data);

bool hwbp_symbols_are_sorted(void);

static inline const char *hwbp_next_stem(const char *stems)
{
	stems += strcspn(stems, "+");
	return stems + (*stems == '+');
}

#endif
