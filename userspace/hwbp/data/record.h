/* SPDX-License-Identifier: GPL-2.0 */
/* The keys and values that the module's files are made of. */
#ifndef HWBP_DATA_RECORD_H
#define HWBP_DATA_RECORD_H

#include <endian.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <sys/param.h>

#include "../lib/util.h"

/* It points into the text that it was read from. */
struct record {
	struct pair {
		const char *key;
		char *value;
		uint64_t tag;	/* record_tag() of the key */
	} *pairs;
	size_t count;
};

void record_add(struct record *record, const char *key, char *value);

/* Add each word of @line that is KEY=VALUE. */
void record_read_words(struct record *record, char *line);

/* Add "KEY: VALUE" lines, up to and including a blank one. */
void record_read_lines(struct record *record, char **cursor);

void record_free(struct record *record);

/* A copy owns its strings. */
void record_copy(struct record *copy, const struct record *record);
void record_free_copy(struct record *copy);

/* The first bytes of @key as a number. An event has dozens of lookups, all of constant keys. */
static __always_inline uint64_t record_tag(const char *key)
{
	uint64_t tag = 0;

	memcpy(&tag, key, MIN(strlen(key), sizeof(tag)));
	return le64toh(tag);
}

/* A missing key gives NULL, "?" and 0. */
static __always_inline char *record_find(const struct record *record, const char *key)
{
	const uint64_t tag = record_tag(key);
	const struct pair *pair = record->pairs;

	for (size_t left = record->count; left; left--, pair++) {
		if (pair->tag == tag && (strlen(key) < sizeof(tag) || !strcmp(pair->key, key)))
			return pair->value;
	}
	return NULL;
}

static __always_inline const char *record_text(const struct record *record, const char *key)
{
	return record_find(record, key) ?: "?";
}

static __always_inline uint64_t record_number(const struct record *record, const char *key)
{
	uint64_t value = 0;

	parse_u64(record_text(record, key), 0, &value);
	return value;
}

int64_t record_signed(const struct record *record, const char *key);

#endif
