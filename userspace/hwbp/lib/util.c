// SPDX-License-Identifier: GPL-2.0
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "colour.h"
#include "text.h"
#include "util.h"

static __printf(3, 0) void message(enum colour tint, const char *prefix, const char *fmt,
				   va_list args)
{
	char *text, *safe;

	if (vasprintf(&text, fmt, args) < 0)
		text = must(NULL);
	safe = text_printable(text);
	fflush(stdout);
	fprintf(stderr, "%s%s%s%s\n", colour(stderr, tint), prefix, colour(stderr, COLOUR_OFF),
		safe);
	free(safe);
	free(text);
}

void print_error(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	message(COLOUR_RED, "hwbp: ", fmt, args);
	va_end(args);
}

void print_warning(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	message(COLOUR_YELLOW, "hwbp: warning: ", fmt, args);
	va_end(args);
}

void print_hint(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	message(COLOUR_OFF, "  ", fmt, args);
	va_end(args);
}

void print_refusal(char *text)
{
	const char *line;

	print_error("%s", text_next_line(&text) ?: "");
	while ((line = text_next_line(&text)) && text_after(line, "  "))
		print_hint("%s", line + 2);
}

int usage_error(const char *command, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	message(COLOUR_RED, "hwbp: ", fmt, args);
	va_end(args);
	return usage_hint(command);
}

int usage_hint(const char *command)
{
	print_hint("try 'hwbp %s%s--help'", command ?: "", command ? " " : "");
	return EXIT_USAGE;
}

void *must(void *allocated)
{
	if (!allocated) {
		fputs("hwbp: out of memory\n", stderr);
		exit(EXIT_FAILURE);
	}
	return allocated;
}

void *xcalloc(size_t count, size_t size)
{
	return must(calloc(count ?: 1, size));
}

char *xstrdup(const char *s)
{
	return must(strdup(s));
}

char *xstrndup(const char *s, size_t len)
{
	return must(strndup(s, len));
}

char *xasprintf(const char *fmt, ...)
{
	va_list args;
	char *s;

	va_start(args, fmt);
	if (vasprintf(&s, fmt, args) < 0)
		s = NULL;
	va_end(args);
	return must(s);
}

/* The capacity is the next power of two, so it need not be stored. */
void *grow_array(void *array, size_t count, size_t size)
{
	if (!(count & (count - 1)))
		array = must(reallocarray(array, count ? 2 * count : 1, size));
	memset((char *)array + count * size, 0, size);
	return array;
}

/* strtoull() takes signs and blanks, and with its locale costs a tenth of showing a hit. */
bool parse_u64(const char *s, int base, uint64_t *value)
{
	const bool has_prefix = base != 10 && s[0] == '0' && (s[1] == 'x' || s[1] == 'X');
	const unsigned int radix = has_prefix ? 16 : base ?: 10;
	uint64_t parsed = 0;

	s += has_prefix ? 2 : 0;
	do {
		const unsigned int letter = (*s | 0x20) - 'a';
		const unsigned int digit = letter < 6 ? letter + 10 :
					   *s >= '0' && *s <= '9' ? (unsigned int)*s - '0' : radix;

		if (digit >= radix || __builtin_mul_overflow(parsed, radix, &parsed) ||
		    __builtin_add_overflow(parsed, digit, &parsed))
			return false;
	} while (*++s);
	*value = parsed;
	return true;
}

double now(void)
{
	struct timespec ts;

	clock_gettime(CLOCK_MONOTONIC, &ts);
	return (double)ts.tv_sec + (double)ts.tv_nsec / 1e9;
}
