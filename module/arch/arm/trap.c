// SPDX-License-Identifier: GPL-2.0
/*
 * Getting past a hit. Watchpoints and breakpoints fire before the instruction, and again for ever
 * unless it is emulated, stepped or deferred. Which watches are hit is worked out from the
 * instruction, and not from what the kernel names, so one call serves them all, and a call for
 * which there is no reason does no harm.
 */
#include "hit/deliver.h"
#include "installed.h"
#include "parts.h"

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
static void trap_read_decoded(struct hwbp_decoded *decoded, const struct pt_regs *regs)
{
	struct hwbp_sequence *sequence = &decoded->sequence;
	struct hwbp_insn *insn = &decoded->insn;
	unsigned long pc = regs->ARM_pc;

	decoded->span = (struct hwbp_span) {};
	decoded->finding = HWBP_SEQUENCE_NONE;
	if (thumb_mode(regs) || !hwbp_insn_read(pc, hwbp_memory_fetch, insn)) {
		*insn = (struct hwbp_insn) { .class = HWBP_INSN_OPAQUE };
		return;
	}
	if (insn->class == HWBP_INSN_MEMORY && hwbp_insn_runs(insn, hwbp_regs(regs))) {
		decoded->span = hwbp_insn_span(insn, hwbp_regs(regs));
		hwbp_insn_data(insn, hwbp_regs(regs), decoded->data.words);
	}
	if (insn->op != HWBP_OP_EXCLUSIVE && !trap_breaks_within(pc, pc + 1))
		return;
	decoded->finding = hwbp_sequence_find(pc, hwbp_memory_fetch, sequence);
	/* A breakpoint after the load would have to be reported in the middle of the step. */
	if (decoded->finding == HWBP_SEQUENCE_PROVED &&
	    trap_breaks_within(sequence->start + HWBP_INSN_SIZE, sequence->end))
		decoded->finding = HWBP_SEQUENCE_UNPROVED;
	/* The whole sequence is one access, as an atomic instruction would be. */
	if (decoded->finding != HWBP_SEQUENCE_NONE && decoded->span.size)
		decoded->span.access = HWBP_ACCESS_RW;
}

static noinline void trap_deliver_break(struct hwbp_cpu_binding *binding, enum hwbp_pass pass,
					const struct pt_regs *regs)
{
	const struct hwbp_span span = { binding->addr, binding->len, HWBP_ACCESS_X };
	struct hwbp_hit_info info = {};

	memcpy(info.args, regs->uregs, ARGUMENT_REGS * sizeof(info.args[0]));
	hwbp_hit_locate(&info, binding, regs->ARM_pc, &span);
	if (pass == HWBP_PASS_DEFERRED)
		hwbp_deliver_deferred(binding->account, &info, regs);
	else
		hwbp_deliver(binding->account, pass, &info, regs);
}

static void trap_deliver_breaks(enum hwbp_pass pass, const struct pt_regs *regs)
{
	struct hwbp_cpu_binding *binding;

	hwbp_for_each_binding(binding)
		if (trap_breaks_at(binding, regs->ARM_pc))
			trap_deliver_break(binding, pass, regs);
}

/* Defer the watches that are hit: @all, or those that ask for it. Returns false if none is hit. */
static bool trap_defer(const struct hwbp_decoded *decoded, const struct pt_regs *regs, bool all,
		       struct audience *rest)
{
	const struct hwbp_span *span = &decoded->span;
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
					   span->access == HWBP_ACCESS_W ? &decoded->data : NULL,
					   regs);
		}
	}
	return hit;
}

/* A branch, or an instruction whose condition fails. Only a breakpoint stops at those. */
static bool trap_follow(const struct hwbp_decoded *decoded, struct pt_regs *regs)
{
	const struct hwbp_insn *insn = &decoded->insn;
	bool runs = hwbp_insn_runs(insn, hwbp_regs(regs));

	if (insn->class == HWBP_INSN_OPAQUE || decoded->finding != HWBP_SEQUENCE_NONE ||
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
	struct hwbp_decoded *decoded = &trap->decoded;
	const struct hwbp_insn *insn = &decoded->insn;
	const struct hwbp_span *span = &decoded->span;

	if ((insn->op != HWBP_OP_SINGLE && insn->op != HWBP_OP_MULTIPLE) ||
	    decoded->finding != HWBP_SEQUENCE_NONE ||
	    (insn->writes | insn->list) & (BIT(HWBP_REG_SP) | BIT(HWBP_REG_PC)) ||
	    (insn->writeback && insn->list & BIT(insn->rn)) ||
	    !IS_ALIGNED(span->addr, min_t(unsigned long, span->size, sizeof(u32))) ||
	    hwbp_memory_of(span) != HWBP_MEMORY_RAM)
		return false;
	hwbp_observe_before(&trap->observation, regs->ARM_pc, span);
	if (!hwbp_memory_transfer(span, decoded->data.words)) {
		hwbp_observe_cancel(&trap->observation);
		return false;
	}
	trap_deliver_breaks(HWBP_PASS_EMULATED, regs);
	hwbp_observe_after(&trap->observation, HWBP_PASS_EMULATED, span->access,
			   span->access == HWBP_ACCESS_R ? &decoded->data : NULL, &decoded->data,
			   regs);
	hwbp_insn_retire(insn, hwbp_regs(regs), decoded->data.words);
	return true;
}

static bool trap_step(struct hwbp_decoded *decoded, struct pt_regs *regs)
{
	if (!hwbp_step_plan(decoded, regs))
		return false;
	trap_deliver_breaks(HWBP_PASS_STEPPED, regs);
	hwbp_step_begin(decoded, regs);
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
				      unsigned long fault)
{
	u64 signature = hwbp_signature(regs);
	bool is_hit, repeated = signature == trap->unexplained;
	unsigned long nearest = ULONG_MAX;
	struct hwbp_cpu_binding *binding;

	trap->unexplained = signature;
	hwbp_for_each_binding(binding) {
		if (!binding->live)
			hwbp_park_again(binding);
		nearest = min(nearest, trap_distance(binding, fault));
	}
	is_hit = trap->decoded.insn.class == HWBP_INSN_OPAQUE && nearest < sizeof(union hwbp_data);
	if (!fault || nearest == ULONG_MAX || (!is_hit && !repeated))
		return;
	hwbp_for_each_binding(binding) {
		const struct hwbp_span span = { binding->addr, binding->len, binding->access };

		if (trap_distance(binding, fault) != nearest)
			continue;
		if (is_hit)
			hwbp_observe_defer(binding, &span, NULL, regs);
		else
			hwbp_deliver_deferred(binding->account, NULL, regs);
	}
}

void hwbp_trap(struct pt_regs *regs, unsigned long fault)
{
	struct hwbp_trap *trap = this_cpu_ptr(hwbp_traps);
	struct hwbp_decoded *decoded = &trap->decoded;
	struct audience audience;
	bool moved;

	if (hwbp_step_arrive(regs))
		return;
	moved = !trap->step.active && hwbp_bindings_follow();
	trap_read_decoded(decoded, regs);
	if (!trap_defer(decoded, regs, false, &audience)) {
		if (!moved)
			trap_unexplained(trap, regs, fault);
		return;
	}
	if (!audience.any || trap_follow(decoded, regs))
		return;
	/* Even under rearm=step emulation is better than a gap: memset() cannot be stepped. */
	if (audience.all_auto ? trap_emulate(trap, regs) || trap_step(decoded, regs) :
				trap_step(decoded, regs) || trap_emulate(trap, regs))
		return;
	trap_defer(decoded, regs, true, &audience);
}
