/* SPDX-License-Identifier: GPL-2.0 */
/* The events in a log: what dump=oops has printed, or lines saved from an `events` file. */
#ifndef HWBP_DATA_DUMPS_H
#define HWBP_DATA_DUMPS_H

#include "event.h"

/* Of one watch, at one oops. */
struct dump {
	char *watch;
	struct event *events;
	size_t count;
	uint64_t announced;	/* by its heading, or 0 */
};

struct dumps {
	struct dump *dumps;
	size_t count;
	size_t damaged;		/* events that are not whole, and are left out */
	uint64_t lost;		/* hits, as `lost` lines tell */
	char **lines;
	size_t line_count;
};

/* @log is from log_clean(), and is cut up. */
void dumps_parse(struct dumps *dumps, char *log);
void dumps_free(struct dumps *dumps);

#endif
