/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The kernel's log, as people save and paste it. Every tool puts something else before a line, so
 * readers look for their words anywhere in one.
 */
#ifndef HWBP_LIB_LOG_H
#define HWBP_LIB_LOG_H

#include <stdbool.h>
#include <stddef.h>

#define LOG_GROUPS	6

/* A match and its parenthesised groups. Those that took no part, or are too long, are empty. */
struct log_match {
	const char *start, *end;
	char group[LOG_GROUPS][256];
};

/* Leave only printable ASCII and newlines of these @size bytes, without colours, and a NUL. */
void log_clean(char *text, size_t size);

/* A file, or standard input for "-", cleaned. To be freed; NULL after saying why. */
char *log_read(const char *path);

/*
 * The first match of the extended regex @pattern. A blank in it also matches a newline, since a
 * mailer may have broken the line there; nothing else does. So it has no blank in brackets.
 */
bool log_find(const char *text, const char *pattern, struct log_match *match);

/* Does any oops in it name another release than the one that is running? */
bool log_is_of_other_kernel(const char *text);

/* What the running kernel still has, to be freed. It is empty if we may not know. */
char *log_of_this_boot(void);

#endif
