// SPDX-License-Identifier: GPL-2.0
/*
 * The general path of a watchpoint exception: any instruction, any number of watches, and other
 * users. A watchpoint fires before the access, and again for ever unless something gets the CPU
 * past it. We emulate if that is safe, else step, else defer.
 */
#include <asm/esr.h>
#include "hit/deliver.h"
#include "cpu/memory.h"
#include "pass/emulate.h"
#include "trap.h"

/* What the bindings that an access traps on ask for. */
struct watchpoint_survey {
	bool any;		/* there is one; the access may be on the rest of its mask */
	bool must_step;		/* one does not allow emulation */
	bool defers;		/* one has rearm=irq_work */
};

/* The watchpoints, anyone's, on the doublewords or masks that the access reaches. */
static __always_inline unsigned long watchpoint_slots(const struct hwbp_trap *trap,
						      const struct hwbp_decoded *decoded)
{
	unsigned long slots = 0;
	unsigned int i;

	for (i = 0; i < decoded->nr_spans; i++) {
		const struct hwbp_span *span = &decoded->spans[i];

		if (span->size)
			slots |= hwbp_watchpoints_near(&trap->installed, span->addr, span->size);
	}
	return slots;
}

/* The watchpoints whose exceptions are left to us: our own, the hidden and the guarded. */
static unsigned long watchpoints_handled(const struct hwbp_trap *trap)
{
	return trap->installed.ours[HWBP_SLOT_DATA] | hwbp_others_served(&trap->installed);
}

/*
 * Emulate the access, if all its slots are ours. Another user's handler must see the instruction
 * still to run, and the kernel will step it for that user.
 */
static bool watchpoint_emulate(struct hwbp_trap *trap, struct hwbp_decoded *decoded,
			       unsigned long slots, struct pt_regs *regs)
{
	const struct hwbp_span *span = decoded->spans;

	/* A tagged pointer is stepped, once its tag is checked. */
	if (trap->step.active || decoded->asked || slots & ~trap->installed.ours[HWBP_SLOT_DATA] ||
	    decoded->nr_spans != 1 || hwbp_insn_address(decoded->insn, regs) != span->addr)
		return false;
	if (!(span->addr & BIT(55)))
		return hwbp_user_emulate(&trap->step.observation, decoded, regs);
	if (!decoded->insn->emulable || hwbp_exception_may_use(span->addr, regs) ||
	    hwbp_memory_at(span->addr, span->access) != HWBP_MEMORY_RAM)
		return false;
	return hwbp_observe_emulate(&trap->step.observation, decoded, regs);
}

/* The watchpoints that the kernel takes for an exact match of the reported address. */
static unsigned long watchpoints_at(unsigned long fault)
{
	unsigned long granule = round_down(fault, HWBP_WATCH_GRANULE), slots = 0;
	unsigned int slot;

	hwbp_for_each_slot(slot, hwbp_slots_within(HWBP_SLOT_DATA, granule, granule))
		if (hwbp_read_ctrl(HWBP_SLOT_DATA, slot) & HWBP_CTRL_BYTE(fault - granule))
			slots |= BIT(slot);
	return slots;
}

/*
 * The decoder cannot explain the exception. If it does not know the instruction, that is a hit on
 * the watch that the CPU points to. Without a mask, that is the one which the kernel has chosen.
 * If it has chosen a proxy, the hit is perf's once no watch of ours is left to be the cause.
 */
static noinline void watchpoint_pass_unknown(struct perf_event *event,
					     const struct hwbp_decoded *decoded,
					     struct pt_regs *regs)
{
	const unsigned long fault = hwbp_arch_untag(counter_arch_bp(event)->trigger);
	const unsigned long guarded = raw_cpu_read(hwbp_installed->guarded[HWBP_SLOT_DATA]);
	bool for_perf = hwbp_slots_of(event) & guarded;
	const struct hwbp_cpu_binding *chosen = for_perf ? NULL : hwbp_binding_of(event);
	const bool chosen_is_live = chosen && chosen->live;
	struct hwbp_cpu_binding *binding;
	unsigned long slots;

