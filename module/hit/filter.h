/* SPDX-License-Identifier: GPL-2.0 */
/* The options that filter hits. In the handler; true means keep the hit. */
#ifndef HWBP_FILTER_H
#define HWBP_FILTER_H

#include <linux/bitops.h>

#include "account.h"

enum hwbp_filters {
	HWBP_FILTER_PID = 1,
	HWBP_FILTER_COMM = 2,
	HWBP_FILTER_IGNORE = 4,
	HWBP_FILTER_IF = 8,
	HWBP_FILTER_SOURCE = 16,	/* the source has the first word */
	HWBP_FILTER_CALLERS = 32,
};

static inline u8 hwbp_filter_wanted(const struct hwbp_spec *spec)
{
	return (spec->has_pid ? HWBP_FILTER_PID : 0) | (spec->has_comm ? HWBP_FILTER_COMM : 0) |
	       (spec->ignore[0] ? HWBP_FILTER_IGNORE : 0) |
	       (hwbp_spec_filters_callers(spec) ? HWBP_FILTER_CALLERS : 0) |
	       (spec->condition.test != HWBP_TEST_NONE ? HWBP_FILTER_IF : 0);
}

/* Names mostly differ early, where a call of strncmp() would cost more than the comparison. */
static __always_inline bool hwbp_filter_comm(const struct hwbp_rule *rule)
{
	const char *comm = current->comm;
	unsigned int i;

	for (i = 0; i < TASK_COMM_LEN - 1 && comm[i] == rule->comm[i]; i++)
		if (!comm[i])
			return true;
	return i == TASK_COMM_LEN - 1;
}

bool hwbp_filter_ignore(const struct hwbp_rule *rule, unsigned long pc);

/* pid and comm. */
static __always_inline bool hwbp_filter_task(const struct hwbp_account *account)
{
	const struct hwbp_rule *rule = account->rule;

	if (account->filters & HWBP_FILTER_PID && current->pid != rule->pid &&
	    current->tgid != rule->pid)
		return false;
	return !(account->filters & HWBP_FILTER_COMM) || hwbp_filter_comm(rule);
}

static __always_inline bool hwbp_filter_code(const struct hwbp_account *account, unsigned long pc)
{
	return !(account->filters & HWBP_FILTER_IGNORE) || hwbp_filter_ignore(account->rule, pc);
}

/* `if`, for known values of @size bytes, at most 8. */
static __always_inline bool hwbp_filter_words(const struct hwbp_condition *condition, u64 old,
					      u64 new, unsigned int size)
{
	u64 value = condition->on_old ? old : new;
	u64 number = condition->number;

	if (condition->test == HWBP_TEST_CHANGED)
		return old != new;

	/* With both sign bits flipped, an unsigned comparison is the signed one. */
	if (condition->is_signed) {
		value = sign_extend64(value, size * 8 - 1);
		if (condition->test != HWBP_TEST_AND) {
			value ^= BIT_ULL(63);
			number ^= BIT_ULL(63);
		}
	}

	switch (condition->test) {
	case HWBP_TEST_EQ:
		return value == number;
	case HWBP_TEST_NE:
		return value != number;
	case HWBP_TEST_LT:
		return value < number;
	case HWBP_TEST_GT:
		return value > number;
	default:
		return value & number;
	}
}

/* False if the access is no hit at all: a trigger's, or one that the source disowns. */
bool hwbp_filter_source(struct hwbp_cpu_binding *binding, const struct hwbp_touch *touch,
			const struct pt_regs *regs);

bool hwbp_filter_stack(struct hwbp_account *account, unsigned long pc, const struct pt_regs *regs);

/* caller and ignore_caller. They cost the most, and so come last. */
static __always_inline bool hwbp_filter_callers(struct hwbp_account *account, unsigned long pc,
						const struct pt_regs *regs)
{
	return !(account->filters & HWBP_FILTER_CALLERS) || hwbp_filter_stack(account, pc, regs);
}

/* All the options. */
bool hwbp_filter_touch(struct hwbp_account *account, const struct hwbp_touch *touch,
		       const struct pt_regs *regs);

#endif
