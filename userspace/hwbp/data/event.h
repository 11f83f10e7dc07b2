/* SPDX-License-Identifier: GPL-2.0 */
/* A line of `events`. */
#ifndef HWBP_DATA_EVENT_H
#define HWBP_DATA_EVENT_H

#include "record.h"

enum event_kind { EVENT_HIT, EVENT_LOST, EVENT_GAP, EVENT_UNSEEN, EVENT_UNKNOWN };

struct event {
	enum event_kind kind;
	struct record record;	/* with "time" first, and "comm" decoded */
};

/* It points into @line. Free it with record_free(). */
void event_parse(struct event *event, char *line);

/* Of an event, or of the last hit of a site. */
double event_time(const struct record *record);

/* Keep at most @depth frames of the stack, of which the pc is the first. 0 keeps them all. */
void event_cut(struct event *event, size_t depth);

/* For the last hit of a site, which has the same keys. */
void hit_parse(struct record *hit, char *line);

#endif
