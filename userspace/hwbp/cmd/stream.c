// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "../lib/util.h"
#include "../view/event.h"
#include "stream.h"

/* No event is as long. */
#define FEED_SIZE	65536

struct feed {
	const struct counters *watch;
	int fd;			/* -1 once it has ended */
	size_t start, end;	/* of what is yet to be shown */
	char buffer[FEED_SIZE];
};

static void feed_close(struct feed *feed)
{
	if (feed->fd >= 0)
		close(feed->fd);
	feed->fd = -1;
}

static void feed_fill(struct feed *feed)
{
	ssize_t got;

	feed->end -= feed->start;
	memmove(feed->buffer, feed->buffer + feed->start, feed->end);
	feed->start = 0;
	if (feed->fd < 0)
		return;

	got = read(feed->fd, feed->buffer + feed->end, FEED_SIZE - feed->end);
	if (got > 0)
		feed->end += got;
	else if (!got || (errno != EAGAIN && errno != EINTR))
		feed_close(feed);
}

/* The feed whose next whole line is the oldest, or NULL. */
static struct feed *oldest_feed(const struct stream *stream)
{
	struct feed *oldest = NULL;

	for (size_t i = 0; i < stream->count; i++) {
		struct feed *feed = &stream->feeds[i];
		const char *line = feed->buffer + feed->start;

		if (memchr(line, '\n', feed->end - feed->start) &&
		    (!oldest || strtod(line, NULL) < strtod(oldest->buffer + oldest->start, NULL)))
			oldest = feed;
	}
	return oldest;
}

static void show_next(struct stream *stream, struct feed *feed)
{
	char *line = feed->buffer + feed->start, *end = rawmemchr(line, '\n');
	struct event event;

	*end = '\0';
	feed->start = end + 1 - feed->buffer;
	event_parse(&event, line);
	stream->told += (event.kind == EVENT_HIT) + record_number(&event.record, "lost");
	event_show(stdout, &event, feed->watch, stream->format, stream->depth);
	record_free(&event.record);
}

bool stream_pump(struct stream *stream)
{
	bool any = false;

	for (size_t i = 0; i < stream->count; i++)
		feed_fill(&stream->feeds[i]);
	for (struct feed *feed; (feed = oldest_feed(stream)); any = true)
		show_next(stream, feed);
	fflush(stdout);
	return any;
}

/* O_EXCL keeps these hits from filling the ring that all watches share. */
static bool feed_open(struct stream *stream, const struct counters *watch)
{
	struct feed *feed = &stream->feeds[stream->count++];
	struct epoll_event readable = { .events = EPOLLIN };

	feed->watch = watch;
	feed->fd = openat(watch->dir, "events", O_RDONLY | O_EXCL | O_NONBLOCK | O_CLOEXEC);
	return feed->fd >= 0 && !epoll_ctl(stream->fd, EPOLL_CTL_ADD, feed->fd, &readable);
}

void stream_open(struct stream *stream, const struct counters_list *watches)
{
	bool ready;

	stream->feeds = xcalloc(watches->count, sizeof(*stream->feeds));
	stream->fd = epoll_create1(EPOLL_CLOEXEC);
	ready = stream->fd >= 0;
	for (size_t i = 0; ready && i < watches->count; i++) {
		if (strcmp(record_text(&watches->watches[i].record, "record"), "count") != 0)
			ready = feed_open(stream, &watches->watches[i]);
	}
	if (ready)
		return;
	print_warning("cannot read events: %s; only the summary will be shown",
		      errno == ENOENT ? "the module is older than this command" : strerror(errno));
	stream_close(stream);
}

void stream_close(struct stream *stream)
{
	for (; stream->count; stream->count--)
		feed_close(&stream->feeds[stream->count - 1]);
	free(stream->feeds);
	stream->feeds = NULL;
	if (stream->fd >= 0)
		close(stream->fd);
	stream->fd = -1;
}