	hwbp_for_each_binding(binding) {
		struct hwbp_decoded guess = *decoded;
		struct hwbp_span span = { binding->addr, binding->len, binding->access };
		bool is_hit = !decoded->nr_spans;

		if (!binding->live || binding->access == HWBP_ACCESS_X ||
		    (binding != chosen && chosen_is_live && !binding->shared->masked))
			continue;
		if (binding->shared->masked) {
			is_hit &= fault - span.addr < span.size;
			span.addr = is_hit ? fault : span.addr;
			span.size = 1;
		} else {
			is_hit &= binding == chosen;
		}
		guess.spans[0] = span;
		guess.nr_spans = is_hit;
		hwbp_observe_defer_one(binding, &guess, regs);
		for_perf = false;
	}
	if (!for_perf)
		return;
	/* A proxy is called for more than its register traps: see hwbp_trapped_access(). */
	slots = hwbp_others_trapping(hwbp_slots_of(event) | (guarded & watchpoints_at(fault)),
				     read_sysreg(esr_el1) & ESR_ELx_WNR ? HWBP_ACCESS_W :
									      HWBP_ACCESS_R);
	/* An atomic that is reported as a write must not trap for ever. */
	if (!slots && !decoded->nr_spans)
		slots = hwbp_slots_of(event);
	hwbp_others_yield(HWBP_SLOT_DATA, slots, regs);
}

static void watchpoint_note(struct watchpoint_survey *survey,
			    const struct hwbp_cpu_binding *binding)
{
	survey->any = true;
	survey->must_step |= !binding->port.may_emulate;
	survey->defers |= binding->account->rule->spec->rearm == HWBP_REARM_IRQ_WORK;
}

/* This also counts the traps on a mask that miss its bytes. */
static __always_inline struct watchpoint_survey
watchpoint_survey(const struct hwbp_decoded *decoded)
{
	struct watchpoint_survey survey = {};
	struct hwbp_cpu_binding *binding;
	bool any_hit, any_mask = false;

	hwbp_for_each_binding(binding) {
		if (hwbp_decoded_overlaps(decoded, binding))
			watchpoint_note(&survey, binding);
		else
			any_mask |= binding->shared->masked;
	}
	if (!any_mask)
		return survey;
	any_hit = survey.any;
	hwbp_for_each_binding(binding) {
		if (!binding->shared->masked || hwbp_decoded_overlaps(decoded, binding) ||
		    !hwbp_decoded_traps(decoded, binding))
			continue;
		watchpoint_note(&survey, binding);
		binding->beside++;
		/* Unless a hit pays for the exception. */
		if (!any_hit)
			hwbp_throttle_charge(binding->account);
	}
	return survey;
}

/* What the exception tells the kernel, which takes an atomic for a write. */
static enum hwbp_access watchpoint_reported_access(const struct hwbp_decoded *decoded,
						   unsigned long fault)
{
	unsigned int i;

	for (i = 0; i < decoded->nr_spans; i++)
		if (fault - decoded->spans[i].addr < decoded->spans[i].size)
			return decoded->spans[i].access;
	return HWBP_ACCESS_W;
}

/* Hand other users their hits, now or at the end of the @step that has just begun. */
static void watchpoint_report_others(struct hwbp_step *step, const struct hwbp_decoded *decoded,
				     struct pt_regs *regs)
{
	const unsigned long others = hwbp_others_hit(decoded);

	/* With a trap at the store itself, it is known to be reached. */
	if (step->kind == HWBP_STEP_SEQUENCE && step->sequence.may_skip_store &&
	    !(decoded->insn->access & HWBP_ACCESS_W))
		step->writers = others & ~hwbp_others_trapping(others, HWBP_ACCESS_R);
	hwbp_others_report(HWBP_SLOT_DATA, others & ~step->writers, regs);
}

