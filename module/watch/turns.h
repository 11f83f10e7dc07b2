/* SPDX-License-Identifier: GPL-2.0 */
/* share=yes: watches that take turns at the slots. All but the exit needs the commands lock. */
#ifndef HWBP_WATCH_TURNS_H
#define HWBP_WATCH_TURNS_H

#include "watch.h"

static inline bool hwbp_watch_is_queued(const struct hwbp_watch *watch)
{
	return watch->spec.takes_turns && hwbp_watch_lacks_slots(watch) &&
	       !hwbp_watch_is_done(watch);
}

/* After an arming, and the update of its gap. Starts the turns if a watch is queued now. */
void hwbp_turns_review(void);
void hwbp_turns_exit(void);

#endif
