// SPDX-License-Identifier: GPL-2.0
/* A grid of CPUs by slots, whose cells are the numbers of the reservations listed under it. */
#include <stdio.h>
#include <string.h>

#include "lib/colour.h"
#include "lib/text.h"
#include "lib/util.h"
#include "table.h"

#define CAPACITY_MAX	64
#define OFFLINE		" (offline)"

struct layout {
	int capacity;
	int cpus_width, cell_width, slots_width;
};

static int widen(int width, size_t len)
{
	return (int)len > width ? (int)len : width;
}

static const char *cpus_suffix(const struct slots_record *row)
{
	return slots_value_is(row, "online", "no") ? OFFLINE : "";
}

static struct layout lay_out(const struct slots_pool *pool)
{
	struct layout layout = { .cpus_width = (int)strlen("CPUS"), .cell_width = 1 };
	uint64_t capacity;

	if (parse_u64(slots_value(&pool->record, "capacity"), 10, &capacity) &&
	    capacity <= CAPACITY_MAX)
		layout.capacity = (int)capacity;

	for (size_t i = 0; i < pool->row_count; i++) {
		const struct slots_record *row = &pool->rows[i].record;

		layout.cpus_width = widen(layout.cpus_width, strlen(slots_value(row, "cpus")) +
							     strlen(cpus_suffix(row)));
	}
	for (size_t i = 0; i < pool->reservation_count; i++) {
		const char *number = slots_value(&pool->reservations[i], "reservation");

		layout.cell_width = widen(layout.cell_width, strlen(number));
	}
	layout.slots_width = widen(layout.capacity * (layout.cell_width + 2), strlen("SLOTS"));
	return layout;
}

static void print_row(const struct slots_record *row, const struct layout *layout)
{
	const char *holders = slots_value(row, "holders");
	const char *cpus = slots_value(row, "cpus");
	const char *room = slots_value(row, "free_cpu_wide");

	printf("  %s%-*s  ", cpus, layout->cpus_width - (int)strlen(cpus), cpus_suffix(row));
	for (int slot = 0; slot < layout->capacity; slot++) {
		const int len = (int)strcspn(holders, ",");

		printf("[%*.*s]", layout->cell_width, len, holders);
		holders += len + (holders[len] == ',');
	}
	printf("%*s  ", layout->slots_width - layout->capacity * (layout->cell_width + 2), "");
	colour_printf(stdout, strcmp(room, "0") ? COLOUR_GREEN : COLOUR_RED, "%-13s", room);
	printf("  %s\n", slots_value(row, "free_per_task"));
}

static void print_span(const struct slots_record *record)
{
	const char *symbol = slots_value(record, "symbol");

	text_print(stdout, *symbol ? symbol : slots_value(record, "address"));
	printf("/%s:%s", slots_value(record, "length"), slots_value(record, "access"));
}

static void print_registers(const struct slots_row *row)
{
	if (!row->register_count)
		return;
	printf("  in the registers of CPU %s now:", slots_value(&row->record, "cpus"));
	for (size_t i = 0; i < row->register_count; i++) {
		putchar(' ');
		print_span(&row->registers[i]);
	}
	putchar('\n');
}

static void print_task(const char *prefix, const char *pid, const char *comm)
{
	if (!*pid)
		return;
	printf("%spid %s (", prefix, pid);
	text_print(stdout, comm);
	putchar(')');
}

static void print_holder(const struct slots_record *res)
{
	static const struct {
		const char *kind, *words, *key;
	} kinds[] = {
		{ "watch", "hwbp's watch ", "name" },
		{ "step", "hwbp's step slot", "" },
		{ "kernel", "the kernel's ", "handler" },
		{ "perf-cpu", "perf CPU-wide", "" },
		{ "perf-task", "perf per-task", "" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		if (slots_value_is(res, "kind", kinds[i].kind)) {
			fputs(kinds[i].words, stdout);
			text_print(stdout, slots_value(res, kinds[i].key));
			return;
		}
	}
	fputs(slots_value(res, "kind"), stdout);
}

static void print_reservation(const struct slots_record *res, const struct layout *layout)
{
	colour_printf(stdout, COLOUR_BOLD, "  [%*s] ", layout->cell_width,
		      slots_value(res, "reservation"));
	print_holder(res);
	print_task(" by ", slots_value(res, "owner"), slots_value(res, "owner_comm"));
	print_task(" on ", slots_value(res, "target"), slots_value(res, "target_comm"));
	if (*slots_value(res, "scope"))
		fputs(slots_value_is(res, "scope", "cpu") ? ", CPU-wide" : ", per-task", stdout);
	if (*slots_value(res, "address")) {
		fputs(": ", stdout);
		print_span(res);
	}

	if (!slots_value_is(res, "cpus", "any"))
		printf(", CPU %s", slots_value(res, "cpus"));
	if (*slots_value(res, "target_state"))
		printf(", target %s", slots_value(res, "target_state"));
	if (slots_value_is(res, "inherited", "yes"))
		fputs(", inherited", stdout);
	if (slots_value_is(res, "detached", "yes"))
		fputs(", detached", stdout);
	else if (slots_value_is(res, "enabled", "no"))
		fputs(", disabled", stdout);
	putchar('\n');
}

static void print_pool(const struct slots_pool *pool)
{
	const struct layout layout = lay_out(pool);

	colour_printf(stdout, COLOUR_BOLD, "%s slots: %d on each CPU",
		      slots_value(&pool->record, "type"), layout.capacity);
	putchar('\n');
	if (!layout.capacity)
		return;

	printf("  %-*s  %-*s  FREE CPU-WIDE  FREE PER-TASK\n", layout.cpus_width, "CPUS",
	       layout.slots_width, "SLOTS");
	for (size_t i = 0; i < pool->row_count; i++)
		print_row(&pool->rows[i].record, &layout);
	for (size_t i = 0; i < pool->reservation_count; i++)
		print_reservation(&pool->reservations[i], &layout);
	for (size_t i = 0; i < pool->row_count; i++)
		print_registers(&pool->rows[i]);
}

void slots_print_grid(const struct slots_table *table)
{
	const struct slots_record *header = &table->header;

	for (size_t i = 0; i < table->pool_count; i++) {
		if (i)
			putchar('\n');
		print_pool(&table->pools[i]);
	}

	if (slots_value_is(header, "checked", "no"))
		puts("\nOn this kernel, only --probe can show unattributed reservations.");
	if (slots_value_is(header, "truncated", "yes"))
		puts("\nThere are too many reservations to list them all.");
	if (!slots_value_is(header, "other_refusals", "logged"))
		printf("\nOther tools' refusals are not logged: %s.\n",
		       slots_value(header, "other_refusals"));
}
