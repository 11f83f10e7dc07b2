// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "lib/text.h"
#include "lib/util.h"
#include "table.h"

static void parse_record(char *line, struct slots_record *record)
{
	char *word;

	while ((word = text_next_word(&line))) {
		char *value = strchr(word, '=');

		if (!value)
			continue;
		*value++ = '\0';
		*APPEND(record->fields, record->field_count) =
			(struct slots_field){ word, text_unescape(value) };
	}
}

/* Make a place for @line in the table, or return NULL if it has none. */
static struct slots_record *place_record(struct slots_table *table, const char *line)
{
	struct slots_pool *pool;
	struct slots_row *row;

	if (text_after(line, "checked="))
		return &table->header;
	if (text_after(line, "type="))
		return &APPEND(table->pools, table->pool_count)->record;
	if (!table->pools)
		return NULL;

	pool = &table->pools[table->pool_count - 1];
	if (text_after(line, "reservation="))
		return APPEND(pool->reservations, pool->reservation_count);
	if (text_after(line, "cpus="))
		return &APPEND(pool->rows, pool->row_count)->record;
	if (!pool->row_count || !text_after(line, "register="))
		return NULL;

	row = &pool->rows[pool->row_count - 1];
	return APPEND(row->registers, row->register_count);
}

bool slots_parse(char *text, struct slots_table *table)
{
	char *line;

	*table = (struct slots_table){};
	while ((line = text_next_line(&text))) {
		struct slots_record *record = place_record(table, text_trim(line));

		if (record)
			parse_record(line, record);
	}
	return table->header.field_count && table->pool_count;
}

static void free_records(struct slots_record *records, size_t count)
{
	for (size_t i = 0; i < count; i++)
		free(records[i].fields);
	free(records);
}

void slots_free(struct slots_table *table)
{
	for (size_t p = 0; p < table->pool_count; p++) {
		struct slots_pool *pool = &table->pools[p];

		for (size_t r = 0; r < pool->row_count; r++) {
			free_records(pool->rows[r].registers, pool->rows[r].register_count);
			free(pool->rows[r].record.fields);
		}
		free_records(pool->reservations, pool->reservation_count);
		free(pool->rows);
		free(pool->record.fields);
	}
	free(table->pools);
	free(table->header.fields);
}

const char *slots_value(const struct slots_record *record, const char *key)
{
	for (size_t i = 0; i < record->field_count; i++) {
		if (!strcmp(record->fields[i].key, key))
			return record->fields[i].value;
	}
	return "";
}

bool slots_value_is(const struct slots_record *record, const char *key, const char *value)
{
	return !strcmp(slots_value(record, key), value);
}
