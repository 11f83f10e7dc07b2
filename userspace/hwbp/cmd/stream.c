// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "../lib/debugfs.h"
#include "../lib/util.h"
#include "../view/hit.h"
#include "../view/objects.h"
#include "stream.h"

#define DISCARD_SECONDS	5

/* Enough to get out of memcpy() and its like. The summary has the rest. */
#define TEXT_DEPTH	3

/* Events go by name, so those of a watch that has gone cannot be told from its successor's. */
static const struct counters *own_watch(const struct stream *stream, const char *name)
{
	const struct counters *watch = counters_list_find(stream->watches, name);

	return watch && !stream->gone[watch - stream->watches->watches] ? watch : NULL;
}

static void show(struct stream *stream, struct event *event)
{
	const char *name = record_find(&event->record, "watch");
	const struct counters *watch = name ? own_watch(stream, name) : NULL;

	if (event->kind == EVENT_UNKNOWN || (name && !watch))
		return;
	stream->shown += event->kind == EVENT_HIT;
	if (stream->format == FORMAT_JSON) {
		char *field = event->kind == EVENT_HIT && watch ? hit_field(&event->record, watch) :
								  NULL;

		if (field)
			*APPEND(event->record.pairs, event->record.count) =
				(struct pair){ "field", field };
		event_cut(event, stream->depth);
		json_print(stdout, event_object(event));
		free(field);
	} else {
		event_cut(event, stream->depth ?: TEXT_DEPTH);
		event_print(stdout, event, watch);
	}
}

static void note_foreign(struct stream *stream, const struct event *event)
{
	const char *name = record_text(&event->record, "watch");

	if (event->kind != EVENT_HIT || stream->took_foreign || !strcmp(name, stream->deleted) ||
	    own_watch(stream, name))
		return;
	stream->took_foreign = watch_exists(name);
	snprintf(stream->deleted, sizeof(stream->deleted), "%s", name);
}

static void take_lines(struct stream *stream)
{
	char *line = stream->buffer, *end;
	size_t left = stream->filled;

	/* A watch that is still there after the read has had its name all along. */
	stream->gone = xcalloc(stream->watches->count, sizeof(*stream->gone));
	for (size_t i = 0; i < stream->watches->count; i++)
		stream->gone[i] = !counters_watch_exists(&stream->watches->watches[i]);

	while ((end = memchr(line, '\n', left))) {
		struct event event;

		*end++ = '\0';
		event_parse(&event, line);
		note_foreign(stream, &event);
		if (stream->watches->count)
			show(stream, &event);
		record_free(&event.record);
		left -= end - line;
		line = end;
	}
	free(stream->gone);

	/* No event is as long as the buffer. */
	stream->filled = left == sizeof(stream->buffer) ? 0 : left;
	memmove(stream->buffer, line, stream->filled);
}

bool stream_pump(struct stream *stream)
{
	ssize_t got;

	if (stream->fd < 0)
		return false;
	got = read(stream->fd, stream->buffer + stream->filled,
		   sizeof(stream->buffer) - stream->filled);
	if (got < 0 && errno != EAGAIN && errno != EINTR) {
		print_warning("cannot read events: %s; only the summary will be shown",
			      strerror(errno));
		stream_close(stream);
	}
	if (got <= 0)
		return false;

	stream->filled += got;
	take_lines(stream);
	fflush(stdout);
	return true;
}

void stream_open(struct stream *stream)
{
	stream->fd = module_open("events", O_RDONLY | O_NONBLOCK);
	if (stream->fd < 0 || flock(stream->fd, LOCK_EX | LOCK_NB)) {
		if (errno == EWOULDBLOCK)
			print_warning("another 'hwbp watch' is reading the events, so this one shows only the summary");
		else
			print_warning("cannot read events: %s; only the summary will be shown",
				      strerror(errno));
		stream_close(stream);
		return;
	}

	/* Another watch may fill it as fast as we read. */
	for (const double end = now() + DISCARD_SECONDS; now() < end && stream_pump(stream);)
		;
}

void stream_close(struct stream *stream)
{
	if (stream->fd >= 0)
		close(stream->fd);
	stream->fd = -1;
}
