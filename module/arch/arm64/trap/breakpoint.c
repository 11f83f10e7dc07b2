// SPDX-License-Identifier: GPL-2.0
/*
 * The handlers of breakpoints. NOPs and branches are emulated even under rearm=step: ftrace
 * and static keys patch one into the other at any time, so where they lead cannot be proved.
 */
#include <asm/debug-monitors.h>
#include "hit/deliver.h"
#include "trap.h"

/* Where there is ftrace, most functions start with "mov x9, x30". */
#define FTRACE_SAVE_LR	0xaa1e03e9
#define FTRACE_LR_COPY	9

static bool breakpoint_is_at(const struct hwbp_cpu_binding *binding, unsigned long pc)
{
	return binding->access == HWBP_ACCESS_X && binding->addr == pc && binding->live;
}

enum breakpoint_watches { ALL_WATCHES, DEFERRING_WATCHES };

static void breakpoint_deliver(const struct pt_regs *regs, enum hwbp_pass pass,
			       enum breakpoint_watches which)
{
	const struct hwbp_span span = { regs->pc, HWBP_INSN_SIZE, HWBP_ACCESS_X };
	struct hwbp_hit_info info = {};
	struct hwbp_cpu_binding *binding;

	memcpy(info.args, regs->regs, sizeof(info.args));
	hwbp_for_each_binding(binding) {
		if (!breakpoint_is_at(binding, regs->pc) ||
		    (which == DEFERRING_WATCHES &&
		     binding->account->rule->spec->rearm != HWBP_REARM_IRQ_WORK))
			continue;
		hwbp_hit_locate(&info, binding, regs->pc, &span);
		if (pass == HWBP_PASS_DEFERRED)
			hwbp_deliver_deferred(binding->account, &info, regs);
		else
			hwbp_deliver(binding->account, pass, &info, regs);
	}
}

static unsigned long breakpoint_slots(unsigned long pc)
{
	return hwbp_slots_within(HWBP_SLOT_CODE, pc, pc);
}

/* The instruction is about to run, and no breakpoint on it will fire again. */
static void breakpoint_report(struct pt_regs *regs, enum hwbp_pass pass, unsigned long guarded)
{
	breakpoint_deliver(regs, pass, ALL_WATCHES);
	hwbp_others_report(HWBP_SLOT_CODE, guarded, regs);
}

static noinline void breakpoint_pass(struct hwbp_trap *trap, struct pt_regs *regs)
{
	const struct hwbp_installed *installed = &trap->installed;
	struct hwbp_step *step = &trap->step;
	unsigned long pc = regs->pc, slots, guarded;
	struct hwbp_decoded decoded;
	bool may_emulate;

	if (step->active && breakpoint_slots(pc) & step->muted[HWBP_SLOT_CODE]) {
		hwbp_step_clear_way(step);
		return;
	}
	breakpoint_deliver(regs, HWBP_PASS_DEFERRED, DEFERRING_WATCHES);
	slots = breakpoint_slots(pc);
	guarded = slots & installed->guarded[HWBP_SLOT_CODE];
	if (!guarded && !(slots & installed->ours[HWBP_SLOT_CODE]))
		return;
	/* The handler of any other user must see this pc, and the kernel may step for it. */
	may_emulate = !(slots & ~(guarded | installed->ours[HWBP_SLOT_CODE]));
	hwbp_decoded_init(&decoded, hwbp_trap_decode(trap, pc), regs);
	if (may_emulate && !step->active && hwbp_is_kprobe(decoded.insn)) {
		breakpoint_report(regs, HWBP_PASS_EMULATED, guarded);
		hwbp_kprobe_enter(regs);
	} else if (may_emulate &&
		   (decoded.insn->class == HWBP_INSN_NOP ||
		    decoded.insn->class == HWBP_INSN_BRANCH) && !hwbp_step_in_sequence(pc)) {
		breakpoint_report(regs, HWBP_PASS_EMULATED, guarded);
		hwbp_insn_follow(decoded.insn, regs);
		regs->pstate &= ~(u64)DBG_SPSR_SS;
	} else if (hwbp_step_begin(step, &decoded, regs)) {
		breakpoint_report(regs, HWBP_PASS_STEPPED, guarded);
		hwbp_step_mute(step, HWBP_SLOT_CODE, breakpoint_slots(pc));
	} else {
		breakpoint_deliver(regs, HWBP_PASS_DEFERRED, ALL_WATCHES);
		hwbp_others_yield(HWBP_SLOT_CODE, guarded, regs);
	}
}

