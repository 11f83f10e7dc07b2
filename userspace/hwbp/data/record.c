// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "../lib/text.h"
#include "../lib/util.h"
#include "record.h"

/* Room for a hit's usual fields. Beyond that it doubles. */
#define PAIRS_MIN	16

void record_add(struct record *record, const char *key, char *value)
{
	const size_t count = record->count;

	if (!count || (count >= PAIRS_MIN && !(count & (count - 1))))
		record->pairs = must(reallocarray(record->pairs, count ? 2 * count : PAIRS_MIN,
						  sizeof(*record->pairs)));
	record->pairs[record->count++] = (struct pair){ key, value, record_tag(key) };
}

void record_read_words(struct record *record, char *line)
{
	while (*line) {
		char *word = line, *end = strchrnul(word, ' '), *equals;

		line = end + (*end != '\0');
		*end = '\0';
		equals = strchr(word, '=');
		if (!equals)
			continue;
		*equals = '\0';
		record_add(record, word, equals + 1);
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
