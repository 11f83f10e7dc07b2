// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <string.h>

#include "../lib/colour.h"
#include "../lib/text.h"
#include "../lib/util.h"
#include "../symbols/field.h"
#include "../symbols/heap_type.h"
#include "bugs.h"
#include "calltree.h"
#include "hit.h"
#include "objects.h"

static bool types_are_forgone;

void bugs_forgo_types(void)
{
	types_are_forgone = true;
}

static bool bug_is(const struct bug *bug, const char *kind)
{
	return !strcmp(record_text(&bug->first, "bug"), kind);
}

static bool bug_frees(const struct bug *bug)
{
	return bug_is(bug, "double-free") || bug_is(bug, "invalid-free");
}

static bool bug_reads(const struct bug *bug)
{
	return !strcmp(record_text(&bug->first, "access"), "r");
}

/* "use-after-free write in f+0x4[m]", to be freed. */
static char *bug_title(const struct bug *bug)
{
	const char *kind = bug_is(bug, "after-free") ? "use-after-free" :
			   bug_is(bug, "past-end") || bug_is(bug, "before-start") ?
			   "out-of-bounds" : record_text(&bug->first, "bug");

	if (bug_frees(bug))
		return xasprintf("%s free in %s", bug_is(bug, "double-free") ? "double" : "invalid",
				 bug->culprit->text);
	return xasprintf("%s %s in %s", kind, bug_reads(bug) ? "read" : "write",
			 bug->culprit->text);
}

struct bug_object {
	const char *type;	/* the struct's name, or NULL */
	char *field;		/* to be freed, or NULL */
};

static struct bug_object bug_object(const struct bug *bug)
{
	const uint64_t size = record_number(&bug->first, "object_size");
	const uint64_t offset = record_signed(&bug->first, "offset");
	struct bug_object object = {};
	struct type type = {};

	if (!types_are_forgone)
		type = heap_type(size, bug->allocation.frames, bug->culprit, bug->release.frames);
	if (!type.ops)
		return object;
	object.type = type.ops->describe(type).name;
	if (offset < size && !bug_is(bug, "double-free"))
		object.field = field_path_at(type, offset);
	if (object.field && !*object.field) {
		free(object.field);
		object.field = NULL;
	}
	return object;
}

/* How many frames of @stack to show. It looks up their sources. */
static size_t prepare_stack(const struct bug_stack *stack, size_t depth)
{
	const size_t count = depth && depth < stack->depth ? depth : stack->depth;

	for (size_t i = 0; i < count; i++)
		frame_add_source(&stack->frames[i]);
	return count;
}

static void print_bug_stack(FILE *out, const struct bug_stack *stack, size_t depth)
{
	const size_t count = prepare_stack(stack, depth);

	for (size_t i = 0; i < count; i++) {
		colour_printf(out, i ? COLOUR_OFF : COLOUR_CYAN, "  %s", stack->frames[i].text);
		source_print(out, &stack->frames[i].source, !stack->frames[i].past);
		fputc('\n', out);
	}
}

static const char *plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}

static void print_bad_access(FILE *out, const struct bug *bug)
{
	const struct record *hit = &bug->first;
	const uint64_t size = record_number(hit, "size");

	if (bug_is(bug, "double-free")) {
		fprintf(out, "Second free of %s", record_text(hit, "object"));
	} else if (bug_frees(bug)) {
		fprintf(out, "Free of 0x%" PRIx64,
			record_number(hit, "object") + record_signed(hit, "offset"));
	} else {
		fprintf(out, "%s of %" PRIu64 " byte%s at %s", bug_reads(bug) ? "Read" : "Write",
			size, plural(size), record_text(hit, "addr"));
		if (text_after(record_text(hit, "new"), "0x")) {
			fputs(", value ", out);
			value_print_bold(out, record_text(hit, "new"), size);
			fputc(',', out);
		}
	}
	hit_print_task(out, hit);
	fprintf(out, " at %s:\n", record_text(hit, "time"));
}

static void print_bug_place(FILE *out, const struct bug *bug)
{
	const struct record *hit = &bug->first;
	const int64_t offset = record_signed(hit, "offset");
	const uint64_t size = record_number(hit, "object_size");
	const uint64_t beyond = (uint64_t)offset + record_number(hit, "size") - size;
	const struct bug_object object = bug_object(bug);

	if (bug_is(bug, "double-free"))
		fputs("That is", out);
	else if (offset < 0)
		fprintf(out, "That is %" PRIu64 " byte%s before", -(uint64_t)offset,
			plural(-(uint64_t)offset));
	else if (object.field)
		fprintf(out, "That is byte %" PRId64 " (%s) of", offset, object.field);
	else
		fprintf(out, "That is byte %" PRId64 " of", offset);
	fprintf(out, " the %" PRIu64 "-byte %s%s at %s", size, object.type ? "struct " : "object",
		object.type ?: "", record_text(hit, "object"));
	if (bug_is(bug, "past-end") && (int64_t)beyond > 0)
		fprintf(out, ": it goes %" PRIu64 " byte%s past the end", beyond, plural(beyond));
	fputs(".\n", out);
	free(object.field);
}

