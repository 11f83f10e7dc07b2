// SPDX-License-Identifier: GPL-2.0
/*
 * Getting past a hit. Watchpoints and breakpoints fire before the instruction, and again for ever
 * unless it is emulated, stepped or deferred. Which watches are hit is worked out from the
 * instruction, and not from what the kernel names, so one call serves them all, and a call for
 * which there is no reason does no harm.
 */
#include "arch/trap_before/program.h"
#include "hit/deliver.h"
#include "installed.h"
#include "memory.h"
#include "parts.h"
#include "step.h"

#define ARGUMENT_REGS	4

/* The watches that an instruction hits. */
struct audience {
	bool any;
	bool all_auto;			/* none asks for rearm=step */
};

static bool trap_breaks_at(const struct hwbp_cpu_binding *binding, unsigned long pc)
{
	return binding->live && binding->access == HWBP_ACCESS_X && binding->addr == pc;
}

static bool trap_breaks_within(unsigned long first, unsigned long end)
{
	const struct hwbp_cpu_binding *binding;

	hwbp_for_each_binding(binding)
		if (binding->addr - first < end - first && trap_breaks_at(binding, binding->addr))
			return true;
	return false;
}

/* Text can be patched at any time, but the kernel then keeps its successor or stops all CPUs. */
static void trap_read_intent(struct hwbp_intent *intent, const struct pt_regs *regs)
{
	struct hwbp_sequence *sequence = &intent->sequence;
	struct hwbp_insn *insn = &intent->insn;
	unsigned long pc = regs->ARM_pc;

	intent->span = (struct hwbp_span) {};
	intent->finding = HWBP_SEQUENCE_NONE;
	if (thumb_mode(regs) || !hwbp_insn_read(pc, hwbp_memory_fetch, insn)) {
		*insn = (struct hwbp_insn) { .class = HWBP_INSN_OPAQUE };
		return;
	}

	if (insn->class == HWBP_INSN_MEMORY && hwbp_insn_runs(insn, hwbp_regs(regs))) {
		intent->span = hwbp_insn_span(insn, hwbp_regs(regs));
		hwbp_insn_data(insn, hwbp_regs(regs), intent->data.words);
	}
	if (insn->op != HWBP_OP_EXCLUSIVE && !trap_breaks_within(pc, pc + 1))
		return;

	intent->finding = hwbp_sequence_find(pc, hwbp_memory_fetch, sequence);
	/* A breakpoint after the load would have to be reported in the middle of the step. */
	if (intent->finding == HWBP_SEQUENCE_PROVED &&
	    trap_breaks_within(sequence->start + HWBP_INSN_SIZE, sequence->end))
		intent->finding = HWBP_SEQUENCE_UNPROVED;
	/* The whole sequence is one access, as an atomic instruction would be. */
	if (intent->finding != HWBP_SEQUENCE_NONE && intent->span.size)
		intent->span.access = HWBP_ACCESS_RW;
}

static noinline void trap_deliver_break(struct hwbp_cpu_binding *binding, enum hwbp_pass pass,
					const struct pt_regs *regs)
{
	const struct hwbp_span span = { binding->addr, binding->len, HWBP_ACCESS_X };
	struct hwbp_touch touch = {};

	memcpy(touch.args, regs->uregs, ARGUMENT_REGS * sizeof(touch.args[0]));
	hwbp_touch_locate(&touch, binding, regs->ARM_pc, &span);
	if (pass == HWBP_PASS_DEFERRED)
		hwbp_deliver_deferred(binding->account, &touch, regs);
	else
		hwbp_deliver(binding->account, pass, &touch, regs);
}

static void trap_deliver_breaks(enum hwbp_pass pass, const struct pt_regs *regs)
{
	struct hwbp_cpu_binding *binding;

	hwbp_for_each_binding(binding)
		if (trap_breaks_at(binding, regs->ARM_pc))
			trap_deliver_break(binding, pass, regs);
}

/* Defer the watches that are hit: @all, or those that ask for it. Returns false if none is hit. */
static bool trap_defer(const struct hwbp_intent *intent, const struct pt_regs *regs, bool all,
		       struct audience *rest)
{
	const struct hwbp_span *span = &intent->span;
	struct hwbp_cpu_binding *binding;
	bool hit = false;

	*rest = (struct audience) { .all_auto = true };
	hwbp_for_each_binding(binding) {
		bool code = trap_breaks_at(binding, regs->ARM_pc);

		if (!code && !hwbp_span_touches(span, binding))
			continue;
		hit = true;

		if (!all && binding->account->rule->spec->rearm != HWBP_REARM_IRQ_WORK) {
			rest->any = true;
			rest->all_auto &= binding->account->rule->spec->rearm == HWBP_REARM_AUTO;
		} else if (code) {
			trap_deliver_break(binding, HWBP_PASS_DEFERRED, regs);
		} else {
			hwbp_observe_defer(binding, span,
					   span->access == HWBP_ACCESS_W ? &intent->data : NULL,
					   regs);
		}
	}
	return hit;
}

