// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "../lib/text.h"
#include "../lib/util.h"
#include "dumps.h"

#define HEADING		"hwbp: the last "
#define HEADING_WATCH	" events of watch "
#define PIECE		"hwbp: recent: "

static struct dump *new_dump(struct dumps *dumps, const char *watch, size_t len)
{
	struct dump *dump = APPEND(dumps->dumps, dumps->count);

	dump->watch = xstrndup(watch, len);
	return dump;
}

static struct dump *latest_dump(struct dumps *dumps, const char *watch)
{
	for (size_t i = dumps->count; i--;) {
		if (!strcmp(dumps->dumps[i].watch, watch))
			return &dumps->dumps[i];
	}
	return new_dump(dumps, watch, strlen(watch));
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
	const char *stack = record_find(&event->record, "stack");

	if (event->kind == EVENT_HIT)
		return ends_with_frame(record_text(&event->record, "pc")) &&
		       (!stack || !*stack || ends_with_frame(stack));
	return event->kind != EVENT_UNKNOWN;
}

/* It takes over @line. */
static void take_event(struct dumps *dumps, char *line)
{
	const bool has_start = starts_event(line);
	struct event event;
	struct dump *dump;

	*APPEND(dumps->lines, dumps->line_count) = line;
	event_parse(&event, line);
	if (!has_start || !is_whole(&event)) {
		dumps->damaged++;
	} else if (event.kind == EVENT_LOST) {
		dumps->lost += record_number(&event.record, "lost");
	} else {
		dump = latest_dump(dumps, record_text(&event.record, "watch"));
		*APPEND(dump->events, dump->count) = event;
		return;
	}
	record_free(&event.record);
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
	take_event(dumps, line);
	return NULL;
}

void dumps_parse(struct dumps *dumps, char *log)
{
	char *start = NULL;

	*dumps = (struct dumps){};
	for (char *line, *at; (line = text_next_line(&log));) {
		at = strstr(line, PIECE);
		if (at)
			start = take_piece(dumps, start, at + strlen(PIECE));
		else if (starts_event(line + strspn(line, " ")))
			take_event(dumps, xstrdup(text_trim(line)));
		else if (strstr(line, HEADING))
			take_heading(dumps, strstr(line, HEADING) + strlen(HEADING));
	}
	dumps->damaged += !!start;
	free(start);
}

void dumps_free(struct dumps *dumps)
{
	for (size_t i = 0; i < dumps->count; i++) {
		for (size_t j = 0; j < dumps->dumps[i].count; j++)
			record_free(&dumps->dumps[i].events[j].record);
		free(dumps->dumps[i].events);
		free(dumps->dumps[i].watch);
	}
	for (size_t i = 0; i < dumps->line_count; i++)
		free(dumps->lines[i]);
	free(dumps->dumps);
	free(dumps->lines);
}
