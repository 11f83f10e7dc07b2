/* SPDX-License-Identifier: GPL-2.0 */
/* The keys and values that the module's files are made of. */
#ifndef HWBP_DATA_RECORD_H
#define HWBP_DATA_RECORD_H

#include <stddef.h>
#include <stdint.h>

/* It points into the text that it was read from. */
struct record {
	struct pair {
		const char *key;
		char *value;
	} *pairs;
	size_t count;
};

/* Add each word of @line that is KEY=VALUE. */
void record_read_words(struct record *record, char *line);

/* Add "KEY: VALUE" lines, up to and including a blank one. */
void record_read_lines(struct record *record, char **cursor);

void record_free(struct record *record);

/* A copy owns its strings. */
void record_copy(struct record *copy, const struct record *record);
void record_free_copy(struct record *copy);

/* A missing key gives NULL, "?" and 0. */
char *record_find(const struct record *record, const char *key);
const char *record_text(const struct record *record, const char *key);
uint64_t record_number(const struct record *record, const char *key);
int64_t record_signed(const struct record *record, const char *key);

#endif
