/* SPDX-License-Identifier: GPL-2.0 */
/* What lives at an address. docs/whatis.md has the keys. */
#ifndef HWBP_SOURCE_WHATIS_H
#define HWBP_SOURCE_WHATIS_H

#include "syntax/refusal.h"
#include "syntax/textbuf.h"

/* With the commands lock. It appends "key: value" lines to @text, and never touches @addr. */
int hwbp_whatis(unsigned long addr, bool is_physical, struct hwbp_textbuf *text,
		struct hwbp_refusal *why);

/*
 * Append the lines that /proc/kallsyms has for @name and @name.SUFFIX, and then "# end". Append
 * nothing where that would be no faster than the file, or where the file hides addresses.
 */
void hwbp_whatis_symbol(const char *name, struct hwbp_textbuf *text);

#endif
