// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "../lib/colour.h"
#include "../lib/text.h"
#include "../lib/util.h"
#include "../symbols/field.h"
#include "hit.h"

/* A busy watch has a line for every few thousand instructions, too few for printf(). */

#define VALUE_SIZE_MAX	32
/* Beyond these, a number is more likely a pointer or a set of flags than a count or an errno. */
#define DECIMAL_MAX	999999
#define NEGATIVE_MAX	4095
#define STRING_MIN	3

/* Whether the little-endian @digits spell a string, which may be padded with NULs. */
static bool spell(const char *digits, char string[VALUE_SIZE_MAX + 1])
{
	const size_t len = strlen(digits) / 2;

	if (strlen(digits) % 2 || len < STRING_MIN || len > VALUE_SIZE_MAX)
		return false;
	for (size_t i = 0; i < len; i++) {
		const char pair[] = { digits[2 * i], digits[2 * i + 1], '\0' };
		uint64_t byte;

		if (!parse_u64(pair, 16, &byte) || byte < ' ' || byte > '~')
			return false;
		string[len - 1 - i] = (char)byte;
	}
	string[len] = '\0';
	return true;
}

static void put_decimal(FILE *out, uint64_t number)
{
	char digits[sizeof("18446744073709551615")], *first = &digits[sizeof(digits) - 1];

	*first = '\0';
	do {
		*--first = (char)('0' + number % 10);
		number /= 10;
	} while (number);
	text_put(out, first);
}

static void put_gloss(FILE *out, const char *hex, const char *opening, uint64_t number)
{
	text_put(out, hex);
	text_put(out, opening);
	put_decimal(out, number);
	text_put(out, ")");
}

void value_print(FILE *out, const char *hex, uint64_t size)
{
	const char *digits = text_after(hex, "0x");
	char string[VALUE_SIZE_MAX + 1];
	uint64_t value;

	if (digits && parse_u64(digits, 16, &value)) {
		const uint64_t negated = size == 4 ? (uint32_t)-value : -value;

		if (value < 10)
			return put_decimal(out, value);
		if (value <= DECIMAL_MAX)
			return put_gloss(out, hex, " (", value);
		if ((size == 4 || size == 8) && negated <= NEGATIVE_MAX)
			return put_gloss(out, hex, " (-", negated);
	}
	text_print(out, hex);
	if (digits && spell(digits + strspn(digits, "0"), string))
		fprintf(out, " \"%s\"", string);
}

char *duration_text(uint64_t ns)
{
	static const char * const units[] = { "us", "ms", "s" };
	double amount = (double)ns / 1000;
	size_t unit = 0;

	for (; amount >= 1000 && unit < ARRAY_SIZE(units) - 1; unit++)
		amount /= 1000;
	return xasprintf("%.1f %s", amount, units[unit]);
}

char *count_text(uint64_t count)
{
	char *thousands, *text;

	if (count < 1000)
		return xasprintf("%" PRIu64, count);
	thousands = count_text(count / 1000);
	text = xasprintf("%s,%03" PRIu64, thousands, count % 1000);
	free(thousands);
	return text;
}

void value_print_bold(FILE *out, const char *hex, uint64_t size)
{
	const char *bold = colour(out, COLOUR_BOLD);

	text_put(out, bold);
	value_print(out, hex, size);
	if (*bold)
		text_put(out, colour(out, COLOUR_OFF));
}

/* @offset is in the watched bytes. */
static char *field_at(const struct counters *watch, uint64_t offset)
{
	char *path = watch->type.ops ? field_path_at(watch->type, offset) : NULL;

	if (path && *path)
		return path;
	free(path);
	return NULL;
}

static char *hit_field(const struct record *hit, const struct counters *watch)
{
	uint64_t offset;

	if (!watch->type.ops)
		return NULL;
	if (record_find(hit, "offset"))
		offset = record_number(hit, "offset") - record_number(&watch->record, "offset");
	else
		offset = record_number(hit, "addr") - record_number(&watch->record, "address");
	return field_at(watch, offset);
}

char *event_field(const struct event *event, const struct counters *watch)
{
	if (event->kind == EVENT_UNSEEN)
		return field_at(watch, record_number(&event->record, "offset"));
	return event->kind == EVENT_HIT ? hit_field(&event->record, watch) : NULL;
}

/* Say which bytes the values are, unless they are the whole watch. */
static void print_part(FILE *out, const struct record *hit, const struct counters *watch,
		       uint64_t size)
{
	const uint64_t length = record_number(&watch->record, "length");
	uint64_t offset;
	char *field;

	if (!size || size == length)
		return;
	offset = record_number(hit, "addr") - record_number(&watch->record, "address");
	field = hit_field(hit, watch);
	if (field)
		fprintf(out, " %s,", field);
	free(field);

	/* The watch's address is not that of the hit's time. print_object() tells the place. */
	if (record_find(hit, "object"))
		fprintf(out, " %" PRIu64 " byte%s:", size, size == 1 ? "" : "s");
	else if (offset >= length)
		fprintf(out, " %s/%" PRIu64 ":", record_text(hit, "addr"), size);
	else if (size == 1)
		fprintf(out, " byte %" PRIu64 ":", offset);
	else
		fprintf(out, " bytes %" PRIu64 "-%" PRIu64 ":", offset, offset + size - 1);
}

