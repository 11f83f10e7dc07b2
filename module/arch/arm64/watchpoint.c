// SPDX-License-Identifier: GPL-2.0
/*
 * Any exception of a data watch. A watchpoint fires before the access, and again for ever unless
 * something gets the CPU past it. We emulate if that is safe, else step, else defer.
 */
#include <asm/esr.h>

#include "hit/deliver.h"
#include "attribute.h"
#include "emulate.h"
#include "memory.h"
#include "neighbours.h"
#include "trap.h"

static __always_inline bool watchpoint_emulate(const struct hwbp_insn *insn,
					       const struct hwbp_span *span, struct pt_regs *regs,
					       bool want_old, struct hwbp_emulated *result)
{
	return hwbp_memory_at(span->addr, span->access) == HWBP_MEMORY_RAM &&
	       hwbp_emulate(insn, regs, span->addr, want_old, result);
}

static __always_inline void watchpoint_describe(struct hwbp_touch *touch,
						const struct hwbp_cpu_binding *binding,
						unsigned long pc, const struct hwbp_span *span,
						const struct hwbp_emulated *result)
{
	hwbp_touch_locate(touch, binding, pc, span);
	touch->access = result->access;
	touch->has_old = true;
	touch->has_new = true;
	hwbp_value_extract(&touch->old, result->old, touch->addr - span->addr, touch->size);
	hwbp_value_extract(&touch->new, result->new, touch->addr - span->addr, touch->size);
}

void hwbp_watchpoint_deliver(struct hwbp_cpu_binding *binding, unsigned long pc,
			     const struct hwbp_span *span, const struct hwbp_emulated *result,
			     const struct pt_regs *regs)
{
	struct hwbp_touch touch;

	if (unlikely(!(result->access & binding->access))) {
		hwbp_access_cancel(binding);
		hwbp_throttle_charge(binding->account);
		return;
	}
	watchpoint_describe(&touch, binding, pc, span, result);
	hwbp_access_end(binding, &touch);
	hwbp_deliver(binding->account, HWBP_PASS_EMULATED, &touch, regs);
}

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
 * Emulate an access that lies under several slots. One of them may be another user's, whose
 * handler must see the instruction still to run, and for whom the kernel will step it.
 */
static bool watchpoint_emulate_shared(const struct hwbp_intent *intent, unsigned long slots,
				      struct pt_regs *regs)
{
	struct hwbp_span tagged[HWBP_SPANS_MAX];
	struct hwbp_emulated result;
	struct hwbp_cpu_binding *binding;
	bool done;

	hwbp_insn_spans(intent->insn, regs, 0, tagged);
	if (tagged->addr != intent->spans->addr || hwbp_exception_may_use(tagged->addr, regs) ||
	    slots & ~watchpoint_own_slots() || !watchpoint_all_may_emulate(intent))
		return false;

	hwbp_for_each_binding(binding)
		if (hwbp_intent_touches(intent, binding))
			hwbp_access_begin(binding);
	done = watchpoint_emulate(intent->insn, intent->spans, regs, true, &result);

	hwbp_for_each_binding(binding) {
		if (!hwbp_intent_touches(intent, binding))
			continue;
		if (done)
			hwbp_watchpoint_deliver(binding, intent->pc, intent->spans, &result, regs);
		else
			hwbp_access_cancel(binding);
	}
	return done;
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
		struct hwbp_span span = { binding->addr, binding->len, binding->access };
		bool is_hit = !intent->nr_spans;
		struct hwbp_touch touch = {};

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
		hwbp_touch_locate(&touch, binding, intent->pc, &span);
		touch.has_old = hwbp_observe_peek(&touch, regs, &touch.old);
		hwbp_deliver_deferred(binding->account, is_hit ? &touch : NULL, regs);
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
	unsigned long slots, told;

	if (!step->active && intent->insn->emulable &&
	    watchpoint_emulate_shared(intent, hwbp_intent_slots(intent), regs)) {
		/* A slot that moves onto this very address is one more echo. */
		hwbp_bindings_refresh();
		goto passed;
	}

	hwbp_observe_defer(intent, regs, false);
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

void hwbp_watchpoint_pass(struct hwbp_trap *trap, struct perf_event *event, struct pt_regs *regs)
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

	moved = !step->active && hwbp_bindings_follow();
	if (unlikely(step->active && step->observing &&
		     regs->pc - step->start < step->end - step->start)) {
		hwbp_step_clear_way(step);
		return;
	}

