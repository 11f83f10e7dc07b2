/* SPDX-License-Identifier: GPL-2.0 */
/* What a function's local variables point to. */
#ifndef HWBP_SYMBOLS_DWARF_LOCALS_H
#define HWBP_SYMBOLS_DWARF_LOCALS_H

#include "debuginfo.h"

/* Call @visit for each struct that a variable in scope at @address points to. */
void debuginfo_each_local_struct(struct debuginfo *file, uint64_t address,
				 void (*visit)(const char *name, void *data), void *data);

#endif