static void print_history(FILE *out, const struct bug *bug, size_t depth)
{
	char *age = duration_text(record_number(&bug->first, "freed_ns"));

	fputs(bug->allocation.depth ? "\nAllocated by:\n" : "\nWho allocated it is not known.\n",
	      out);
	print_bug_stack(out, &bug->allocation, depth);
	if (bug->release.depth)
		fprintf(out, "\nFreed %s earlier by:\n", age);
	else if (bug_is(bug, "after-free") || bug_is(bug, "double-free"))
		fputs("\nWho freed it is not known.\n", out);
	print_bug_stack(out, &bug->release, depth);
	free(age);
}

void bug_print(FILE *out, struct bug *bug, size_t depth)
{
	char *title = bug_title(bug);

	fputc('\n', out);
	colour_printf(out, COLOUR_RED, "BUG: %s", title);
	fputs("\n\n", out);
	print_bad_access(out, bug);
	print_bug_stack(out, &bug->access, depth);
	fputc('\n', out);
	print_bug_place(out, bug);
	print_history(out, bug, depth);
	free(title);
}

void bugs_print(FILE *out, const struct bugs *bugs, size_t shown, size_t depth)
{
	for (size_t i = shown; i < bugs->count; i++)
		bug_print(out, bugs->bugs[i], depth);
	if (bugs->count)
		fprintf(out, "\n%zu distinct bug%s:\n", bugs->count, plural(bugs->count));
	for (size_t i = 0; i < bugs->count; i++) {
		const struct bug *bug = bugs->bugs[i];
		char *title = bug_title(bug);

		fprintf(out, "%8" PRIu64 " hit%-1s  %s", bug->hits, plural(bug->hits), title);
		source_print(out, &bug->culprit->source, false);
		fputc('\n', out);
		free(title);
	}
}

static void print_quarantine(FILE *out, uint64_t ns)
{
	char *time = duration_text(ns);

	if (ns)
		fprintf(out, "  a use more than %s after a free may be missed: %s\n", time,
			"a larger arena= keeps freed objects longer");
	else
		fputs("  no freed object was reused, so even a late use after a free would show\n",
		      out);
	free(time);
}

void bugs_print_limits(FILE *out, const struct counters *watch)
{
	const struct record *record = &watch->record;
	const uint64_t percent = record_number(record, "coverage_percent");
	char *checked;

	if (!record_number(record, "bound")) {
		fputs("  nothing was checked: only objects allocated under the watch are\n",
		      out);
		return;
	}
	checked = count_text(record_number(record, "checked"));
	fprintf(out, "  %s%s rightful %s checked\n",
		record_number(record, "hits") ? "" : "no bug found; ", checked,
		strcmp(record_text(record, "access"), "w") ? "accesses" : "writes");
	free(checked);
	if (percent < 100)
		fprintf(out, "  a bug in the other %" PRIu64 "%% of the objects is missed: %s\n",
			100 - percent, "run longer, or narrow the watch with by= or size=");
	print_quarantine(out, record_number(record, "quarantine_ns"));
}

static void add_bug_stack(struct json *object, const char *key, const struct bug_stack *stack,
			  size_t depth)
{
	object_add_frames(object, key, stack->frames, prepare_stack(stack, depth));
}

void object_add_bugs(struct json *object, const struct bugs *bugs, size_t depth)
{
	struct json *array = json_add_array(object, "bugs");

	for (size_t i = 0; i < bugs->count; i++) {
		const struct bug *bug = bugs->bugs[i];
		const struct bug_object what = bug_object(bug);
		struct json *item = json_add_object(array, NULL);
		char *title = bug_title(bug);

		json_add_string(item, "bug", record_text(&bug->first, "bug"));
		json_add_string(item, "title", title);
		json_add_u64(item, "hits", bug->hits);
		json_add_string(item, "struct", what.type);
		json_add_string(item, "field", what.field);
		object_add_record(json_add_object(item, "first"), &bug->first);
		add_bug_stack(item, "frames", &bug->access, depth);
		add_bug_stack(item, "allocated_by", &bug->allocation, depth);
		add_bug_stack(item, "freed_by", &bug->release, depth);
		free(what.field);
		free(title);
	}
}
