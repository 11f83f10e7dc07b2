// SPDX-License-Identifier: GPL-2.0
/* What the parts of the parser share: refusals, numbers and words. Pure code. */
#include <linux/errno.h>
#include <linux/overflow.h>
#include "hex.h"
#include "parser.h"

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

int hwbp_syntax_refuse(struct hwbp_refusal *why, enum hwbp_syntax_error error, unsigned int column)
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

int hwbp_reject_stray(const struct hwbp_parser *p, const char *at)
{
	unsigned int i, c = character_at(p->line, at - p->line);

	for (i = 0; i < ARRAY_SIZE(strays); i++) {
		if (c >= strays[i].first && c <= strays[i].last)
			return hwbp_syntax_refuse(p->why, strays[i].error, at - p->line);
	}
	return 0;
}

int hwbp_reject_at(const struct hwbp_parser *p, const char *at, enum hwbp_syntax_error error)
{
	return hwbp_reject_stray(p, at + word_len(at, "")) ?:
	       hwbp_syntax_refuse(p->why, error, at - p->line);
}

/* A whole word, as a number within bounds. */
bool hwbp_take_digits(struct hwbp_parser *p, unsigned int base, u64 least, u64 most, u64 *number)
{
	size_t i, len = word_len(p->at, "");
	u64 sum = 0;

	for (i = 0; i < len; i++) {
		unsigned int digit = hex_to_bin(p->at[i]);

		if (digit >= base || check_mul_overflow(sum, (u64)base, &sum) ||
		    check_add_overflow(sum, (u64)digit, &sum))
			return false;
	}
	if (!len || sum < least || sum > most)
		return false;
	p->at += len;
	*number = sum;
	return true;
}

/* Hexadecimal after 0x, else decimal: a leading zero does not mean octal. */
bool hwbp_take_number(struct hwbp_parser *p, u64 least, u64 most, u64 *number)
{
	const char *start = p->at;

	if (hwbp_take_digits(p, skip_text(p, "0x") ? 16 : 10, least, most, number))
		return true;
	p->at = start;
	return false;
}

/* 1 to HWBP_LEN_MAX, as a number or as "64K" and the like. */
bool hwbp_take_bytes(struct hwbp_parser *p, u64 *bytes)
{
	static const char units[] = "KMG";
	size_t i, digits = strspn(p->at, HWBP_DECIMAL_DIGITS);
	const char *unit = strchr(units, toupper(p->at[digits]));
	u64 count = 0;

	if (!unit || !*unit || word_len(p->at, "") != digits + 1)
		return hwbp_take_number(p, 1, HWBP_LEN_MAX, bytes);
	for (i = 0; i < digits && count <= HWBP_LEN_MAX >> 10; i++)
		count = count * 10 + (p->at[i] - '0');
	*bytes = count << 10 * (unit - units + 1);
	if (!count || *bytes > HWBP_LEN_MAX)
		return false;
	p->at += digits + 1;
	return true;
}

void hwbp_put_bytes(struct hwbp_textbuf *text, unsigned int bytes)
{
	if (bytes % (1 << 10))
		hwbp_textbuf_printf(text, "%u", bytes);
	else if (bytes % (1 << 20))
		hwbp_textbuf_printf(text, "%uK", bytes >> 10);
	else
		hwbp_textbuf_printf(text, "%uM", bytes >> 20);
}

/* The next @len characters name a watch. */
int hwbp_parse_name(struct hwbp_parser *p, size_t len, char name[HWBP_NAME_SIZE])
{
	const size_t good = min_t(size_t, word_len(p->at, ".-"), HWBP_NAME_SIZE - 1);

	if (good < len)
		return hwbp_reject_at(p, p->at + good, HWBP_SYNTAX_NAME);
	if (hwbp_is_keyword(p->at, len, "all") || hwbp_is_keyword(p->at, len, ".") ||
	    hwbp_is_keyword(p->at, len, ".."))
		return hwbp_syntax_refuse(p->why, HWBP_SYNTAX_NAME_RESERVED, column_of(p));
	memcpy(name, p->at, len);
	name[len] = '\0';
	p->at += len;
	return 0;
}

/* The next @len characters name a module. */
int hwbp_parse_module(struct hwbp_parser *p, size_t len, char module[HWBP_MODULE_SIZE])
{
	size_t i;

	if (len >= HWBP_MODULE_SIZE)
		return reject(p, HWBP_SYNTAX_MODULE_LONG);
	for (i = 0; i < len; i++)
		module[i] = p->at[i] == '-' ? '_' : p->at[i];
	p->at += len;
	return 0;
}

/* "MODULE:", if that comes next. */
int hwbp_parse_qualifier(struct hwbp_parser *p, char module[HWBP_MODULE_SIZE])
{
	size_t len = word_len(p->at, "-");
	int err;

	if (!len || p->at[len] != ':')
		return 0;
	err = hwbp_parse_module(p, len, module);
	p->at++;
	return err;
}

/* "[MODULE:]NAME" */
int hwbp_parse_function(struct hwbp_parser *p, struct hwbp_function *function)
{
	size_t len;

	if (hwbp_parse_qualifier(p, function->module))
		return p->why->err;
	len = symbol_len(p->at);
	if (!len || len >= HWBP_FUNCTION_SIZE || strspn(p->at, HWBP_DECIMAL_DIGITS))
		return reject(p, HWBP_SYNTAX_FUNCTION);
	memcpy(function->name, p->at, len);
	p->at += len;
	return 0;
}

/* Refuse the next word as an unknown "@what@key", and offer those of @words that are not NULL. */
int hwbp_reject_word(const struct hwbp_parser *p, const char *what, const char *key,
		     const char *const *words, size_t count)
{
	struct hwbp_textbuf remedy = { .buf = p->why->remedy, .size = sizeof(p->why->remedy) };
	size_t i;

	if (hwbp_reject_stray(p, p->at + word_len(p->at, "")))
		return p->why->err;
	hwbp_refuse(p->why, -EINVAL, column_of(p), "", "unknown %s%s", what, key);
	while (!words[count - 1])
		count--;
	for (i = 0; i < count; i++) {
		const char *before = i == count - 1 ? " or " : ", ";

		if (words[i])
			hwbp_textbuf_printf(&remedy, "%s%s", remedy.len ? before : "use ",
					    words[i]);
	}
	return -EINVAL;
}
