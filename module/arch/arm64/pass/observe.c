// SPDX-License-Identifier: GPL-2.0
/*
 * Hits are attributed from the decoded access, and not from the watchpoint that the kernel names:
 * a CPU may report any address of the access, and the kernel then picks the nearest watchpoint.
 *
 * Values come from the registers wherever those tell, since that holds for a device too and
 * whatever other CPUs do. The rest is read from RAM just before and after.
 */
#include "hit/deliver.h"
#include "cpu/debug_regs.h"
#include "cpu/memory.h"
#include "emulate.h"
#include "observe.h"

void hwbp_decoded_init(struct hwbp_decoded *decoded, const struct hwbp_insn *insn,
		       const struct pt_regs *regs)
{
	unsigned int i, block_size = insn->op == HWBP_OP_INVALIDATE ?
				     hwbp_cache_line_size(read_sysreg(ctr_el0)) :
				     hwbp_zero_block_size(read_sysreg(dczid_el0));

	decoded->pc = regs->pc;
	decoded->insn = insn;
	decoded->asked = false;
	decoded->nr_spans = 0;
	if (insn->class == HWBP_INSN_MEMORY)
		decoded->nr_spans = hwbp_insn_spans(insn, regs, block_size, decoded->spans);
	for (i = 0; i < decoded->nr_spans; i++)
		decoded->spans[i].addr = sign_extend64(decoded->spans[i].addr, 55);
}

bool hwbp_decoded_sets_off(const struct hwbp_decoded *decoded, const struct perf_event *event)
{
	const struct hwbp_span selected = hwbp_selected_by(event);

	return hwbp_spans_meet(decoded->spans, decoded->nr_spans, &selected);
}

bool hwbp_decoded_traps(const struct hwbp_decoded *decoded, const struct hwbp_cpu_binding *binding)
{
	unsigned int i;

	if (hwbp_decoded_overlaps(decoded, binding))
		return true;
	if (!binding->live || !binding->shared->masked)
		return false;
	for (i = 0; i < binding->nr_events; i++)
		if (hwbp_decoded_sets_off(decoded, binding->events[i]))
			return true;
	return false;
}

static bool observe_take(struct hwbp_value *value, const struct hwbp_hit_info *info,
			 const u64 *data)
{
	hwbp_value_extract(value, data, info->addr - info->span_addr, info->size);
	return true;
}

static void observe_unchanged(struct hwbp_hit_info *info)
{
	info->has_new = info->has_old;
	info->new = info->old;
}

/* Read the bytes of the located @info, unless they are not RAM or the exception uses them. */
static bool observe_peek(const struct hwbp_hit_info *info, const struct pt_regs *regs,
			 struct hwbp_value *value)
{
	return !hwbp_exception_uses(info->addr, info->size, regs) &&
	       hwbp_arch_peek(info->addr, info->size, value);
}

/* Fill in @info as far as is known beforehand. Returns false if its values never will be. */
static __always_inline bool
observe_describe(struct hwbp_hit_info *info, const struct hwbp_cpu_binding *binding,
		 const struct hwbp_decoded *decoded, const struct hwbp_span *span,
		 const struct pt_regs *regs)
{
	const struct hwbp_insn *insn = decoded->insn;
	bool pushes = insn->rn == HWBP_REG_SP && insn->writeback < 0;
	u64 data[2];

	hwbp_hit_locate(info, binding, decoded->pc, span);
	info->has_old = observe_peek(info, regs, &info->old);
	info->has_new = false;
	/* A push takes its bytes back from the exceptions. After any other access they are junk. */
	if (!info->has_old && !pushes && hwbp_exception_uses(info->addr, info->size, regs))
		return false;
	if (info->access == HWBP_ACCESS_R && insn->class == HWBP_INSN_MEMORY) {
		observe_unchanged(info);
	} else if (insn->op == HWBP_OP_ZERO) {
		info->new = (struct hwbp_value) {};
		info->has_new = true;
	} else if (info->access == HWBP_ACCESS_W && hwbp_insn_data(insn, regs, data)) {
		info->has_new = observe_take(&info->new, info, data);
	}
	return true;
}

