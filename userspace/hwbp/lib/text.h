/* SPDX-License-Identifier: GPL-2.0 */
/* Taking text apart, and showing text that others chose. */
#ifndef HWBP_LIB_TEXT_H
#define HWBP_LIB_TEXT_H

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* Decode the module's \xHH in place. Returns @s. */
char *text_unescape(char *s);

/* A copy, to be freed, with control codes and whatever is not UTF-8 written as \xHH. */
char *text_printable(const char *s);

/* The same, but it keeps the control codes that JSON has its own escapes for. */
char *text_utf8(const char *s);

/* As fputs(), but much cheaper for a few bytes. Only one thread may use @out. */
static inline void text_put(FILE *out, const char *s)
{
	while (*s)
		putc_unlocked(*s++, out);
}

/* Print text_printable(@s). */
void text_print(FILE *out, const char *s);

/* What follows @prefix, or NULL if @s does not start with it. */
static inline const char *text_after(const char *s, const char *prefix)
{
	const size_t len = strlen(prefix);

	return strncmp(s, prefix, len) ? NULL : s + len;
}

/* Drop white space at both ends, in place. */
char *text_trim(char *s);

/*
 * Cut the next line (ended by LF, CRLF or CR) or the next blank-separated word from *@cursor.
 * NULL at the end.
 */
char *text_next_line(char **cursor);
char *text_next_word(char **cursor);

#endif
