/* SPDX-License-Identifier: GPL-2.0 */
/* Parking a watch until an access has retired. */
#ifndef HWBP_HIT_DEFERRED_REARM_H
#define HWBP_HIT_DEFERRED_REARM_H

#include "account.h"

/**
 * hwbp_rearm_defer() - park a watch, and re-arm it once the access has had time to retire
 * @account: the watch's, on this CPU
 * @regs: from just before the access
 *
 * Context: The handler.
 */
void hwbp_rearm_defer(struct hwbp_account *account, const struct pt_regs *regs);

/**
 * hwbp_rearm_is_repeat() - is this a deferred access, come again because it had not retired?
 * @account: the watch's, on this CPU
 * @regs: from just before the access
 *
 * Context: The handler.
 * Return: true only once for each deferral.
 */
bool hwbp_rearm_is_repeat(struct hwbp_account *account, const struct pt_regs *regs);

/* Equal for two exceptions between which the interrupted code has made no progress. */
u64 hwbp_signature(const struct pt_regs *regs);

#endif
