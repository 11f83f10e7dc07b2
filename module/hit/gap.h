/* SPDX-License-Identifier: GPL-2.0 */
/* Gaps: a watch is never off on a CPU without that being counted. */
#ifndef HWBP_HIT_GAP_H
#define HWBP_HIT_GAP_H

#include <linux/hrtimer.h>

#include "account.h"

/**
 * hwbp_gap_park() - park a watch on this CPU and open a gap, until hwbp_gap_unpark()
 * @account: the watch's, on this CPU
 * @why: the reason that the gap will give
 *
 * Context: Exceptions off.
 * Return: false if it is off already.
 */
bool hwbp_gap_park(struct hwbp_account *account, enum hwbp_off why);
void hwbp_gap_unpark(struct hwbp_account *account);

/* Exceptions off. If the watch is parked for this reason, unpark it and record nothing. */
void hwbp_gap_cancel(struct hwbp_account *account, enum hwbp_off why);

/*
 * The account alone, for its owner. The last two write to this CPU's ring, and so need exceptions
 * off.
 */
void hwbp_gap_begin(struct hwbp_account *account, enum hwbp_off why);
void hwbp_gap_restart(struct hwbp_account *account);	/* the counts were cleared */
u64 hwbp_gap_open_ns(const struct hwbp_account *account);
void hwbp_gap_end(struct hwbp_account *account);
void hwbp_gap_found(struct hwbp_account *account);	/* it was off since the last audit */

/* The timers that end gaps. */
#define HWBP_GAP_TIMER_MODE	HRTIMER_MODE_REL_PINNED_HARD

static inline void hwbp_gap_timer_start(struct hrtimer *timer, u64 ns)
{
	hrtimer_start(timer, ns_to_ktime(ns), HWBP_GAP_TIMER_MODE);
}

/* In its own function. @ns is 0 if it is not to run again. */
static inline enum hrtimer_restart hwbp_gap_timer_again(struct hrtimer *timer, u64 ns)
{
	if (!ns)
		return HRTIMER_NORESTART;
	hrtimer_set_expires(timer, ktime_add_ns(ktime_get(), ns));
	return HRTIMER_RESTART;
}

#endif
