// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#include "../lib/colour.h"
#include "../lib/util.h"
#include "calltree.h"
#include "event.h"
#include "hit.h"
#include "insn.h"
#include "objects.h"

/* Enough to get out of memcpy() and its like. The summary has the rest. */
#define TEXT_DEPTH	3

#define GENERAL_REGS	31
#define REGS_A_LINE	4
#define BYTES_A_LINE	16

static void print_instruction(FILE *out, const struct record *hit, const struct frame *pc)
{
	char *text = insn_text(record_number(hit, "insn"));

	fprintf(out, "    %s: ", record_text(hit, "at"));
	colour_printf(out, COLOUR_BOLD, "%s", record_find(hit, "insn") ? text : "?");
	source_print(out, &pc->source, true);
	fputc('\n', out);
	free(text);
}

static void print_regs(FILE *out, const char *list)
{
	static const char * const others[] = { "sp", "pc", "psr" };

	for (size_t i = 0; *list && i < GENERAL_REGS + ARRAY_SIZE(others); i++) {
		const uint64_t value = strtoull(list, NULL, 16);

		fputs(i % REGS_A_LINE ? "  " : i ? "\n    " : "    ", out);
		if (i < GENERAL_REGS)
			fprintf(out, "x%-2zu %016" PRIx64, i, value);
		else
			fprintf(out, "%-3s %016" PRIx64, others[i - GENERAL_REGS], value);
		list = strchrnul(list, ',');
		list += *list == ',';
	}
	fputc('\n', out);
}

/* "0xADDRESS:HEX". The bytes that the hit is about are in brackets. */
static void print_around(FILE *out, const struct record *hit)
{
	const uint64_t first = record_number(hit, "addr"), size = record_number(hit, "size");
	char *bytes;
	uint64_t address = strtoull(record_text(hit, "around"), &bytes, 16);

	if (*bytes++ != ':')
		return;
	for (size_t left = strlen(bytes) / 2; left;) {
		const size_t count = MIN(left, BYTES_A_LINE);

		fprintf(out, "    0x%" PRIx64 ":", address);
		for (size_t i = 0; i < count; i++, address++, bytes += 2) {
			const bool in = address - first < size;
			const bool was_in = i && address - 1 - first < size;

			fprintf(out, "%c%.2s", in == was_in ? ' ' : in ? '[' : ']', bytes);
		}
		fputs(address - 1 - first < size ? "]\n" : "\n", out);
		left -= count;
	}
}

static void print_json(FILE *out, const struct event *event, const struct counters *watch,
		       const struct frame *pc)
{
	char *field = event_field(event, watch);
	struct json *object = event_object(event);

	if (field)
		json_add_string(object, "field", field);
	if (record_find(&event->record, "insn")) {
		char *text = insn_text(record_number(&event->record, "insn"));

		json_add_string(object, "instruction", text);
		free(text);
	}
	if (pc->source.own.file) {
		json_add_string(object, "file", pc->source.own.file);
		json_add_int(object, "line", pc->source.own.line);
	}
	json_print(out, object);
	free(field);
}

void event_show(FILE *out, struct event *event, const struct counters *watch, enum format format,
		size_t depth)
{
	const char *regs = record_find(&event->record, "regs");
	struct frame pc = {};

	if (event->kind == EVENT_UNKNOWN)
		return;
	if (regs) {
		frame_parse(&pc, record_text(&event->record, "pc"));
		frame_add_source(&pc);
	}

	event_cut(event, depth ?: format == FORMAT_JSON ? 0 : TEXT_DEPTH);
	if (format == FORMAT_JSON) {
		print_json(out, event, watch, &pc);
	} else {
		event_print(out, event, event->kind == EVENT_LOST ? NULL : watch);
		if (regs) {
			print_instruction(out, &event->record, &pc);
			print_regs(out, regs);
			print_around(out, &event->record);
		}
	}
	frame_free(&pc);
}
