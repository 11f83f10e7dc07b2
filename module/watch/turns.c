// SPDX-License-Identifier: GPL-2.0
/* A turn is an ordinary arming, and the wait for the next is an ordinary gap. */
#include <linux/workqueue.h>

#include "turns.h"

#define TURN_MS	100

/* Would its slots become free, once those that take turns have left them? */
static bool turns_frees_slots(const struct hwbp_watch *watch)
{
	const struct hwbp_binding *mate;

	hwbp_for_each_mate(mate, watch->binding)
		if (!mate->source->spec->takes_turns)
			return false;
	return true;
}

bool hwbp_turns_end_one(const struct hwbp_watch *watch, u64 before)
{
	struct hwbp_watch *other, *longest = NULL;
	unsigned int count = 0;

	hwbp_for_each_watch(other) {
		if (!other->spec.takes_turns || other->state != HWBP_STATE_ARMED ||
		    !turns_frees_slots(other) ||
		    (!hwbp_source_nr_slots(other->source, watch->asked->access) &&
		     !IS_ENABLED(CONFIG_HAVE_MIXED_BREAKPOINTS_REGS)))
			continue;
		count++;
		if (other->armed_since < before &&
		    (!longest || other->armed_since < longest->armed_since))
			longest = other;
	}
	/* One that would keep its slots for good must leave some to take turns at. */
	if (!longest || (!watch->spec.takes_turns && count == 1))
		return false;

	hwbp_watch_disarm(longest);
	hwbp_watch_update_gap(longest);
	hwbp_turns_start();
	return true;
}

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

	hwbp_commands_lock();
	now = ktime_get_ns();
	while ((watch = turns_next(after, now))) {
		after = watch->off_since;
		hwbp_watch_take_turn(watch, now);
		hwbp_watch_update_gap(watch);
	}
	if (turns_next(0, U64_MAX))
		hwbp_turns_start();
	hwbp_commands_unlock();
}

static DECLARE_DELAYED_WORK(work, turns_work);

void hwbp_turns_start(void)
{
	queue_delayed_work(system_freezable_wq, &work, msecs_to_jiffies(TURN_MS));
}

void hwbp_turns_exit(void)
{
	cancel_delayed_work_sync(&work);
}
