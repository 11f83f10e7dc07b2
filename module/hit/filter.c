// SPDX-License-Identifier: GPL-2.0
/* The filters that are too long to inline. */
#include "filter.h"

bool hwbp_filter_ignore(const struct hwbp_rule *rule, unsigned long pc)
{
	return !hwbp_functions_contain(rcu_dereference_sched(rule->ignored), pc);
}

/* A hit whose value is unknown is kept: it may be the one that the user is waiting for. */
static bool filter_condition(const struct hwbp_account *account, const struct hwbp_touch *touch)
{
	const struct hwbp_condition *condition = &account->rule->condition;
	bool is_cut = min(account->binding->len, touch->span_size) > HWBP_VALUE_MAX;

	if (condition->test == HWBP_TEST_CHANGED)
		return touch->access != HWBP_ACCESS_R &&
		       (!touch->has_old || !touch->has_new || is_cut ||
			memcmp(&touch->old, &touch->new, sizeof(touch->old)));

	if (!(condition->on_old ? touch->has_old : touch->has_new) || touch->size > sizeof(u64))
		return true;
	return hwbp_filter_words(condition, touch->old.word[0], touch->new.word[0], touch->size);
}

bool hwbp_filter_touch(const struct hwbp_account *account, const struct hwbp_touch *touch)
{
	return hwbp_filter_accessor(account, touch->pc) &&
	       (!(account->filters & HWBP_FILTER_IF) || filter_condition(account, touch));
}

bool hwbp_filter_source(struct hwbp_cpu_binding *binding, unsigned long pc,
			const struct pt_regs *regs)
{
	const struct hwbp_binding *shared = binding->shared;

	if (!binding->is_trigger)
		return shared->calls->is_hit(shared->source, shared, pc, regs);
	hwbp_binding_trigger(binding);
	return false;
}
