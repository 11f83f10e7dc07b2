// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "../lib/text.h"
#include "../lib/util.h"
#include "record.h"

/* Room for a hit's usual fields. Beyond that it doubles. */
#define PAIRS_MIN	16

static inline void add_pair_to(struct record *record, struct pair pair)
{
	const size_t count = record->count;

	if (!count || (count >= PAIRS_MIN && !(count & (count - 1))))
		record->pairs = must(reallocarray(record->pairs, count ? 2 * count : PAIRS_MIN,
						  sizeof(*record->pairs)));
	record->pairs[record->count++] = pair;
}

void record_add(struct record *record, const char *key, char *value)
{
	add_pair_to(record, (struct pair){ key, value, record_tag(key) });
}

/* Keys are short, so one pass over each finds its end and its tag sooner than the C library. */
void record_read_words(struct record *record, char *line)
{
	while (*line) {
		const char *key = line;
		uint64_t tag = 0;

		for (size_t shift = 0; *line && *line != '=' && *line != ' '; line++, shift += 8) {
			if (shift < 64)
				tag |= (uint64_t)(unsigned char)*line << shift;
		}
		if (*line == '=') {
			*line++ = '\0';
			add_pair_to(record, (struct pair){ key, line, tag });
			line = strchrnul(line, ' ');
		}
		if (*line)
			*line++ = '\0';
	}
}

void record_read_lines(struct record *record, char **cursor)
{
	char *line;

	while ((line = text_next_line(cursor)) && *line) {
		char *colon = strchr(line, ':');

		if (!colon)
			continue;
		*colon = '\0';
		record_add(record, line, text_trim(colon + 1));
	}
}

void record_free(struct record *record)
{
	free(record->pairs);
	*record = (struct record){};
}

/* Each key is followed by its value, in one allocation. */
void record_copy(struct record *copy, const struct record *record)
{
	*copy = (struct record){};
	for (size_t i = 0; i < record->count; i++) {
		const struct pair *pair = &record->pairs[i];
		char *both = xasprintf("%s%c%s", pair->key, '\0', pair->value);

		record_add(copy, both, both + strlen(both) + 1);
	}
}

void record_free_copy(struct record *copy)
{
	for (size_t i = 0; i < copy->count; i++)
		free((char *)copy->pairs[i].key);
	record_free(copy);
}

int64_t record_signed(const struct record *record, const char *key)
{
	return strtoll(record_text(record, key), NULL, 10);
}
