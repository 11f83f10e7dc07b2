/* SPDX-License-Identifier: GPL-2.0 */
/* `watches/NAME/sites`. */
#ifndef HWBP_DATA_SITES_H
#define HWBP_DATA_SITES_H

#include <stdbool.h>

#include "event.h"
#include "frame.h"

struct site {
	uint64_t hits;
	struct record last;	/* its last hit */
	struct frame *frames;	/* the pc, then the callers */
	size_t depth;
	bool writes, net_is_unknown;
	int64_t net;		/* what its hits have added to the watched number */
};

struct sites {
	struct site *sites;
	size_t count;
	uint64_t unplaced;	/* kept hits that found the table full */
	uint64_t later;		/* kept hits that came after the table was read */
	uint64_t total;		/* of all sites' hits, and those two */
	bool full;
	char *text;
};

/* It takes over @text. */
void sites_parse(struct sites *sites, char *text);

/* They point into the events, whose stacks are cut up. */
void sites_from_events(struct sites *sites, const struct event *events, size_t count);

/* From a watch's directory. Prints nothing: false if the watch has gone. */
bool sites_read(struct sites *sites, int dir);
void sites_free(struct sites *sites);

/* Ordered by their frames, from the pc outwards. The array is to be freed. */
const struct site **sites_by_frames(const struct sites *sites);

/* The hits whose stack is only the start of another's, as if their line had been cut. */
uint64_t sites_stopping_short(const struct sites *sites);

/* Keep at most @depth frames of each site. 0 keeps them all. */
void sites_cut(struct sites *sites, size_t depth);

/* Look up the file and line of each frame, where there is DWARF for it. */
void sites_add_sources(struct sites *sites);

#endif
