// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <string.h>

#include "../lib/text.h"
#include "../lib/util.h"
#include "action_log.h"
#include "dumps.h"

#define HEADING		"hwbp: the last "
#define HEADING_WATCH	" events of watch "
#define PIECE		"hwbp: recent: "
#define LENGTHS		"hwbp: their lengths:"

static struct dump *new_dump(struct dumps *dumps, const char *watch, size_t len)
{
	struct dump *dump = APPEND(dumps->dumps, dumps->count);

	dump->watch = xstrndup(watch, len);
	return dump;
}

static struct dump *latest_dump(struct dumps *dumps, const char *watch, bool is_of_action)
{
	struct dump *dump;

	for (size_t i = dumps->count; i--;) {
		dump = &dumps->dumps[i];
		if (dump->is_of_action == is_of_action && !strcmp(dump->watch, watch))
			return dump;
	}
	dump = new_dump(dumps, watch, strlen(watch));
	dump->is_of_action = is_of_action;
	return dump;
}

static void take_heading(struct dumps *dumps, const char *text)
{
	char *rest;
	const uint64_t count = strtoull(text, &rest, 10);
	const char *watch = text_after(rest, HEADING_WATCH);

	if (watch)
		new_dump(dumps, watch, strcspn(watch, ": "))->announced = count;
}

/* "5.097897 watch=" or "5.097897 lost=" */
static bool starts_event(const char *text)
{
	const size_t len = strspn(text, "0123456789.");

	return len && (text_after(text + len, " watch=") || text_after(text + len, " lost="));
}

static bool ends_with_frame(const char *frames)
{
	const char *last = strrchr(frames, ';') ? strrchr(frames, ';') + 1 : frames;

	return (text_after(last, "0x") || strstr(last, "+0x")) &&
	       !strchr(last, '[') == !strchr(last, ']');
}

static bool is_whole(const struct event *event)
{
	static const char * const stacks[] = { "stack", "allocated_by", "freed_by" };
	const struct record *record = &event->record;

	if (event->kind == EVENT_UNSEEN)
		return record_find(record, "since");
	if (event->kind != EVENT_HIT)
		return event->kind != EVENT_UNKNOWN;
	for (size_t i = 0; i < ARRAY_SIZE(stacks); i++) {
		const char *frames = record_find(record, stacks[i]);

		if (frames && *frames && !ends_with_frame(frames))
			return false;
	}
	return ends_with_frame(record_text(record, "pc")) &&
	       (!record_find(record, "bug") || record_find(record, "object_size"));
}

/* It takes over @line. */
static void take_event(struct dumps *dumps, char *line, bool is_of_action)
{
	const bool has_start = starts_event(line);
	const size_t length = strlen(text_trim(line));
	struct event event;
	struct dump *dump;

	*APPEND(dumps->lines, dumps->line_count) = line;
	event_parse(&event, line);
	if (!has_start || !is_whole(&event)) {
		dumps->damaged++;
	} else if (event.kind == EVENT_LOST) {
		dumps->lost += record_number(&event.record, "lost");
	} else {
		dump = latest_dump(dumps, record_text(&event.record, "watch"), is_of_action);
		dump->lengths = grow_array(dump->lengths, dump->count, sizeof(length));
		dump->lengths[dump->count] = length;
		*APPEND(dump->events, dump->count) = event;
		return;
	}
	record_free(&event.record);
}

/* Where events are missing, there is no telling which of the @count @lengths is whose. */
static bool has_its_length(const struct dump *dump, size_t index, const size_t *lengths,
			   size_t count)
{
	if (count == dump->count)
		return dump->lengths[index] >= lengths[index];
	while (count && lengths[count - 1] != dump->lengths[index])
		count--;
	return count;
}

static void drop_cut_events(struct dumps *dumps, struct dump *dump, const size_t *lengths,
			    size_t count)
{
	size_t kept = 0;

	for (size_t i = 0; i < dump->count; i++) {
		if (has_its_length(dump, i, lengths, count))
			dump->events[kept++] = dump->events[i];
		else
			record_free(&dump->events[i].record);
	}
	dumps->damaged += dump->count - kept;
	dump->count = kept;
	dump->is_measured = true;
}

/* " 412 398." follows a dump. An event that is cut between two frames shows in no other way. */
static void take_lengths(struct dumps *dumps, char *text)
{
	struct dump *dump = dumps->count ? &dumps->dumps[dumps->count - 1] : NULL;
	size_t *lengths = NULL, count = 0;

	while (text[0] == ' ' && isdigit((unsigned char)text[1]))
		*APPEND(lengths, count) = strtoul(text, &text, 10);
	if (*text == '.' && dump && !dump->is_measured && count == dump->announced &&
	    dump->count <= count)
		drop_cut_events(dumps, dump, lengths, count);
	free(lengths);
}

/* Cut off the backslash that says that more follows. /dev/kmsg has its own spelling of that. */
static bool cut_continuation(char *piece)
{
	char *backslash = strrchr(piece, '\\');
	const char *rest = backslash ? text_after(backslash, "\\x5c") ?: backslash + 1 : NULL;

	if (!rest || rest[strspn(rest, " ")])
		return false;
	*backslash = '\0';
	return true;
}

/* @start holds the earlier pieces of the event, if any. Returns the same for the next piece. */
static char *take_piece(struct dumps *dumps, char *start, char *piece)
{
	const bool continues = cut_continuation(piece);
	const bool is_new = starts_event(piece);
	char *line = xasprintf("%s%s", start && !is_new ? start : "", piece);

	dumps->damaged += start && is_new;
	free(start);
	if (continues)
		return line;
	take_event(dumps, line, false);
	return NULL;
}

/* It takes over @line, which may be NULL. */
static void take_action(struct dumps *dumps, char *line)
{
	if (line)
		take_event(dumps, line, true);
}

void dumps_parse(struct dumps *dumps, char *log)
{
	const bool has_last_newline = *log && log[strlen(log) - 1] == '\n';
	struct action_log action = {};
	char *start = NULL;

	*dumps = (struct dumps){};
	for (char *line, *at; (line = text_next_line(&log));) {
		const size_t taken = dumps->line_count - dumps->damaged;

		at = strstr(line, PIECE);
		if (at)
			start = take_piece(dumps, start, at + strlen(PIECE));
		else if (starts_event(line + strspn(line, " ")))
			take_event(dumps, xstrdup(text_trim(line)), false);
		else if (strstr(line, HEADING))
			take_heading(dumps, strstr(line, HEADING) + strlen(HEADING));
		else if (strstr(line, LENGTHS))
			take_lengths(dumps, strstr(line, LENGTHS) + strlen(LENGTHS));
		else
			take_action(dumps, action_log_read(&action, line));
		dumps->ends_in_event =
			!has_last_newline && dumps->line_count - dumps->damaged > taken;
	}
	take_action(dumps, action_log_end(&action));
	dumps->unprinted = action.unprinted;
	dumps->damaged += !!start;
	free(start);
}

void dumps_free(struct dumps *dumps)
{
	for (size_t i = 0; i < dumps->count; i++) {
		for (size_t j = 0; j < dumps->dumps[i].count; j++)
			record_free(&dumps->dumps[i].events[j].record);
		free(dumps->dumps[i].events);
		free(dumps->dumps[i].lengths);
		free(dumps->dumps[i].watch);
	}
	for (size_t i = 0; i < dumps->line_count; i++)
		free(dumps->lines[i]);
	free(dumps->dumps);
	free(dumps->lines);
}
