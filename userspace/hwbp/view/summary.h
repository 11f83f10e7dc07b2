/* SPDX-License-Identifier: GPL-2.0 */
/* What a watch has seen: the end of `hwbp watch`, and all of `hwbp report`. */
#ifndef HWBP_VIEW_SUMMARY_H
#define HWBP_VIEW_SUMMARY_H

#include <stdio.h>

#include "../data/bugs.h"
#include "../data/counters.h"
#include "../data/sites.h"

enum format { FORMAT_TEXT, FORMAT_JSON, FORMAT_FOLDED, FORMAT_PROMETHEUS };

struct summary {
	struct counters counters;
	struct sites sites;
	struct bugs bugs;	/* of a heap watch; the caller fills them in */
	size_t bugs_shown;	/* so many of them have had their reports */
	struct event *changes;	/* the latest that `poll` found, which point into @recent */
	size_t change_count;
	char *recent;
};

/* Returns false, after saying so, if the watch has gone. */
bool summary_read(struct summary *summary, const struct counters *watch);
void summary_free(struct summary *summary);

/* @depth limits the frames of each site, unless it is 0. */
void summary_print(FILE *out, struct summary *summary, enum format format, size_t depth);

/* The count, and whether it is exact. */
void headline_print(FILE *out, const struct counters *watch);

/* One line on what a new watch watches. */
void watch_print(FILE *out, const struct counters *watch);

#endif
