/* SPDX-License-Identifier: GPL-2.0 */
/* Gaps: a watch is never off on a CPU without that being counted. */
#ifndef HWBP_HIT_GAP_H
#define HWBP_HIT_GAP_H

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

/*
 * In the handler, which may start no timer. Have this CPU call @resume for the gaps that are
 * HWBP_OFF_DEFERRED or HWBP_OFF_THROTTLED, with exceptions off: first by irq_work, and then by a
 * timer for as long as it returns how many ns to wait.
 */
void hwbp_gap_end_later(enum hwbp_off why, u64 (*resume)(bool by_timer));

/* Before a CPU's first watch comes, and after its last has gone. */
void hwbp_gaps_cpu_up(unsigned int cpu);
void hwbp_gaps_cpu_down(unsigned int cpu);

#endif
