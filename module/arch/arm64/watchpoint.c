// SPDX-License-Identifier: GPL-2.0
/*
 * The general path of a watchpoint exception: any instruction, any number of watches, and other
 * users. A watchpoint fires before the access, and again for ever unless something gets the CPU
 * past it. We emulate if that is safe, else step, else defer.
 */
#include <asm/esr.h>

#include "hit/deliver.h"
#include "attribute.h"
#include "memory.h"
#include "neighbours.h"
#include "trap.h"

static unsigned long watchpoint_own_slots(void)
{
	return raw_cpu_read(hwbp_installed->ours[HWBP_SLOT_DATA]);
}

static bool watchpoint_all_may_emulate(const struct hwbp_intent *intent)
{
	const struct hwbp_cpu_binding *binding;

	hwbp_for_each_binding(binding)
		if (!binding->port.may_emulate && hwbp_intent_traps(intent, binding))
			return false;
	return true;
}

/*
 * Emulate the access, if all its slots are ours. Another user's handler must see the instruction
 * still to run, and the kernel will step it for that user.
 */
static bool watchpoint_emulate(struct hwbp_step *step, struct hwbp_intent *intent,
			       unsigned long slots, struct pt_regs *regs)
{
	const struct hwbp_span *span = intent->spans;

	/* A tagged pointer is stepped, once its tag is checked. */
	if (step->active || intent->asked || !intent->insn->emulable ||
	    slots & ~watchpoint_own_slots() || !watchpoint_all_may_emulate(intent) ||
	    hwbp_insn_address(intent->insn, regs) != span->addr ||
	    hwbp_exception_may_use(span->addr, regs) ||
	    hwbp_memory_at(span->addr, span->access) != HWBP_MEMORY_RAM)
		return false;
	return hwbp_observe_emulate(&step->observation, intent, regs);
}

/* Those that the kernel takes for an exact match. */
static unsigned long watchpoints_at(unsigned long trigger)
{
	unsigned long granule = round_down(trigger, HWBP_WATCH_GRANULE), slots = 0;
	unsigned int slot;

	hwbp_for_each_slot(slot, hwbp_slots_within(HWBP_SLOT_DATA, granule, granule))
		if (hwbp_read_ctrl(HWBP_SLOT_DATA, slot) & HWBP_CTRL_BYTE(trigger - granule))
			slots |= BIT(slot);
	return slots;
}

/*
 * Of several @slots, those that this exception serves: ours, the neighbours', and whichever holds
 * the reported address. Another user's on other bytes must get an exception of its own.
 */
static unsigned long watchpoint_served(unsigned long slots, unsigned long trigger)
{
	unsigned long others = slots & ~(watchpoint_own_slots() | hwbp_neighbours_served());

	return others ? slots & ~(others & ~watchpoints_at(trigger)) : slots;
}

/*
 * The decoder cannot explain the exception. If it does not know the instruction, that is a hit on
 * the watch that the CPU points to. Without a mask, that is the one which the kernel has chosen.
 * If it has chosen a proxy, the hit is perf's once no watch of ours is left to be the cause.
 */
