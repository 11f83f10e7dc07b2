// SPDX-License-Identifier: GPL-2.0
/* A prefix that is not known here does little harm: readers look for words anywhere in a line. */
#include <ctype.h>
#include <string.h>

#include "../lib/text.h"
#include "../lib/util.h"
#include "paste.h"

#define DIGITS		"0123456789"
#define PREFIX_MAX	80

/* What follows @mark, if that is near the start of the line. */
static const char *past_mark(const char *line, const char *mark)
{
	const char *end = memchr(line, '\n', strnlen(line, PREFIX_MAX));
	const char *at = memmem(line, end ? (size_t)(end - line) : strnlen(line, PREFIX_MAX), mark,
				strlen(mark));

	return at ? at + strlen(mark) : NULL;
}

/* "[ 81.5]", "[ T123]", "[Tue Dec 29 21:25:01 2026]" or "[name:report&]", but not "[module]". */
static const char *past_bracket(const char *line)
{
	const char *end = *line == '[' ? past_mark(line, "]") : NULL;
	const char *inside = line + 1 + (end ? strspn(line + 1, " ") : 0);

	if (!end)
		return NULL;
	if (strchr("TC", *inside) && inside + 1 + strspn(inside + 1, DIGITS) == end - 1)
		return end;
	return memchr(line, ':', end - line) || memchr(line, '.', end - line) ? end : NULL;
}

/* Digits between @open and @close: a level, as in "<3>", or a CPU, as in "(1)". */
static const char *past_number(const char *line, char open, char close)
{
	const size_t len = *line == open ? strspn(line + 1, DIGITS) : 0;

	return len && line[1 + len] == close ? line + len + 2 : NULL;
}

/* "3,512,81500000,-;" of /dev/kmsg. */
static const char *past_kmsg(const char *line)
{
	const size_t len = strspn(line, DIGITS ",");

	return len > 1 && line[len - 1] == ',' ? past_mark(line, ";") : NULL;
}

static const char *past_prefix(const char *line)
{
	if (*line && strchr(" >|", *line))
		return line + 1;
	if (text_after(line, "-("))
		return line + 1;
	return past_bracket(line) ?: past_number(line, '<', '>') ?: past_number(line, '(', ')');
}

/* That of syslog, of Android's logcat, or of dmesg --decode. */
static const char *past_logger(const char *line)
{
	return past_mark(line, " kernel: ") ?: past_mark(line, " kernel  : ") ?:
	       past_kmsg(line) ?: (text_after(line, "kern  :") ? past_mark(line, ": ") : NULL);
}

static const char *past_prefixes(const char *line)
{
	for (const char *rest; (rest = past_prefix(line));)
		line = rest;
	line = past_logger(line) ?: line;
	for (const char *rest; (rest = past_prefix(line));)
		line = rest;
	return line;
}

char *paste_strip(const char *log)
{
	char *text = xcalloc(strlen(log) + 2, 1), *to = text;

	while (*log) {
		const char *start = to;

		for (log = past_prefixes(log); *log && *log != '\n'; log++) {
			if (*log != ' ' || (log[1] && !isspace((unsigned char)log[1])))
				*to++ = *log;
		}
		if (to != start)
			*to++ = '\n';
		log += *log == '\n';
	}
	return text;
}
