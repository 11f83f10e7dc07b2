// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "../lib/text.h"
#include "../lib/util.h"
#include "record.h"

/* This and the lookup run for every event, so they keep to the C library's fastest routines. */
void record_read_words(struct record *record, char *line)
{
	while (*line) {
		char *word = line, *end = strchrnul(word, ' ');
		char *equals = memchr(word, '=', end - word);

		line = end + (*end != '\0');
		*end = '\0';
		if (!equals)
			continue;
		*equals = '\0';
		*APPEND(record->pairs, record->count) = (struct pair){ word, equals + 1 };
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
		*APPEND(record->pairs, record->count) = (struct pair){ line, text_trim(colon + 1) };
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

		*APPEND(copy->pairs, copy->count) = (struct pair){ both, both + strlen(both) + 1 };
	}
}

void record_free_copy(struct record *copy)
{
	for (size_t i = 0; i < copy->count; i++)
		free((char *)copy->pairs[i].key);
	record_free(copy);
}

char *record_find(const struct record *record, const char *key)
{
	for (size_t i = 0; i < record->count; i++) {
		if (*record->pairs[i].key == *key && !strcmp(record->pairs[i].key, key))
			return record->pairs[i].value;
	}
	return NULL;
}

const char *record_text(const struct record *record, const char *key)
{
	return record_find(record, key) ?: "?";
}

uint64_t record_number(const struct record *record, const char *key)
{
	uint64_t value = 0;

	parse_u64(record_text(record, key), 0, &value);
	return value;
}

int64_t record_signed(const struct record *record, const char *key)
{
	return strtoll(record_text(record, key), NULL, 10);
}
