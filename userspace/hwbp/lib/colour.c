// SPDX-License-Identifier: GPL-2.0
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "colour.h"
#include "text.h"

static bool wanted(int fd)
{
	const char *no_colour = getenv("NO_COLOR");
	const char *term = getenv("TERM");

	if ((no_colour && *no_colour) || (term && !strcmp(term, "dumb")))
		return false;
	return isatty(fd);
}

const char *colour(FILE *stream, enum colour which)
{
	static const char * const codes[] = {
		[COLOUR_OFF]	= "\033[0m",
		[COLOUR_BOLD]	= "\033[1m",
		[COLOUR_DIM]	= "\033[2m",
		[COLOUR_RED]	= "\033[1;31m",
		[COLOUR_GREEN]	= "\033[32m",
		[COLOUR_YELLOW]	= "\033[33m",
		[COLOUR_CYAN]	= "\033[36m",
	};
	static bool known, on_stdout, on_stderr;

	if (!known) {
		on_stdout = wanted(STDOUT_FILENO);
		on_stderr = wanted(STDERR_FILENO);
		known = true;
	}
	if ((stream == stdout && on_stdout) || (stream == stderr && on_stderr))
		return codes[which];
	return "";
}

void colour_puts(FILE *stream, enum colour which, const char *text)
{
	const char *code = colour(stream, which);

	text_put(stream, code);
	fputs_unlocked(text, stream);
	if (*code)
		text_put(stream, colour(stream, COLOUR_OFF));
}

void colour_printf(FILE *stream, enum colour which, const char *fmt, ...)
{
	va_list args;

	fputs(colour(stream, which), stream);
	va_start(args, fmt);
	vfprintf(stream, fmt, args);
	va_end(args);
	fputs(colour(stream, COLOUR_OFF), stream);
}
