/* SPDX-License-Identifier: GPL-2.0 */
/* Pausing a watch that takes too much of a CPU's time. */
#ifndef HWBP_HIT_THROTTLE_H
#define HWBP_HIT_THROTTLE_H

#include <linux/sched/clock.h>

#include "account.h"

/* What this CPU starts with. @wanted is the `rate` option. */
u32 hwbp_throttle_first_rate(u32 wanted);

/* Exceptions off. Only the first start, and the first after a reset, fills the bucket. */
void hwbp_throttle_start(struct hwbp_account *account);
void hwbp_throttle_refill(struct hwbp_account *account);

/* For the account's owner. If the binding is attached, a start must follow. */
void hwbp_throttle_reset(struct hwbp_account *account);

/**
 * hwbp_throttle_is_strained() - has this CPU used half of what it may before the watch is paused?
 * @account: the watch's, on this CPU
 *
 * A source that can choose its load should take no new objects meanwhile. It ends with time, also
 * if nothing traps.
 *
 * Context: Any.
 */
bool hwbp_throttle_is_strained(const struct hwbp_account *account);

/* Exceptions off. Pay for one exception. The watch may be parked afterwards. */
static __always_inline void hwbp_throttle_charge(struct hwbp_account *account)
{
	if (unlikely(--account->tokens <= 0))
		hwbp_throttle_refill(account);
}

/* Exceptions off. Costly work starts for the hit that is about to be charged. */
static __always_inline void hwbp_throttle_note(struct hwbp_account *account)
{
	if (unlikely(account->tokens <= 1) && !account->bucket.recording_since)
		account->bucket.recording_since = local_clock();
}

#endif
