// SPDX-License-Identifier: GPL-2.0
/* A turn is an ordinary arming, and the wait for the next is an ordinary gap. */
#include <linux/workqueue.h>
#include "watch.h"

#define TURN_MS	100

/* The one that has waited longest, of those whose wait began after @after and before @before. */
static struct hwbp_watch *turns_next(u64 after, u64 before)
{
	struct hwbp_watch *watch, *next = NULL;

	hwbp_for_each_watch(watch)
		if (hwbp_watch_is_queued(watch) && watch->off_since > after &&
		    watch->off_since < before && (!next || watch->off_since < next->off_since))
			next = watch;
	return next;
}

static void turns_work(struct work_struct *work)
{
	struct hwbp_watch *watch;
	u64 now, after = 0;

	guard(hwbp_commands)();
	now = ktime_get_ns();
	while ((watch = turns_next(after, now))) {
		after = watch->off_since;
		hwbp_watch_take_turn(watch, now);
		hwbp_watch_update_gap(watch);
	}
	hwbp_turns_review();
}

static DECLARE_DELAYED_WORK(work, turns_work);

void hwbp_turns_review(void)
{
	if (turns_next(0, U64_MAX))
		queue_delayed_work(system_freezable_wq, &work, msecs_to_jiffies(TURN_MS));
}

void hwbp_turns_exit(void)
{
	cancel_delayed_work_sync(&work);
}
