// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "lib/json.h"
#include "lib/util.h"
#include "table.h"

/* The key decides a value's type, so that a task named "yes" or "7" stays a string. */
static const char *const number_keys[] = {
	"capacity", "cpu_wide", "per_task", "unattributed", "free_cpu_wide", "free_per_task",
	"register", "reservation", "length", "owner", "target", NULL
};

static const char *const flag_keys[] = {
	"truncated", "online", "enabled", "inherited", "detached", NULL
};

static bool is_among(const char *key, const char *const *keys)
{
	while (*keys && strcmp(*keys, key) != 0)
		keys++;
	return *keys;
}

static struct json *add_fields(struct json *object, const struct slots_record *record)
{
	for (size_t i = 0; i < record->field_count; i++) {
		const struct slots_field *field = &record->fields[i];
		uint64_t number;

		if (is_among(field->key, number_keys) && parse_u64(field->value, 10, &number))
			json_add_u64(object, field->key, number);
		else if (is_among(field->key, flag_keys))
			json_add_bool(object, field->key, !strcmp(field->value, "yes"));
		else if (strcmp(field->key, "holders") != 0)
			json_add_string(object, field->key, field->value);
	}
	return object;
}

static void add_records(struct json *parent, const char *key, const struct slots_record *records,
			size_t count)
{
	struct json *array = json_add_array(parent, key);

	for (size_t i = 0; i < count; i++)
		add_fields(json_add_object(array, NULL), &records[i]);
}

static void add_row(struct json *rows, const struct slots_row *row)
{
	struct json *object = add_fields(json_add_object(rows, NULL), &row->record);
	struct json *holders = json_add_array(object, "holders");
	const char *list = slots_value(&row->record, "holders");

	while (*list) {
		json_add_u64(holders, NULL, strtoull(list, NULL, 10));
		list += strcspn(list, ",");
		list += *list == ',';
	}
	add_records(object, "registers", row->registers, row->register_count);
}

void slots_print_json(const struct slots_table *table)
{
	struct json *root = add_fields(json_new(), &table->header);
	struct json *types = json_add_array(root, "types");

	for (size_t p = 0; p < table->pool_count; p++) {
		const struct slots_pool *pool = &table->pools[p];
		struct json *type = add_fields(json_add_object(types, NULL), &pool->record);
		struct json *rows = json_add_array(type, "rows");

		for (size_t r = 0; r < pool->row_count; r++)
			add_row(rows, &pool->rows[r]);
		add_records(type, "reservations", pool->reservations, pool->reservation_count);
	}
	json_print(stdout, root);
}
