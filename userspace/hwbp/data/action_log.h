/* SPDX-License-Identifier: GPL-2.0 */
/* The hits that action=warn and action=panic print over several lines, as lines of `events`. */
#ifndef HWBP_DATA_ACTION_LOG_H
#define HWBP_DATA_ACTION_LOG_H

#include <stdint.h>
#include <stdio.h>

/* It starts as zeros. */
struct action_log {
	FILE *event;		/* writes to @text; NULL between hits */
	char *text;
	size_t size;
	const char *joint;	/* what goes before the next frame */
	uint64_t unprinted;	/* hits that came too fast to be printed */
};

/* Give each line of a log, and then the end. Both return a finished event to be freed, or NULL. */
char *action_log_read(struct action_log *log, char *line);
char *action_log_end(struct action_log *log);

#endif
