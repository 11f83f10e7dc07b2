/* SPDX-License-Identifier: GPL-2.0 */
#ifndef HWBP_LIB_COLOUR_H
#define HWBP_LIB_COLOUR_H

#include <stdio.h>

enum colour {
	COLOUR_OFF,
	COLOUR_BOLD,
	COLOUR_DIM,
	COLOUR_RED,
	COLOUR_GREEN,
	COLOUR_YELLOW,
	COLOUR_CYAN,
};

/* The escape code, or "" unless @stream is stdout or stderr, a terminal, and colour is wanted. */
const char *colour(FILE *stream, enum colour which);

/* fputs() and fprintf() in a colour. */
void colour_puts(FILE *stream, enum colour which, const char *text);
__attribute__((format(printf, 3, 4)))
void colour_printf(FILE *stream, enum colour which, const char *fmt, ...);

#endif