/* A branch, or an instruction whose condition fails. Only a breakpoint stops at those. */
static bool trap_follow(const struct hwbp_intent *intent, struct pt_regs *regs)
{
	const struct hwbp_insn *insn = &intent->insn;
	bool runs = hwbp_insn_runs(insn, hwbp_regs(regs));

	if (insn->class == HWBP_INSN_OPAQUE || intent->finding != HWBP_SEQUENCE_NONE ||
	    (runs && insn->class != HWBP_INSN_BRANCH))
		return false;

	trap_deliver_breaks(HWBP_PASS_EMULATED, regs);
	if (runs)
		hwbp_insn_follow(insn, hwbp_regs(regs));
	else
		regs->ARM_pc += HWBP_INSN_SIZE;
	return true;
}

/* Aligned loads and stores to RAM. LDRD and STRD are stepped, as LPAE makes them atomic. */
static bool trap_emulate(struct hwbp_trap *trap, struct pt_regs *regs)
{
	struct hwbp_intent *intent = &trap->intent;
	const struct hwbp_insn *insn = &intent->insn;
	const struct hwbp_span *span = &intent->span;

	if ((insn->op != HWBP_OP_SINGLE && insn->op != HWBP_OP_MULTIPLE) ||
	    intent->finding != HWBP_SEQUENCE_NONE ||
	    (insn->writes | insn->list) & (BIT(HWBP_REG_SP) | BIT(HWBP_REG_PC)) ||
	    (insn->writeback && insn->list & BIT(insn->rn)) ||
	    !IS_ALIGNED(span->addr, min_t(unsigned long, span->size, sizeof(u32))) ||
	    hwbp_memory_of(span) != HWBP_MEMORY_RAM)
		return false;

	hwbp_observe_before(&trap->observation, regs->ARM_pc, span);
	if (!hwbp_memory_transfer(span, intent->data.words)) {
		hwbp_observe_cancel(&trap->observation);
		return false;
	}

	trap_deliver_breaks(HWBP_PASS_EMULATED, regs);
	hwbp_observe_after(&trap->observation, HWBP_PASS_EMULATED, span->access,
			   span->access == HWBP_ACCESS_R ? &intent->data : NULL, &intent->data,
			   regs);
	hwbp_insn_retire(insn, hwbp_regs(regs), intent->data.words);
	return true;
}

static bool trap_step(struct hwbp_intent *intent, struct pt_regs *regs)
{
	if (!hwbp_step_plan(intent, regs))
		return false;
	trap_deliver_breaks(HWBP_PASS_STEPPED, regs);
	hwbp_step_begin(intent, regs);
	return true;
}

static unsigned long trap_distance(const struct hwbp_cpu_binding *binding, unsigned long addr)
{
	if (!binding->live || binding->access == HWBP_ACCESS_X)
		return ULONG_MAX;
	if (addr < binding->addr)
		return binding->addr - addr;
	return addr - binding->addr < binding->len ? 0 : addr - (binding->addr + binding->len - 1);
}

/*
 * The decoder finds no hit. If it does not know the instruction, trust the reported address. If
 * it does, the kernel has most likely mixed up two aborts: give up a watch only when this repeats.
 */
static noinline void trap_unexplained(struct hwbp_trap *trap, const struct pt_regs *regs,
				      unsigned long trigger)
{
	u64 signature = hwbp_arch_signature(regs);
	bool is_hit, repeated = signature == trap->unexplained;
	unsigned long nearest = ULONG_MAX;
	struct hwbp_cpu_binding *binding;

	trap->unexplained = signature;
	hwbp_for_each_binding(binding) {
		if (!binding->live)
			hwbp_park_again(binding);
		nearest = min(nearest, trap_distance(binding, trigger));
	}

	is_hit = trap->intent.insn.class == HWBP_INSN_OPAQUE && nearest < sizeof(union hwbp_data);
	if (!trigger || nearest == ULONG_MAX || (!is_hit && !repeated))
		return;

	hwbp_for_each_binding(binding) {
		const struct hwbp_span span = { binding->addr, binding->len, binding->access };

		if (trap_distance(binding, trigger) != nearest)
			continue;
		if (is_hit)
			hwbp_observe_defer(binding, &span, NULL, regs);
		else
			hwbp_deliver_deferred(binding->account, NULL, regs);
	}
}

void hwbp_trap(struct pt_regs *regs, unsigned long trigger)
{
	struct hwbp_trap *trap = this_cpu_ptr(hwbp_traps);
	struct hwbp_intent *intent = &trap->intent;
	struct audience audience;
	bool moved;

	if (hwbp_step_arrive(regs))
		return;
	moved = !trap->step.active && hwbp_bindings_follow();

	trap_read_intent(intent, regs);
	if (!trap_defer(intent, regs, false, &audience)) {
		if (!moved)
			trap_unexplained(trap, regs, trigger);
		return;
	}
	if (!audience.any || trap_follow(intent, regs))
		return;

	/* Even under rearm=step emulation is better than a gap: memset() cannot be stepped. */
	if (audience.all_auto ? trap_emulate(trap, regs) || trap_step(intent, regs) :
				trap_step(intent, regs) || trap_emulate(trap, regs))
		return;
	trap_defer(intent, regs, true, &audience);
}
