/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Appending the fields of an event to a line. vsnprintf() takes ten times as long, and a reader
 * that is slower than the hits loses some. What does not fit is cut off. Any context.
 */
#ifndef HWBP_RECORD_LINE_H
#define HWBP_RECORD_LINE_H

#include <linux/limits.h>
#include <linux/string.h>
#include <linux/types.h>

struct hwbp_line {
	char *start, *at;
	char *last;		/* kept for the NUL */
};

/* @size is not 0. */
static inline struct hwbp_line hwbp_line_begin(char *buf, size_t size)
{
	return (struct hwbp_line) { buf, buf, buf + size - 1 };
}

/* Returns what scnprintf() does. */
static inline int hwbp_line_end(struct hwbp_line *line)
{
	*line->at = '\0';
	return line->at - line->start;
}

/* At most @len bytes, and none from a NUL on. */
void hwbp_line_add(struct hwbp_line *line, const char *text, size_t len);

static __always_inline void hwbp_line_puts(struct hwbp_line *line, const char *text)
{
	/* A literal takes a store or two, and no call. */
	if (__builtin_constant_p(__builtin_strlen(text)) &&
	    likely(line->at + __builtin_strlen(text) <= line->last)) {
		__builtin_memcpy(line->at, text, __builtin_strlen(text));
		line->at += __builtin_strlen(text);
	} else {
		hwbp_line_add(line, text, SIZE_MAX);
	}
}

/* With zeros in front, up to @width digits. That is no more than the largest @value has. */
void hwbp_line_decimal(struct hwbp_line *line, u64 value, unsigned int width);
void hwbp_line_hex(struct hwbp_line *line, u64 value, unsigned int width);

/* A field: @key, which includes any "=" and "0x", and the number. */
static __always_inline void hwbp_line_number(struct hwbp_line *line, const char *key, u64 value)
{
	hwbp_line_puts(line, key);
	hwbp_line_decimal(line, value, 1);
}

static __always_inline void hwbp_line_word(struct hwbp_line *line, const char *key, u64 value)
{
	hwbp_line_puts(line, key);
	hwbp_line_hex(line, value, 1);
}

#endif
