/* SPDX-License-Identifier: GPL-2.0 */
/* Arming a watch, also when slots are short. All of it needs the commands lock alone. */
#ifndef HWBP_WATCH_ROOM_H
#define HWBP_WATCH_ROOM_H

#include "watch.h"

/*
 * Get the slots that a watch lacks, on all its CPUs or on some. One that is to have none is left
 * alone. Others may be queued afterwards: see hwbp_turns_review().
 */
int hwbp_watch_arm(struct hwbp_watch *watch, struct hwbp_refusal *why);

/* Arm a watch that is queued, at the cost of any turn that began before @before. It may fail. */
void hwbp_watch_take_turn(struct hwbp_watch *watch, u64 before);

/* share=yes: is it waiting for its turn at the slots? */
static inline bool hwbp_watch_is_queued(const struct hwbp_watch *watch)
{
	return watch->spec.takes_turns && hwbp_watch_lacks_slots(watch) &&
	       !hwbp_watch_is_done(watch);
}

/* After an arming, and the update of its gap. Starts the turns if a watch is queued now. */
void hwbp_turns_review(void);

/* This one needs no lock. */
void hwbp_turns_exit(void);

#endif

