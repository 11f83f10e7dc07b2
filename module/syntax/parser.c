// SPDX-License-Identifier: GPL-2.0
/* The numbers and words that the parts of the parser have in common. Pure code. */
#include <linux/errno.h>
#include <linux/overflow.h>

#include "hex.h"
#include "parser.h"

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

/* Refuse the next word as an unknown "@what@key", and offer those of @words that are not NULL. */
int hwbp_reject_word(const struct hwbp_parser *p, const char *what, const char *key,
		     const char *const *words, size_t count)
{
	struct hwbp_textbuf remedy = { .buf = p->why->remedy, .size = sizeof(p->why->remedy) };
	size_t i;

	if (hwbp_syntax_refuse_stray(p->why, p->line, column_of(p) + word_len(p->at, "")))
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
