/* SPDX-License-Identifier: GPL-2.0 */
/* A watch's counts from all CPUs, and whether they are exact. All of it needs the watches lock. */
#ifndef HWBP_WATCH_VERDICT_H
#define HWBP_WATCH_VERDICT_H

#include "watch.h"

enum hwbp_inexact {
	HWBP_INEXACT_NEVER_ARMED,
	HWBP_INEXACT_GAPS,
	HWBP_INEXACT_UNSEEN,
	HWBP_INEXACT_SKIPPED,
	HWBP_INEXACT_LATE,
	HWBP_INEXACT_KPROBES,
	HWBP_INEXACT_NO_CALLER,
	HWBP_INEXACT_SAMPLED,
	HWBP_INEXACT_LOCK_HOLDER,
	HWBP_INEXACT_REASONS,
};

/* Is every store to the bytes meant to be a hit? If not, a change means nothing. */
static inline bool hwbp_watch_compares(const struct hwbp_watch *watch)
{
	return watch->binding->access & HWBP_ACCESS_W && !watch->source->ops->hides_stores &&
	       !watch->spec.on_caller && watch->binding->len <= HWBP_COMPARED_MAX &&
	       (watch->binding->percpu || hwbp_watch_covers_all(watch));
}

/**
 * struct hwbp_verdict - one reading of a watch, whose parts agree with each other
 * @total: the sum of all CPUs' counts, with the worst of their states and the longest lag
 * @inexact: a bit for each enum hwbp_inexact that holds; 0 if the count is exact
 * @offered: the objects that the source has been offered
 * @bound: those of them that it has watched
 * @skipped: those that it has not, or not to their end
 * @coverage_percent: the share of @offered that is not @skipped, rounded down
 */
struct hwbp_verdict {
	struct hwbp_reading total;
	unsigned long inexact, offered, bound, skipped;
	unsigned int coverage_percent;
};

/* Add up a watch's counts, and judge them. @cpus is NULL, or gets an entry for each CPU. */
void hwbp_watch_read(struct hwbp_watch *watch, struct hwbp_verdict *verdict,
		     struct hwbp_reading *cpus);

/* The part of that which looks for unseen changes; @afresh, only from now on. */
void hwbp_watch_compare(struct hwbp_watch *watch, struct hwbp_reading *total,
			struct hwbp_reading *cpus, bool afresh);

/* When the watch has been armed or reset, and before it is disarmed. */
void hwbp_watch_follow_bytes(struct hwbp_watch *watch, bool follow);
void hwbp_watch_start_findings(struct hwbp_watch *watch);

/* poll.c. The first two need the commands lock alone, for a watch that has no slots. */
int hwbp_poll_start(struct hwbp_watch *watch, struct hwbp_refusal *why);
void hwbp_poll_stop(struct hwbp_watch *watch);
void hwbp_poll(struct hwbp_watch *watch, bool afresh);

#endif
