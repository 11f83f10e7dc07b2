/* SPDX-License-Identifier: GPL-2.0 */
/* What the parsers of watches and of commands share. Pure code. */
#ifndef HWBP_SPEC_SYNTAX_H
#define HWBP_SPEC_SYNTAX_H

#include <linux/ctype.h>
#include <linux/string.h>

#include "spec.h"

#define HWBP_BLANKS	" \t\r\n"

enum hwbp_syntax_error {
#define HWBP_ERROR(name, ...) HWBP_SYNTAX_##name,
#include "error_table.h"
};

/* Fill in @why, and return -EINVAL. */
int hwbp_syntax_refuse(struct hwbp_refusal *why, enum hwbp_syntax_error error,
		       unsigned int column);

/* The same, unless a stray character cut short the word at @line[@column]: then that is blamed. */
int hwbp_syntax_refuse_word(struct hwbp_refusal *why, enum hwbp_syntax_error error,
			    const char *line, unsigned int column);

/* Refuse @line[@column] if it is a stray character, such as pasting brings along. Else return 0. */
int hwbp_syntax_refuse_stray(struct hwbp_refusal *why, const char *line, unsigned int column);

/* The kernel's isalnum() also takes Latin-1 letters. */
static inline bool hwbp_is_word_char(char c)
{
	return isascii(c) && (isalnum(c) || c == '_');
}

static inline bool hwbp_is_keyword(const char *s, size_t len, const char *keyword)
{
	return len == strlen(keyword) && !strncasecmp(s, keyword, len);
}

/* Copy the watch's name in the @len bytes at @line[@column] to @name, if it is a valid one. */
int hwbp_name_parse(const char *line, unsigned int column, size_t len, char name[HWBP_NAME_SIZE],
		    struct hwbp_refusal *why);

#endif
