/* SPDX-License-Identifier: GPL-2.0 */
/* What lives at an address. docs/whatis.md has the keys. */
#ifndef HWBP_SOURCE_WHATIS_H
#define HWBP_SOURCE_WHATIS_H

#include "syntax/refusal.h"
#include "syntax/textbuf.h"

/* With the commands lock. It appends "key: value" lines to @text, and never touches @addr. */
int hwbp_whatis(unsigned long addr, bool is_physical, struct hwbp_textbuf *text,
		struct hwbp_refusal *why);

#endif
