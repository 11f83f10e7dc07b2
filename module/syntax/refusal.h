/* SPDX-License-Identifier: GPL-2.0 */
/* Why a request was turned down, and what to do about it. Pure code. */
#ifndef HWBP_REFUSAL_H
#define HWBP_REFUSAL_H

#include <linux/compiler.h>
#include <linux/types.h>

/* Too large for the stack. Longer text is cut, and ends in "...". */
struct hwbp_refusal {
	int err;		/* a negative errno, or 0 for a hint about what was accepted */
	unsigned int column;	/* of the fault, in the command's line */
	char cause[1024];
	char remedy[512];
};

/* Fill in @why, and return @err. */
__printf(5, 6)
int hwbp_refuse(struct hwbp_refusal *why, int err, unsigned int column, const char *remedy,
		const char *cause_fmt, ...);

/*
 * Write the report of why @command was refused: a few lines, each with its newline, in which
 * nothing unprintable is left. Returns what snprintf() does.
 */
int hwbp_refusal_format(const struct hwbp_refusal *why, const char *command, char *buf,
			size_t size);

/* Building text piece by piece, with the rules of snprintf(). Pure code. */

/* Unlike a seq_buf it keeps counting when it is full, so a @size of 0 measures the text. */
struct hwbp_textbuf {
	char *buf;
	size_t size;
	size_t len;
};

__printf(2, 3) void hwbp_textbuf_printf(struct hwbp_textbuf *text, const char *fmt, ...);

#endif
