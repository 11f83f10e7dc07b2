// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <stdio_ext.h>
#include <string.h>
#include <unistd.h>

#include "../lib/util.h"
#include "../view/bugs.h"
#include "../view/event.h"
#include "stream.h"

/* No event is as long. */
#define FEED_SIZE	65536

struct feed {
	const struct counters *watch;
	struct bugs bugs;
	size_t start, end;	/* of what is yet to be shown */
	char *newline;		/* that ends the next line, or NULL if that is not whole */
	char buffer[FEED_SIZE];
};

static void close_file(struct pollfd *file)
{
	if (file->fd >= 0)
		close(file->fd);
	file->fd = -1;
}

static void find_newline(struct feed *feed)
{
	feed->newline = memchr(feed->buffer + feed->start, '\n', feed->end - feed->start);
}

static void feed_fill(struct feed *feed, struct pollfd *file)
{
	ssize_t got;

	feed->end -= feed->start;
	memmove(feed->buffer, feed->buffer + feed->start, feed->end);
	feed->start = 0;
	if (file->fd < 0)
		return;

	got = read(file->fd, feed->buffer + feed->end, FEED_SIZE - feed->end);
	if (got > 0)
		feed->end += got;
	else if (!got || (errno != EAGAIN && errno != EINTR))
		close_file(file);
}

/* The feed whose next whole line is the oldest, or NULL. */
static struct feed *oldest_feed(const struct stream *stream)
{
	struct feed *oldest = NULL;

	for (size_t i = 0; i < stream->count; i++) {
		struct feed *feed = &stream->feeds[i];
		const char *line = feed->buffer + feed->start;

		if (feed->newline &&
		    (!oldest || strtod(line, NULL) < strtod(oldest->buffer + oldest->start, NULL)))
			oldest = feed;
	}
	return oldest;
}

static void show_next(struct stream *stream, struct feed *feed)
{
	char *line = feed->buffer + feed->start;
	struct bug *new_bug;
	struct event event;
	bool is_bug;

	*feed->newline = '\0';
	feed->start = feed->newline + 1 - feed->buffer;
	find_newline(feed);
	event_parse(&event, line);
	stream->told += event.kind == EVENT_LOST ? record_number(&event.record, "lost") :
						   event.kind == EVENT_HIT;
	is_bug = hit_is_bug(&event.record);
	new_bug = is_bug ? bugs_add(&feed->bugs, &event.record) : NULL;
	if (!is_bug || stream->format != FORMAT_TEXT)
		event_show(stdout, &event, feed->watch, stream->format, stream->depth);
	else if (new_bug)
		bug_print(stdout, new_bug, stream->depth);
	record_free(&event.record);
}

bool stream_pump(struct stream *stream)
{
	bool any = false;

	for (size_t i = 0; i < stream->count; i++) {
		feed_fill(&stream->feeds[i], &stream->files[i]);
		find_newline(&stream->feeds[i]);
	}
	for (struct feed *feed; (feed = oldest_feed(stream)); any = true)
		show_next(stream, feed);
	fflush(stdout);
	return any;
}

/* O_EXCL keeps these hits from filling the ring that all watches share. */
static bool feed_open(struct stream *stream, const struct counters *watch)
{
	const int fd = openat(watch->dir, "events", O_RDONLY | O_EXCL | O_NONBLOCK | O_CLOEXEC);

	stream->feeds[stream->count].watch = watch;
	stream->files[stream->count++] = (struct pollfd){ .fd = fd, .events = POLLIN };
	return fd >= 0;
}

void stream_open(struct stream *stream, const struct counters_list *watches)
{
	static char output[FEED_SIZE];

	/* Each batch is flushed, so a terminal does not need a write for each line. */
	fflush(stdout);
	setvbuf(stdout, output, _IOFBF, sizeof(output));
	__fsetlocking(stdout, FSETLOCKING_BYCALLER);

	stream->feeds = xcalloc(watches->count, sizeof(*stream->feeds));
	stream->files = xcalloc(watches->count, sizeof(*stream->files));
	for (size_t i = 0; i < watches->count; i++) {
		const struct counters *watch = &watches->watches[i];

		if (!strcmp(record_text(&watch->record, "record"), "count") ||
		    feed_open(stream, watch))
			continue;
		print_warning("cannot read events: %s; only the summary will be shown",
			      strerror(errno));
		return stream_close(stream);
	}
}

bool stream_take_bugs(struct stream *stream, const char *watch, struct bugs *bugs)
{
	for (size_t i = 0; i < stream->count; i++) {
		struct feed *feed = &stream->feeds[i];

		if (strcmp(feed->watch->name, watch) != 0)
			continue;
		*bugs = feed->bugs;
		feed->bugs = (struct bugs){};
		return true;
	}
	return false;
}

void stream_close(struct stream *stream)
{
	for (; stream->count; stream->count--) {
		close_file(&stream->files[stream->count - 1]);
		bugs_free(&stream->feeds[stream->count - 1].bugs);
	}
	free(stream->feeds);
	free(stream->files);
	stream->feeds = NULL;
	stream->files = NULL;
}
