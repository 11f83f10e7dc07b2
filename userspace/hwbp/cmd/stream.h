/* SPDX-License-Identifier: GPL-2.0 */
/* Showing the events of our watches as they come, each from its own file. */
#ifndef HWBP_CMD_STREAM_H
#define HWBP_CMD_STREAM_H

#include <poll.h>

#include "../view/summary.h"

struct stream {
	enum format format;
	size_t depth;		/* as --depth gives it */
	uint64_t told;		/* hits that were shown, or said to be lost */
	struct feed *feeds;
	struct pollfd *files;	/* one for each feed; -1 once it has ended */
	size_t count;
};

/* It starts with their first hits. If it cannot, it says so and has no feeds. */
void stream_open(struct stream *stream, const struct counters_list *watches);
void stream_close(struct stream *stream);

/* Hand over the bugs that it has shown of @watch. False if it does not show that watch. */
bool stream_take_bugs(struct stream *stream, const char *watch, struct bugs *bugs);

/* Show one buffer of each watch's events, without blocking. False if there were none. */
bool stream_pump(struct stream *stream);

#endif
