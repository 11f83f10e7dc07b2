/* SPDX-License-Identifier: GPL-2.0 */
#ifndef HWBP_COMPAT_SEQ_BUF_H
#define HWBP_COMPAT_SEQ_BUF_H

#include <linux/seq_buf.h>

/* seq_buf_puts(), which older kernels do not export. The text always ends in a NUL. */
static inline void hwbp_put(struct seq_buf *out, const char *text)
{
	seq_buf_printf(out, "%s", text);
}

#endif
