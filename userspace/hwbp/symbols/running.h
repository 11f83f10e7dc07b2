/* SPDX-License-Identifier: GPL-2.0 */
/* The running kernel's symbols of one name, without reading all of /proc/kallsyms. */
#ifndef HWBP_SYMBOLS_RUNNING_H
#define HWBP_SYMBOLS_RUNNING_H

#include "../lib/symtab.h"

/*
 * A table that has all of kallsyms() that is called @name or @name.SUFFIX, and may have no more.
 * It is good until the program ends. Prints nothing.
 */
const struct symtab *kallsyms_of(const char *name);

#endif