/* The first span of @decoded that is a hit on @binding, or NULL. A MOPS copy makes two accesses. */
static __always_inline const struct hwbp_span *observe_ask(struct hwbp_cpu_binding *binding,
							   const struct hwbp_decoded *decoded,
							   const struct pt_regs *regs)
{
	const struct hwbp_span *span, *hit = NULL;

	/* It traps as a store, but what it uncovers is a device's write. */
	if (decoded->insn->op == HWBP_OP_INVALIDATE)
		return NULL;
	for (span = decoded->spans; span < decoded->spans + decoded->nr_spans; span++) {
		if (!(span->access & binding->access) ||
		    !hwbp_span_covers(span, binding->addr, binding->len))
			continue;
		if (!decoded->asked)
			binding->port.is_hit = binding->is_trigger ||
					       hwbp_ask_source(binding, span, regs);
		if (binding->port.is_hit && !hit)
			hit = span;
	}
	return hit;
}

bool hwbp_observe_hit(struct hwbp_hit_info *info, struct hwbp_cpu_binding *binding,
		      const struct hwbp_decoded *decoded, const struct pt_regs *regs)
{
	const struct hwbp_span *span = observe_ask(binding, decoded, regs);

	if (span)
		observe_describe(info, binding, decoded, span, regs);
	return span;
}

void hwbp_observe_defer_one(struct hwbp_cpu_binding *binding, const struct hwbp_decoded *decoded,
			    const struct pt_regs *regs)
{
	struct hwbp_hit_info info = {};
	bool is_hit = !hwbp_rearm_is_repeat(binding->account, regs) &&
		      hwbp_observe_hit(&info, binding, decoded, regs);

	hwbp_deliver_deferred(binding->account, is_hit ? &info : NULL, regs);
}

bool hwbp_observe_defer(const struct hwbp_decoded *decoded, const struct pt_regs *regs, bool all)
{
	struct hwbp_cpu_binding *binding;
	bool any = false;

	hwbp_for_each_binding(binding) {
		if ((all || binding->account->rule->spec->rearm == HWBP_REARM_IRQ_WORK) &&
		    hwbp_decoded_traps(decoded, binding)) {
			hwbp_observe_defer_one(binding, decoded, regs);
			any = true;
		}
	}
	return any;
}

void hwbp_observe_before(struct hwbp_observation *observation, const struct hwbp_decoded *decoded,
			 const struct pt_regs *regs)
{
	const struct hwbp_insn *insn = decoded->insn;
	struct hwbp_cpu_binding *binding;

	observation->insn = *insn;
	if (insn->form == HWBP_FORM_ATOMIC || insn->form == HWBP_FORM_CAS) {
		hwbp_insn_operand(insn, regs, observation->operand);
		if (!hwbp_insn_data(insn, regs, observation->expected))
			memset(observation->expected, 0, sizeof(observation->expected));
	}
	/* A binding has a watchpoint of its own, or is its watch's only one: all have room. */
	observation->end = observation->hits;
	hwbp_for_each_binding(binding) {
		const struct hwbp_span *span;
		struct hwbp_observed *hit;

		span = binding->live ? observe_ask(binding, decoded, regs) : NULL;
		if (!span && !hwbp_decoded_overlaps(decoded, binding))
			continue;
		hit = observation->end++;
		hit->binding = binding;
		hit->info.access = span ? span->access : 0;
		hit->detailed = span && hwbp_wants_info(binding->account);
		if (!hit->detailed)
			continue;
		hwbp_access_begin(binding);
		hit->has_values = observe_describe(&hit->info, binding, decoded, span, regs);
	}
}

