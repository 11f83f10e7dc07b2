// SPDX-License-Identifier: GPL-2.0
/* Refusing a line for its syntax, or for a stray character in it. Pure code. */
#include <linux/errno.h>
#include <linux/kernel.h>

#include "spec_syntax.h"

static const struct {
	const char *cause, *remedy;
} syntax_errors[] = {
#define HWBP_ERROR(name, cause, remedy) \
	[HWBP_SYNTAX_##name] = { cause, remedy },
#include "error_table.h"
};

/* Ranges of Unicode characters. */
static const struct {
	u16 first, last;
	enum hwbp_syntax_error error;
} strays[] = {
	{ '"', '"', HWBP_SYNTAX_QUOTE },
	{ '\'', '\'', HWBP_SYNTAX_QUOTE },
	{ '`', '`', HWBP_SYNTAX_QUOTE },
	{ 0x0001, 0x0008, HWBP_SYNTAX_CONTROL },
	{ 0x000b, 0x000c, HWBP_SYNTAX_CONTROL },
	{ 0x000e, 0x001f, HWBP_SYNTAX_CONTROL },
	{ 0x007f, 0x009f, HWBP_SYNTAX_CONTROL },
	{ 0x00a0, 0x00a0, HWBP_SYNTAX_ODD_SPACE },
	{ 0x00ab, 0x00ab, HWBP_SYNTAX_CURLY_QUOTE },
	{ 0x00ad, 0x00ad, HWBP_SYNTAX_ODD_SPACE },
	{ 0x00bb, 0x00bb, HWBP_SYNTAX_CURLY_QUOTE },
	{ 0x2000, 0x200f, HWBP_SYNTAX_ODD_SPACE },
	{ 0x2010, 0x2015, HWBP_SYNTAX_ODD_DASH },
	{ 0x2018, 0x201f, HWBP_SYNTAX_CURLY_QUOTE },
	{ 0x2028, 0x202f, HWBP_SYNTAX_ODD_SPACE },
	{ 0x205f, 0x206f, HWBP_SYNTAX_ODD_SPACE },
	{ 0x2212, 0x2212, HWBP_SYNTAX_ODD_DASH },
	{ 0x3000, 0x3000, HWBP_SYNTAX_ODD_SPACE },
	{ 0xfeff, 0xfeff, HWBP_SYNTAX_ODD_SPACE },
};

int hwbp_syntax_refuse(struct hwbp_refusal *why, enum hwbp_syntax_error error,
		       unsigned int column)
{
	return hwbp_refuse(why, -EINVAL, column, syntax_errors[error].remedy, "%s",
			   syntax_errors[error].cause);
}

/* The character that starts at @line[@column], or 0 if none of at most 16 bits does. */
static unsigned int character_at(const char *line, unsigned int column)
{
	const u8 *s = (const u8 *)line + column;

	/* This is how a terminal echoes an escape. */
	if (s[0] == '^' && s[1] == '[')
		return '\033';
	if (isascii(s[0]))
		return s[0];
	if ((s[0] & 0xe0) == 0xc0 && (s[1] & 0xc0) == 0x80)
		return (s[0] & 0x1f) << 6 | (s[1] & 0x3f);
	if ((s[0] & 0xf0) == 0xe0 && (s[1] & 0xc0) == 0x80 && (s[2] & 0xc0) == 0x80)
		return (s[0] & 0x0f) << 12 | (s[1] & 0x3f) << 6 | (s[2] & 0x3f);

	/* What cannot be a part of UTF-8 is taken for Latin-1. */
	return s[0] < 0xc0 && (!column || isascii(s[-1])) ? s[0] : 0;
}

int hwbp_syntax_refuse_stray(struct hwbp_refusal *why, const char *line, unsigned int column)
{
	unsigned int i, c = character_at(line, column);

	for (i = 0; i < ARRAY_SIZE(strays); i++) {
		if (c >= strays[i].first && c <= strays[i].last)
			return hwbp_syntax_refuse(why, strays[i].error, column);
	}
	return 0;
}

int hwbp_syntax_refuse_word(struct hwbp_refusal *why, enum hwbp_syntax_error error,
			    const char *line, unsigned int column)
{
	unsigned int end = column;

	while (hwbp_is_word_char(line[end]))
		end++;
	return hwbp_syntax_refuse_stray(why, line, end) ?: hwbp_syntax_refuse(why, error, column);
}

int hwbp_name_parse(const char *line, unsigned int column, size_t len, char name[HWBP_NAME_SIZE],
		    struct hwbp_refusal *why)
{
	const char *s = line + column;
	size_t i;

	for (i = 0; i < len; i++) {
		if (i == HWBP_NAME_SIZE - 1 || !(hwbp_is_word_char(s[i]) || strchr(".-", s[i])))
			return hwbp_syntax_refuse_word(why, HWBP_SYNTAX_NAME, line, column + i);
	}
	if (hwbp_is_keyword(s, len, "all") || hwbp_is_keyword(s, len, ".") ||
	    hwbp_is_keyword(s, len, ".."))
		return hwbp_syntax_refuse(why, HWBP_SYNTAX_NAME_RESERVED, column);

	memcpy(name, s, len);
	name[len] = '\0';
	return 0;
}