static __always_inline void breakpoint_tell_source(const struct hwbp_binding *trigger,
						   struct pt_regs *regs)
{
	const struct hwbp_call_regs call = {
		.pc = regs->pc,
		.sp = regs->sp,
		.fp = regs->regs[HWBP_REG_FP],
		.return_to = regs->regs[HWBP_REG_LR],
		.args = regs->regs,
		.regs = regs,
	};

	trigger->calls->reached(trigger->source, trigger, &call);
}

/* This comes first: a source that moves its trigger, or the pc, leaves nothing to get past. */
static void breakpoint_tell_sources(struct pt_regs *regs)
{
	struct hwbp_cpu_binding *binding;

	hwbp_bindings_follow();
	hwbp_for_each_binding(binding)
		if (binding->is_trigger && breakpoint_is_at(binding, regs->pc))
			breakpoint_tell_source(binding->shared, regs);
}

/*
 * The common case of a trigger. One that waits for a return moves away, and leaves nothing to get
 * past; if it stays, it takes no harm from being told again. Any other must have the only slot on
 * its instruction.
 */
static __always_inline bool breakpoint_pass_trigger(struct hwbp_trap *trap,
						    struct hwbp_cpu_binding *binding,
						    struct pt_regs *regs)
{
	const struct hwbp_binding *shared = binding->shared;
	unsigned long pc = regs->pc, slots;

	if (!binding->is_trigger || !binding->is_simple || binding->addr != pc ||
	    hwbp_binding_is_behind(binding) ||
	    (trap->step.active | trap->extra.left))
		return false;
	if (shared->is_fixed) {
		slots = __hwbp_breakpoints_within(pc, pc);
		if (slots & (slots - 1))
			return false;
	}
	breakpoint_tell_source(shared, regs);
	if (binding->addr != pc || regs->pc != pc)
		return true;
	if (!shared->is_fixed)
		return false;
	if (__READ_ONCE(*(const u32 *)pc) != FTRACE_SAVE_LR || !binding->port.may_emulate) {
		breakpoint_pass(trap, regs);
		return true;
	}
	regs->regs[FTRACE_LR_COPY] = regs->regs[HWBP_REG_LR];
	regs->pc += HWBP_INSN_SIZE;
	regs->pstate &= ~(u64)(DBG_SPSR_SS | PSR_BTYPE_MASK);
	hwbp_deliver_count(binding->account, HWBP_PASS_EMULATED);
	return true;
}

static void breakpoint_end_step(struct hwbp_step *step, struct pt_regs *regs)
{
	unsigned long others = hwbp_step_arrive(step, regs);

	if (others)
		hwbp_others_report(HWBP_SLOT_DATA, others, regs);
}

static noinline void breakpoint_pass_any(struct hwbp_trap *trap, struct perf_event *event,
					 struct pt_regs *regs)
{
	if (hwbp_trap_is_extra_call(trap, event, regs))
		return;
	/* A step may end here, and handlers run in the order of their slots. */
	hwbp_trap_check_step(trap, regs);
	breakpoint_end_step(&trap->step, regs);
	if (!trap->step.active)
		breakpoint_tell_sources(regs);
	breakpoint_pass(trap, regs);
	hwbp_trap_expect_calls(trap, event, HWBP_ACCESS_X, regs);
}

void hwbp_breakpoint_handler(struct perf_event *event, struct perf_sample_data *data,
			     struct pt_regs *regs)
{
	struct hwbp_trap *trap = this_cpu_ptr(hwbp_traps);

	if (unlikely(user_mode(regs)))
		return;
	if (!breakpoint_pass_trigger(trap, hwbp_binding_of(event), regs))
		breakpoint_pass_any(trap, event, regs);
}

void hwbp_breakpoint_proxy_handler(struct perf_event *proxy, struct perf_sample_data *data,
				   struct pt_regs *regs)
{
	if (!user_mode(regs))
		breakpoint_pass_any(this_cpu_ptr(hwbp_traps), proxy, regs);
}

void hwbp_step_handler(struct perf_event *event, struct perf_sample_data *data,
		       struct pt_regs *regs)
{
	struct hwbp_trap *trap = this_cpu_ptr(hwbp_traps);
	struct hwbp_step *step = &trap->step;

	/* A CPU may report an atomic as a read or as a write, so some expected calls never come. */
	trap->extra.left = 0;
	if (likely(step->kind != HWBP_STEP_KERNEL)) {
		breakpoint_end_step(step, regs);
	} else if (step->active) {
		hwbp_step_hand_over(step, regs);
		hwbp_step_proxy_lend(event);
		hwbp_trap_expect_calls(trap, event, HWBP_ACCESS_X, regs);
	}
}
