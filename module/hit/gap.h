/* SPDX-License-Identifier: GPL-2.0 */
/* Gaps: a watch is never off on a CPU without that being counted. */
#ifndef HWBP_HIT_GAP_H
#define HWBP_HIT_GAP_H

#include "account.h"

/* Exceptions off. Park a watch on this CPU, and open a gap. False if it is off already. */
bool hwbp_gap_park(struct hwbp_account *account, enum hwbp_off why);
void hwbp_gap_unpark(struct hwbp_account *account);

/* Exceptions off. If the watch is parked for this reason, unpark it and record nothing. */
void hwbp_gap_cancel(struct hwbp_account *account, enum hwbp_off why);

/* The account alone, for its owner. The last two write to this CPU's ring: exceptions off. */
void hwbp_gap_begin(struct hwbp_account *account, enum hwbp_off why);
void hwbp_gap_restart(struct hwbp_account *account);	/* the counts were cleared */
u64 hwbp_gap_open_ns(const struct hwbp_account *account);
void hwbp_gap_end(struct hwbp_account *account);
void hwbp_gap_found(struct hwbp_account *account);	/* it was off since the last audit */

/*
 * In the handler, which may start no timer. Have this CPU call @resume for the gaps that are
 * HWBP_OFF_DEFERRED or HWBP_OFF_THROTTLED, with exceptions off: first by irq_work, and then by a
 * timer for as long as it returns how many ns to wait.
 */
void hwbp_gap_end_later(enum hwbp_off why, u64 (*resume)(bool by_timer));

/* Before a CPU's first watch comes, and after its last has gone. */
void hwbp_gaps_cpu_up(unsigned int cpu);
void hwbp_gaps_cpu_down(unsigned int cpu);

/* Pausing a watch that takes too much of a CPU's time. */

/* What this CPU starts with. @wanted is the `rate` option. */
u32 hwbp_throttle_first_rate(u32 wanted);

/* Exceptions off. Only the first start, and the first after a reset, fills the bucket. */
void hwbp_throttle_start(struct hwbp_account *account);
void hwbp_throttle_refill(struct hwbp_account *account);

/* For the account's owner. If the binding is attached, a start must follow. */
void hwbp_throttle_reset(struct hwbp_account *account);

/*
 * Any context. Has this CPU used half of what it may before the watch is paused? A source that can
 * choose its load should take no new objects meanwhile. It ends with time, also if nothing traps.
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

/* Parking a watch until an access has retired. */

/* In the handler. Park a watch until the access that is at @regs has had time to retire. */
void hwbp_rearm_defer(struct hwbp_account *account, const struct pt_regs *regs);

/* The same. Has a deferred access come again, as it had not retired? True once for each. */
bool hwbp_rearm_is_repeat(struct hwbp_account *account, const struct pt_regs *regs);

/* Equal for two exceptions between which the interrupted code has made no progress. */
u64 hwbp_signature(const struct pt_regs *regs);

#endif