/* What the registers tell of an access that has run. */
static void observe_outcome(const struct hwbp_observation *observation,
			    const struct hwbp_sequence *sequence, const struct pt_regs *regs,
			    struct hwbp_sequence_result *outcome)
{
	const struct hwbp_insn *insn = &observation->insn;

	if (sequence) {
		hwbp_sequence_result(sequence, regs, outcome);
		return;
	}
	outcome->stored = true;
	outcome->new_known = false;
	outcome->old_known = insn->access & HWBP_ACCESS_R &&
			     hwbp_insn_data(insn, regs, outcome->old);
	if (!outcome->old_known)
		return;
	if (insn->form == HWBP_FORM_ATOMIC) {
		outcome->new[0] = hwbp_atomic_result(insn, outcome->old[0],
						     observation->operand[0]);
		outcome->new_known = true;
	} else if (insn->form == HWBP_FORM_CAS) {
		outcome->stored = !memcmp(outcome->old, observation->expected, insn->size);
		memcpy(outcome->new, observation->operand, sizeof(outcome->new));
		outcome->new_known = true;
	}
}

static void observe_complete(struct hwbp_hit_info *info, const struct hwbp_sequence_result *outcome,
			     const struct pt_regs *regs)
{
	if (outcome->old_known)
		info->has_old = observe_take(&info->old, info, outcome->old);
	if (info->access == HWBP_ACCESS_R)
		observe_unchanged(info);
	else if (outcome->new_known)
		info->has_new = observe_take(&info->new, info, outcome->new);
	else if (!info->has_new)
		info->has_new = observe_peek(info, regs, &info->new);
}

static void observe_deliver(struct hwbp_observation *observation, enum hwbp_pass pass,
			    const struct hwbp_sequence_result *outcome, const struct pt_regs *regs)
{
	struct hwbp_observed *hit;

	for (hit = observation->hits; hit < observation->end; hit++) {
		struct hwbp_cpu_binding *binding = hit->binding;

		if (!outcome->stored)
			hit->info.access &= HWBP_ACCESS_R;
		if (!(hit->info.access & binding->access)) {
			if (hit->detailed)
				hwbp_access_cancel(binding);
			hwbp_throttle_charge(binding->account);
		} else if (hit->detailed) {
			if (hit->has_values)
				observe_complete(&hit->info, outcome, regs);
			hwbp_access_end(binding, &hit->info);
			hwbp_deliver(binding->account, pass, &hit->info, regs);
		} else {
			hwbp_deliver_count(binding->account, pass);
		}
	}
	hwbp_bindings_refresh();
}

bool hwbp_observe_emulate(struct hwbp_observation *observation, struct hwbp_decoded *decoded,
			  struct pt_regs *regs)
{
	struct hwbp_sequence_result outcome = { .old_known = true, .new_known = true };
	struct hwbp_emulated result;

	hwbp_observe_before(observation, decoded, regs);
	decoded->asked = true;
	if (!hwbp_emulate(decoded->insn, regs, decoded->spans->addr, true, &result)) {
		hwbp_observe_cancel(observation);
		return false;
	}
	outcome.stored = result.access & HWBP_ACCESS_W;
	memcpy(outcome.old, result.old, sizeof(outcome.old));
	memcpy(outcome.new, result.new, sizeof(outcome.new));
	observe_deliver(observation, HWBP_PASS_EMULATED, &outcome, regs);
	return true;
}

bool hwbp_observe_after(struct hwbp_observation *observation, const struct hwbp_sequence *sequence,
			const struct pt_regs *regs)
{
	struct hwbp_sequence_result outcome;

	observe_outcome(observation, sequence, regs, &outcome);
	observe_deliver(observation, HWBP_PASS_STEPPED, &outcome, regs);
	return outcome.stored;
}

void hwbp_observe_cancel(const struct hwbp_observation *observation)
{
	const struct hwbp_observed *hit;

	for (hit = observation->hits; hit < observation->end; hit++)
		if (hit->detailed)
			hwbp_access_cancel(hit->binding);
}
