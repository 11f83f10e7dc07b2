/* SPDX-License-Identifier: GPL-2.0 */
/* The events in a log: what dump=oops or an action has printed, or lines saved from `events`. */
#ifndef HWBP_DATA_DUMPS_H
#define HWBP_DATA_DUMPS_H

#include <stdbool.h>

#include "event.h"

/* Of one watch: at one oops, or all that its action has printed. */
struct dump {
	char *watch;
	struct event *events;
	size_t *lengths;	/* of their lines */
	size_t count;
	uint64_t announced;	/* by its heading, or 0 */
	bool is_measured;	/* the log gives the true lengths, so no event is cut */
	bool is_of_action;
};

struct dumps {
	struct dump *dumps;
	size_t count;
	size_t damaged;		/* events that are not whole, and are left out */
	bool ends_in_event;	/* with no newline, so that one may be cut */
	uint64_t lost;		/* hits, as `lost` lines tell */
	uint64_t unprinted;	/* hits that came too fast for their action */
	char **lines;
	size_t line_count;
};

/* @log is from log_clean(), and is cut up. */
void dumps_parse(struct dumps *dumps, char *log);
void dumps_free(struct dumps *dumps);

#endif
