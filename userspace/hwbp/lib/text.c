// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <string.h>

#include "text.h"
#include "util.h"

char *text_unescape(char *s)
{
	char *to = s;

	for (const char *from = s; *from; to++) {
		if (from[0] == '\\' && from[1] == 'x' && isxdigit((unsigned char)from[2]) &&
		    isxdigit((unsigned char)from[3])) {
			const char digits[] = { from[2], from[3], '\0' };

			*to = (char)strtoul(digits, NULL, 16);
			from += 4;
		} else {
			*to = *from++;
		}
	}
	*to = '\0';
	return s;
}

/* C1 codes drive terminals, and the others break or reorder a line. */
static bool is_wide_control(uint32_t code)
{
	return code < 0xa0 || (code >= 0x2028 && code <= 0x202e) ||
	       (code >= 0x2066 && code <= 0x2069);
}

/* The length of the harmless multi-byte character at @s, or 0. */
static size_t wide_length(const unsigned char *s)
{
	static const uint32_t least[] = { [2] = 0x80, [3] = 0x800, [4] = 0x10000 };
	uint32_t code;
	size_t len;

	if (*s < 0xc0 || *s > 0xf4)
		return 0;
	len = 2 + (*s >= 0xe0) + (*s >= 0xf0);
	code = *s & (0x7f >> len);
	for (size_t i = 1; i < len; i++) {
		if ((s[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (s[i] & 0x3f);
	}
	if (code < least[len] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
		return 0;
	return is_wide_control(code) ? 0 : len;
}

static char *escape(const char *s, unsigned char lowest_kept)
{
	const unsigned char *from = (const unsigned char *)s;
	char *copy = xcalloc(strlen(s) + 1, strlen("\\xHH"));
	char *to = copy;

	while (*from) {
		size_t len = *from >= lowest_kept && *from < 0x7f ? 1 : wide_length(from);

		if (len) {
			to = mempcpy(to, from, len);
			from += len;
		} else {
			to += sprintf(to, "\\x%02x", *from++);
		}
	}
	return copy;
}

char *text_printable(const char *s)
{
	return escape(s, ' ');
}

char *text_utf8(const char *s)
{
	return escape(s, 1);
}

void text_print(FILE *out, const char *s)
{
	char *safe;

	for (; *s >= ' ' && *s < 0x7f; s++)
		putc_unlocked(*s, out);
	if (!*s)
		return;
	safe = text_printable(s);
	fputs(safe, out);
	free(safe);
}

char *text_trim(char *s)
{
	size_t len;

	while (isspace((unsigned char)*s))
		s++;
	for (len = strlen(s); len && isspace((unsigned char)s[len - 1]); len--)
		s[len - 1] = '\0';
	return s;
}

char *text_next_line(char **cursor)
{
	char *line = *cursor;
	char *end = line + strcspn(line, "\r\n");

	if (!*line)
		return NULL;
	*cursor = end + (end[0] != '\0') + (end[0] == '\r' && end[1] == '\n');
	*end = '\0';
	return line;
}

char *text_next_word(char **cursor)
{
	char *word = *cursor + strspn(*cursor, " \t");
	char *end = word + strcspn(word, " \t");

	*cursor = end + (*end != '\0');
	*end = '\0';
	return *word ? word : NULL;
}