static noinline void watchpoint_pass_unknown(struct perf_event *event,
					     const struct hwbp_intent *intent, struct pt_regs *regs)
{
	const unsigned long trigger = hwbp_arch_untag(counter_arch_bp(event)->trigger);
	const unsigned long guarded = raw_cpu_read(hwbp_installed->guarded[HWBP_SLOT_DATA]);
	bool for_perf = hwbp_slots_of(event) & guarded;
	const struct hwbp_cpu_binding *chosen = for_perf ? NULL : hwbp_binding_of(event);
	const bool chosen_is_live = chosen && chosen->live;
	struct hwbp_cpu_binding *binding;
	unsigned long slots;

	hwbp_for_each_binding(binding) {
		struct hwbp_intent guess = *intent;
		struct hwbp_span span = { binding->addr, binding->len, binding->access };
		bool is_hit = !intent->nr_spans;

		if (!binding->live || binding->access == HWBP_ACCESS_X ||
		    (binding != chosen && chosen_is_live && !binding->shared->masked))
			continue;
		if (binding->shared->masked) {
			is_hit &= trigger - span.addr < span.size;
			span.addr = is_hit ? trigger : span.addr;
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
	slots = hwbp_neighbours_trapping(hwbp_slots_of(event) | (guarded & watchpoints_at(trigger)),
					 read_sysreg(esr_el1) & ESR_ELx_WNR ? HWBP_ACCESS_W :
									      HWBP_ACCESS_R);
	/* An atomic that is reported as a write must not trap for ever. */
	if (!slots && !intent->nr_spans)
		slots = hwbp_slots_of(event);
	hwbp_neighbours_yield(HWBP_SLOT_DATA, slots, regs);
}

/* Returns whether any binding traps. Unless a hit pays for the exception, those beside it do. */
static bool watchpoint_count_beside(const struct hwbp_intent *intent)
{
	struct hwbp_cpu_binding *binding;
	bool touched = false, beside = false;

	hwbp_for_each_binding(binding)
		touched |= !!hwbp_intent_touches(intent, binding);

	hwbp_for_each_binding(binding) {
		if (!binding->shared->masked || hwbp_intent_touches(intent, binding) ||
		    !hwbp_intent_traps(intent, binding))
			continue;
		beside = true;
		binding->beside++;
		if (!touched)
			hwbp_throttle_charge(binding->account);
	}
	return touched || beside;
}

/* What the exception told the kernel, which takes an atomic for a write. */
static enum hwbp_access watchpoint_reported_access(const struct hwbp_intent *intent,
						   unsigned long trigger)
{
	unsigned int i;

	for (i = 0; i < intent->nr_spans; i++)
		if (trigger - intent->spans[i].addr < intent->spans[i].size)
			return intent->spans[i].access;
	return HWBP_ACCESS_W;
}

/* Several watches, or another user, may be involved. */
static void watchpoint_pass_any(struct hwbp_trap *trap, struct perf_event *event,
				struct hwbp_intent *intent, struct pt_regs *regs)
{
	unsigned long trigger = hwbp_arch_untag(counter_arch_bp(event)->trigger);
	enum hwbp_access reported = watchpoint_reported_access(intent, trigger);
	struct hwbp_step *step = &trap->step;
	unsigned long slots = hwbp_intent_slots(intent), told;

	if (watchpoint_emulate(step, intent, slots, regs))
		goto passed;

	if (hwbp_observe_defer(intent, regs, false))
		slots = hwbp_intent_slots(intent);
	/* With the last mask gone, the kernel serves the others itself, at the next exception. */
	if (!(slots & (watchpoint_own_slots() | hwbp_neighbours_served())))
		goto passed;

	if (!hwbp_step_begin(step, intent, regs)) {
		hwbp_observe_defer(intent, regs, true);
		hwbp_neighbours_yield(HWBP_SLOT_DATA, hwbp_neighbours_touched(intent), regs);
		goto passed;
	}
	told = hwbp_neighbours_touched(intent);
	step->writers = 0;
	/* With a trap at the store itself, it is known to be reached. */
	if (step->kind == HWBP_STEP_SEQUENCE && step->sequence.may_skip_store &&
	    !(intent->insn->access & HWBP_ACCESS_W))
		step->writers = told & ~hwbp_neighbours_trapping(told, HWBP_ACCESS_R);
	hwbp_neighbours_tell(HWBP_SLOT_DATA, told & ~step->writers, regs);
	hwbp_step_observe(step, intent, regs);
	hwbp_step_mute(step, HWBP_SLOT_DATA,
		       step->kind == HWBP_STEP_SINGLE ? watchpoint_served(slots, trigger) : slots);
passed:
	hwbp_trap_expect_echoes(trap, event, reported, regs);
}

void hwbp_watchpoint_pass(struct hwbp_trap *trap, struct perf_event *event, struct pt_regs *regs,
			  bool asked)
{
	struct hwbp_intent intent;
	struct hwbp_step *step = &trap->step;
	bool moved;

	if (hwbp_trap_is_echo(trap, event, regs))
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

	hwbp_trap_intent(trap, regs, &intent);
	intent.asked = asked;
	if (watchpoint_count_beside(&intent) || hwbp_neighbours_touched(&intent))
		watchpoint_pass_any(trap, event, &intent, regs);
	else if (!moved)
		watchpoint_pass_unknown(event, &intent, regs);
}
