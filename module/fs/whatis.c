// SPDX-License-Identifier: GPL-2.0
/* The `whatis` file: write 0xADDRESS, phys:0xADDRESS or symbol:NAME, and read what is there. */

#include "kernel/alloc.h"
#include "source/check.h"
#include "files.h"

static int whatis_answer(const char *line, struct hwbp_textbuf *text, struct hwbp_refusal *why)
{
	const size_t prefix = str_has_prefix(line, "phys:");
	unsigned long addr;

	if (strstarts(line, "symbol:")) {
		hwbp_whatis_symbol(line + strlen("symbol:"), text);
		return 0;
	}
	if (kstrtoul(line + prefix, 16, &addr))
		return hwbp_refuse(why, -EINVAL, prefix, "write 0xADDRESS or phys:0xADDRESS",
				   "not a hexadecimal address that fits a pointer");
	return hwbp_check_lockdown(0, why) ?: hwbp_whatis(addr, prefix, text, why);
}

char *hwbp_whatis_ask(const char *line, struct hwbp_refusal *why)
{
	struct hwbp_textbuf text = { kzalloc(HWBP_ANSWER_SIZE, HWBP_GFP), HWBP_ANSWER_SIZE };

	if (!text.buf)
		return ERR_PTR(-ENOMEM);
	if (!whatis_answer(line, &text, why))
		return text.buf;
	kfree(text.buf);
	return NULL;
}
