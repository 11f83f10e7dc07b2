/* SPDX-License-Identifier: GPL-2.0 */
/* share=yes: watches that take turns at the slots. All but the exit needs the commands lock. */
#ifndef HWBP_WATCH_TURNS_H
#define HWBP_WATCH_TURNS_H

#include "watch.h"

static inline bool hwbp_watch_is_queued(const struct hwbp_watch *watch)
{
	return watch->spec.takes_turns && watch->state == HWBP_STATE_UNARMED &&
	       !hwbp_watch_is_done(watch);
}

/*
 * End the longest turn of those that began before @before, to make room for @watch. Returns false
 * if there is none.
 */
bool hwbp_turns_end_one(const struct hwbp_watch *watch, u64 before);

/* Some watch may be queued now. */
void hwbp_turns_start(void);
void hwbp_turns_exit(void);

#endif