static void print_access(FILE *out, const struct record *hit, const struct counters *watch)
{
	const char *access = record_text(hit, "access");
	const bool reads = !strcmp(access, "r");
	uint64_t size;

	if (!strcmp(access, "x")) {
		fputs("execute", out);
		if (record_find(hit, "args"))
			fprintf(out, " (%s)", record_find(hit, "args"));
		return;
	}

	text_put(out, reads ? "read" : !strcmp(access, "w") ? "write" : "update");
	if (!record_find(hit, "new"))
		return;
	size = record_number(hit, "size");
	print_part(out, hit, watch, size);
	text_put(out, " ");
	if (!reads) {
		value_print_bold(out, record_text(hit, "old"), size);
		text_put(out, " -> ");
	}
	value_print_bold(out, record_text(hit, "new"), size);
}

static void print_object(FILE *out, const struct record *hit)
{
	if (!record_find(hit, "object"))
		return;
	fprintf(out, " at offset %s of %s", record_text(hit, "offset"), record_text(hit, "object"));
	if (record_find(hit, "bound_by"))
		fprintf(out, " (from %s)", record_text(hit, "bound_by"));
}

void hit_print_task(FILE *out, const struct record *hit)
{
	const char *context = record_text(hit, "ctx");

	/* The task that an interrupt came upon is not the culprit. */
	if (!strcmp(context, "task"))
		text_put(out, " by ");
	else
		fprintf(out, " in a %s that interrupted ", context);
	text_print(out, record_text(hit, "comm"));
	text_put(out, "[");
	text_put(out, record_text(hit, "pid"));
	text_put(out, "] on CPU ");
	text_put(out, record_text(hit, "cpu"));
}

void hit_print(FILE *out, const struct record *hit, const struct counters *watch)
{
	print_access(out, hit, watch);
	print_object(out, hit);
	hit_print_task(out, hit);
}

static void print_code(FILE *out, const struct record *hit)
{
	const char *caller = record_find(hit, "stack") ?: "";

	text_put(out, ", ");
	colour_puts(out, COLOUR_CYAN, record_text(hit, "pc"));
	while (*caller) {
		const char *end = strchrnul(caller, ';');
		const char *plus = memchr(caller, '+', end - caller);

		text_put(out, " < ");
		fwrite_unlocked(caller, 1, (plus ?: end) - caller, out);
		caller = end + (*end == ';');
	}
}

static void print_unseen(FILE *out, const struct event *event, const struct counters *watch)
{
	const struct record *record = &event->record;
	const uint64_t length = record_number(record, "unseen");
	const uint64_t size = record_number(record, "size");
	char *field = event_field(event, watch);

	colour_printf(out, COLOUR_YELLOW, "%" PRIu64 " byte%s changed without a hit", length,
		      length == 1 ? "" : "s");
	fprintf(out, " at offset %s", record_text(record, "offset"));
	if (field)
		fprintf(out, " (%s)", field);
	free(field);
	fprintf(out, ", after %s: ", record_text(record, "since"));
	if (size < length)
		fprintf(out, "the first %" PRIu64 " ", size);
	value_print_bold(out, record_text(record, "old"), size);
	text_put(out, " -> ");
	value_print_bold(out, record_text(record, "new"), size);
}

void event_print(FILE *out, const struct event *event, const struct counters *watch)
{
	const struct record *record = &event->record;
	char *duration;

	colour_puts(out, COLOUR_DIM, record_text(record, "time"));
	text_put(out, " ");
	if (watch) {
		fputs_unlocked(watch->name, out);
		text_put(out, ": ");
	}

	if (watch && event->kind == EVENT_HIT) {
		hit_print(out, record, watch);
		print_code(out, record);
	} else if (watch && event->kind == EVENT_UNSEEN) {
		print_unseen(out, event, watch);
	} else if (event->kind == EVENT_GAP) {
		duration = duration_text(record_number(record, "gap_ns"));
		colour_printf(out, COLOUR_YELLOW, "off for %s on CPU %s (%s)", duration,
			      record_text(record, "cpu"), record_text(record, "gap"));
		free(duration);
	} else {
		colour_printf(out, COLOUR_YELLOW, "%s events did not fit the buffer of CPU %s",
			      record_text(record, "lost"), record_text(record, "cpu"));
	}
	text_put(out, "\n");
}