	hwbp_trap_intent(trap, regs, &intent);
	if (watchpoint_count_beside(&intent) || hwbp_neighbours_touched(&intent))
		watchpoint_pass_any(trap, event, &intent, regs);
	else if (!moved)
		watchpoint_pass_unknown(event, &intent, regs);
}

/* hwbp_span_covers() in one comparison, for the hot path: neither range is ever empty here. */
static __always_inline bool watchpoint_touches(const struct hwbp_cpu_binding *binding,
					       const struct hwbp_span *span)
{
	return binding->live &&
	       span->addr + span->size - 1 - binding->addr < binding->len + span->size - 1;
}

/* This ends with the hit's delivery, or with nothing changed. */
static __always_inline bool watchpoint_emulate_for(struct hwbp_cpu_binding *binding,
						   const struct hwbp_insn *insn,
						   const struct hwbp_span *span,
						   struct pt_regs *regs)
{
	const unsigned long pc = regs->pc;
	struct hwbp_emulated result;

	if (!hwbp_wants_touch(binding->account)) {
		if (!watchpoint_emulate(insn, span, regs, false, &result))
			return false;
		if (likely(result.access & binding->access))
			hwbp_deliver_count(binding->account, HWBP_PASS_EMULATED);
		else
			hwbp_throttle_charge(binding->account);
		return true;
	}

	hwbp_access_begin(binding);
	if (!watchpoint_emulate(insn, span, regs, true, &result)) {
		hwbp_access_cancel(binding);
		return false;
	}
	hwbp_watchpoint_deliver(binding, pc, span, &result, regs);
	return true;
}

/* The only one of @first and its mates that @span touches, if all are plain; or NULL. */
static struct hwbp_cpu_binding *watchpoint_find_route(struct hwbp_trap *trap,
						      struct hwbp_cpu_binding *first,
						      const struct hwbp_span *span)
{
	struct hwbp_cpu_binding *mate, *touched = NULL;

	hwbp_for_each_cpu_mate(mate, first) {
		if (!mate->port.is_plain)
			return NULL;
		if (!hwbp_ranges_overlap(mate->addr, mate->len, span->addr, span->size))
			continue;
		if (touched)
			return NULL;
		touched = mate;
	}
	*hwbp_route_of(trap, span->addr) = (struct hwbp_route) {
		span->addr, span->size, trap->installed.changes, touched
	};
	return touched;
}

static noinline bool watchpoint_pass_mates(struct hwbp_trap *trap, struct hwbp_cpu_binding *first,
					   const struct hwbp_insn *insn,
					   const struct hwbp_span *span, struct pt_regs *regs)
{
	struct hwbp_cpu_binding *touched = hwbp_route_follow(trap, span->addr, span->size) ?:
					   watchpoint_find_route(trap, first, span);

	if (!touched || !touched->live || !(span->access & hwbp_trapped_access(touched->access)) ||
	    !watchpoint_emulate_for(touched, insn, span, regs))
		return false;
	touched->unshared_traps++;
	return true;
}

/* An access that could be emulated, under one slot, which is therefore that of @binding. */
static __always_inline bool watchpoint_pass_alone(struct hwbp_trap *trap,
						  struct hwbp_cpu_binding *binding,
						  struct pt_regs *regs)
{
	struct hwbp_span spans[HWBP_SPANS_MAX];
	const struct hwbp_insn *insn;
	unsigned long slots;

	if (hwbp_binding_is_behind(binding) || trap->step.active || trap->echo.left)
		return false;

	insn = hwbp_trap_decode(trap, regs->pc);
	if (!insn->emulable)
		return false;

	hwbp_insn_spans(insn, regs, 0, spans);
	slots = hwbp_watchpoints_near(&trap->installed, spans->addr, spans->size);
	if (slots & (slots - 1) || hwbp_exception_may_use(spans->addr, regs))
		return false;

	/* A tagged pointer touches none, and is stepped, once its tag is checked. */
	if (binding->mate != binding)
		return watchpoint_pass_mates(trap, binding, insn, spans, regs);
	if (!watchpoint_touches(binding, spans))
		return false;
	if (likely(binding->port.is_plain))
		return watchpoint_emulate_for(binding, insn, spans, regs);
	return binding->port.must_step &&
	       hwbp_step_begin_simple(&trap->step, binding, insn, spans, slots, regs);
}

void hwbp_watchpoint_pass_own(struct perf_event *event, struct pt_regs *regs)
{
	struct hwbp_trap *trap = this_cpu_ptr(hwbp_traps);

	if (!watchpoint_pass_alone(trap, hwbp_binding_of(event), regs))
		hwbp_watchpoint_pass(trap, event, regs);
}
