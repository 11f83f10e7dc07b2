/* SPDX-License-Identifier: GPL-2.0 */
/* A watch's counts from all CPUs, and whether they are exact. All of it needs the watches lock. */
#ifndef HWBP_WATCH_VERDICT_H
#define HWBP_WATCH_VERDICT_H

#include "on_cpu.h"

enum hwbp_inexact {
	HWBP_INEXACT_NEVER_ARMED,
	HWBP_INEXACT_GAPS,
	HWBP_INEXACT_UNSEEN,
	HWBP_INEXACT_SKIPPED,
	HWBP_INEXACT_LATE,
	HWBP_INEXACT_KPROBES,
	HWBP_INEXACT_NO_CALLER,
	HWBP_INEXACT_SAMPLED,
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
 * hwbp_watch_read() - add up a watch's counts, and judge them
 * @watch: whose findings this updates
 * @total: gets the sum, and the worst of the CPUs' states
 * @cpus: NULL, or gets an entry for each CPU that the watch covers
 *
 * Return: A bit for each enum hwbp_inexact that holds; 0 if the count is exact.
 */
unsigned long hwbp_watch_read(struct hwbp_watch *watch, struct hwbp_reading *total,
			      struct hwbp_reading *cpus);

/* When the watch has been armed or reset, and before it is disarmed. */
void hwbp_watch_start_findings(struct hwbp_watch *watch);
void hwbp_watch_update_findings(struct hwbp_watch *watch);

#endif