/* Several watches, or another user, may be involved. */
static void watchpoint_pass_any(struct hwbp_trap *trap, struct perf_event *event,
				struct hwbp_decoded *decoded,
				const struct watchpoint_survey *survey, struct pt_regs *regs)
{
	unsigned long fault = hwbp_arch_untag(counter_arch_bp(event)->trigger);
	enum hwbp_access reported = watchpoint_reported_access(decoded, fault);
	struct hwbp_step *step = &trap->step;
	unsigned long slots = watchpoint_slots(trap, decoded), unhandled;

	if (!survey->must_step && watchpoint_emulate(trap, decoded, slots, regs))
		goto passed;
	if (survey->defers && hwbp_observe_defer(decoded, regs, false))
		slots = watchpoint_slots(trap, decoded);
	/* With the last mask gone, the kernel serves the others itself, at the next exception. */
	if (!(slots & watchpoints_handled(trap)))
		goto passed;
	if (!hwbp_step_begin(step, decoded, regs)) {
		hwbp_observe_defer(decoded, regs, true);
		hwbp_others_yield(HWBP_SLOT_DATA, hwbp_others_hit(decoded), regs);
		goto passed;
	}
	step->writers = 0;
	if (hwbp_others_served(&trap->installed))
		watchpoint_report_others(step, decoded, regs);
	hwbp_step_observe(step, decoded, regs);
	/* Another user's slot that is not on the reported address needs an exception of its own. */
	unhandled = slots & ~watchpoints_handled(trap);
	if (unhandled && step->kind == HWBP_STEP_SINGLE)
		slots &= ~unhandled | watchpoints_at(fault);
	hwbp_step_mute(step, HWBP_SLOT_DATA, slots);
passed:
	hwbp_trap_expect_calls(trap, event, reported, regs);
}

/*
 * Invalidating a cache line is no hit. A core may trap it for any watchpoint in the same 2 KiB, so
 * it is emulated whichever watches seem to be near. That needs all other users to be ours to serve.
 */
static bool watchpoint_pass_invalidate(struct hwbp_trap *trap, struct perf_event *event,
				       const struct hwbp_decoded *decoded, struct pt_regs *regs)
{
	struct hwbp_cpu_binding *binding;

	if (decoded->insn->op != HWBP_OP_INVALIDATE || trap->step.active ||
	    trap->installed.foreign[HWBP_SLOT_DATA] & ~trap->installed.hidden ||
	    hwbp_memory_at(decoded->spans->addr, HWBP_ACCESS_W) == HWBP_MEMORY_NONE)
		return false;
	hwbp_others_report(HWBP_SLOT_DATA, hwbp_others_hit(decoded), regs);
	if (!hwbp_emulate_invalidate(decoded->insn, regs))
		return false;
	hwbp_for_each_binding(binding)
		if (hwbp_decoded_traps(decoded, binding))
			hwbp_throttle_charge(binding->account);
	hwbp_trap_expect_calls(trap, event, HWBP_ACCESS_W, regs);
	return true;
}

void hwbp_watchpoint_pass(struct hwbp_trap *trap, struct perf_event *event, struct pt_regs *regs,
			  bool asked)
{
	struct watchpoint_survey survey;
	struct hwbp_decoded decoded;
	struct hwbp_step *step = &trap->step;
	bool moved;

	if (hwbp_trap_is_extra_call(trap, event, regs))
		return;
	if (unlikely(regs->pc == (unsigned long)hwbp_mask_probe)) {
		regs->regs[0] = true;
		regs->pc += 2 * HWBP_INSN_SIZE;
		return;
	}
	hwbp_trap_check_step(trap, regs);
	if (unlikely(step->active && step->kind == HWBP_STEP_KERNEL && regs->pc == step->start))
		return;
	moved = !asked && !step->active && hwbp_bindings_follow();
	if (unlikely(step->active && step->observing &&
		     regs->pc - step->start < step->end - step->start)) {
		hwbp_step_clear_way(step);
		return;
	}
	hwbp_decoded_init(&decoded, hwbp_trap_decode(trap, regs->pc), regs);
	decoded.asked = asked;
	if (watchpoint_pass_invalidate(trap, event, &decoded, regs))
		return;
	survey = watchpoint_survey(&decoded);
	if (survey.any || hwbp_others_hit(&decoded))
		watchpoint_pass_any(trap, event, &decoded, &survey, regs);
	else if (!moved)
		watchpoint_pass_unknown(event, &decoded, regs);
}
