/* SPDX-License-Identifier: GPL-2.0 */
/* The options that filter hits. In the handler; true means keep the hit. */
#ifndef HWBP_FILTER_H
#define HWBP_FILTER_H

#include "account.h"

enum hwbp_filters {
	HWBP_FILTER_PID = 1,
	HWBP_FILTER_COMM = 2,
	HWBP_FILTER_IGNORE = 4,
	HWBP_FILTER_IF = 8,
	HWBP_FILTER_SOURCE = 16,	/* see hwbp_deliver_by_source() */
	HWBP_FILTER_CALLERS = 32,
	HWBP_FILTER_LOCK = 64,
};

static inline u8 hwbp_filter_wanted(const struct hwbp_spec *spec)
{
	return (spec->has_pid ? HWBP_FILTER_PID : 0) | (spec->has_comm ? HWBP_FILTER_COMM : 0) |
	       (spec->ignore[0] ? HWBP_FILTER_IGNORE : 0) | (spec->lock.kind ? HWBP_FILTER_LOCK : 0) |
	       (hwbp_spec_filters_callers(spec) ? HWBP_FILTER_CALLERS : 0) |
	       (spec->condition.test != HWBP_TEST_NONE ? HWBP_FILTER_IF : 0);
}

/* Names mostly differ early, where a call of strncmp() would cost more than the comparison. */
static __always_inline bool hwbp_filter_comm(const struct hwbp_spec *spec)
{
	const char *comm = current->comm;
	unsigned int i;

	for (i = 0; i < TASK_COMM_LEN - 1 && comm[i] == spec->comm[i]; i++)
		if (!comm[i])
			return true;
	return i == TASK_COMM_LEN - 1;
}

/* pid and comm. They come first, and cost less than a call. */
static __always_inline bool hwbp_filter_task(const struct hwbp_account *account)
{
	const struct hwbp_spec *spec = account->rule->spec;

	if (account->filters & HWBP_FILTER_PID && current->pid != spec->pid &&
	    current->tgid != spec->pid)
		return false;
	return !(account->filters & HWBP_FILTER_COMM) || hwbp_filter_comm(spec);
}

/* The rest. @regs is as for hwbp_deliver(). */
bool hwbp_filter_hit(struct hwbp_account *account, const struct hwbp_hit_info *info,
		     const struct pt_regs *regs);

/* lock.c, for `unlocked`. The last is for a hit of the trigger on the lock. */
extern const struct hwbp_binding_calls hwbp_lock_calls;
bool hwbp_lock_needs_trigger(const struct hwbp_lock_name *lock);
bool hwbp_lock_is_held(struct hwbp_account *account, const struct hwbp_hit_info *info);
void hwbp_lock_note_store(struct hwbp_account *account, const struct hwbp_hit_info *info);

#endif
