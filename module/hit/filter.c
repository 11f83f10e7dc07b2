// SPDX-License-Identifier: GPL-2.0
/* The options that filter hits, cheapest first. */
#include "deliver.h"

#define FILTER_DEPTH	128
/* Too large for a stack that may be nearly full. */
static DEFINE_PER_CPU(unsigned long [FILTER_DEPTH], filter_frames);

/* `if`, for a known value of @size bytes, at most 8. */
static __always_inline bool filter_words(const struct hwbp_condition *condition, u64 value,
					 unsigned int size)
{
	u64 number = condition->number;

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

/*
 * An interrupt's stack ends where it began. Were the interrupted code a caller, a good writer that
 * is ignored would hide a bad one. Only a stack that was followed to its end shows that a function
 * is not in it, so any other is kept.
 */
static noinline bool filter_stack(struct hwbp_account *account, unsigned long pc,
				  const struct pt_regs *regs)
{
	const struct hwbp_rule *rule = account->rule;
	const struct hwbp_function_filters *functions = rcu_dereference_sched(rule->functions);
	const bool in_interrupt = hwbp_hit_context() != HWBP_CTX_TASK;
	unsigned long *frames = this_cpu_ptr(filter_frames);
	bool wanted, past_entry = false;
	unsigned int depth, i;

	hwbp_throttle_note(account);
	depth = hwbp_unwind(regs, pc, frames, FILTER_DEPTH);
	/* The unwinder passes over the first caller where it cannot tell if there is a frame. */
	wanted = !rule->spec->caller[0] ||
		 hwbp_text_set_has(&functions->caller, hwbp_arch_link(regs) - 1);
	/* A call can be its function's last instruction, so look at the call and not past it. */
	for (i = 0; ; pc = frames[i++] - 1) {
		if (!past_entry && hwbp_text_set_has(&functions->ignore_caller, pc))
			return false;
		wanted = wanted || hwbp_text_set_has(&functions->caller, pc);
		past_entry = past_entry || hwbp_arch_is_entry(pc);
		if (in_interrupt && (past_entry || hwbp_text_set_has(&functions->roots, pc)))
			return wanted;
		if (i == depth)
			return wanted || !hwbp_text_set_has(&functions->roots, pc);
	}
}

/* Nothing tells an argument's type. An int has an upper half of 0, a pointer may have a tag. */
static bool filter_argument(const struct hwbp_condition *condition, unsigned long value)
{
	if ((condition->test == HWBP_TEST_EQ || condition->test == HWBP_TEST_NE) &&
	    hwbp_arch_untag(value) == hwbp_arch_untag(condition->number) && upper_32_bits(value))
		return condition->test == HWBP_TEST_EQ;
	return filter_words(condition, value, upper_32_bits(value) ? sizeof(u64) : sizeof(u32));
}

/* A hit whose value is unknown is kept: it may be the one that the user is waiting for. */
static bool filter_condition(const struct hwbp_account *account, const struct hwbp_hit_info *info)
{
	const struct hwbp_condition *condition = &account->rule->spec->condition;
	bool changed = min(account->binding->len, info->span_size) > HWBP_VALUE_MAX;
	unsigned int i;

	if (condition->argument)
		return filter_argument(condition, info->args[condition->argument - 1]);
	if (condition->test == HWBP_TEST_CHANGED) {
		for (i = 0; i < HWBP_VALUE_WORDS; i++)
			changed |= info->old.word[i] != info->new.word[i];
		changed |= !info->has_old || !info->has_new;
		return changed && info->access != HWBP_ACCESS_R;
	}
	if (!(condition->on_old ? info->has_old : info->has_new) || info->size > sizeof(u64))
		return true;
	return filter_words(condition, (condition->on_old ? &info->old : &info->new)->word[0],
			    info->size);
}

static noinline bool filter_lock_and_stack(struct hwbp_account *account,
					   const struct hwbp_hit_info *info,
					   const struct pt_regs *regs)
{
	return !hwbp_lock_is_held(account, info) &&
	       (!(account->filters & HWBP_FILTER_CALLERS) || filter_stack(account, info->pc, regs));
}

bool hwbp_filter_hit(struct hwbp_account *account, const struct hwbp_hit_info *info,
		     const struct pt_regs *regs)
{
	const unsigned int filters = account->filters;

	if (filters & HWBP_FILTER_IGNORE &&
	    hwbp_text_set_has(&rcu_dereference_sched(account->rule->functions)->ignore, info->pc))
		return false;
	if (filters & HWBP_FILTER_IF && !filter_condition(account, info))
		return false;
	if (HWBP_FOLLOWS_OBJECTS && filters & HWBP_FILTER_LOCK)
		return filter_lock_and_stack(account, info, regs);
	return !(filters & HWBP_FILTER_CALLERS) || filter_stack(account, info->pc, regs);
}
