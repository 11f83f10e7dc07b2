// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "../lib/text.h"
#include "../lib/util.h"
#include "record.h"

static void split_pair(struct record *record, char *text, char separator)
{
	char *at = strchr(text, separator);

	if (!at)
		return;
	*at = '\0';
	*APPEND(record->pairs, record->count) = (struct pair){ text, text_trim(at + 1) };
}

void record_read_words(struct record *record, char *line)
{
	char *word;

	while ((word = text_next_word(&line)))
		split_pair(record, word, '=');
}

void record_read_lines(struct record *record, char **cursor)
{
	char *line;

	while ((line = text_next_line(cursor)) && *line)
		split_pair(record, line, ':');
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
		if (!strcmp(record->pairs[i].key, key))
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
