// SPDX-License-Identifier: GPL-2.0
/*
 * Call stacks. The kernel's unwinder does the walk, from its tables. Those are right only where a
 * function's frame is whole, so in a prologue or an epilogue we make up the frame that they expect.
 */
#include "arch/hooks/return_hooks.h"
#include "kernel/compat/arm_stacktrace.h"
#include "parts.h"

/* A function that holds the unwinder's lock calls nothing that goes deeper than this. */
#define LOCKED_DEPTH	10

struct unwind_walk {
	struct stackframe frame;
	unsigned long *next, *end;
	bool past_pc;
	struct hwbp_return_hooks hooks;
};

static struct hwbp_text_set lock_holders;

static bool unwind_until_locked(void *cookie, unsigned long pc)
{
	unsigned int *left = cookie;

	if (hwbp_text_set_has(&lock_holders, pc))
		return false;
	*left = hwbp_is_within(hwbp_sections.text, pc) ? *left - 1 : 0;
	return *left;
}

/* For a pc outside vmlinux the unwinder takes a lock, which the interrupted code may hold. */
static bool unwind_may_deadlock(struct pt_regs *regs)
{
	unsigned int left = LOCKED_DEPTH;
	struct stackframe frame;

	if (interrupts_enabled(regs))
		return false;
	arm_get_current_stackframe(regs, &frame);
	hwbp_walk_stackframe(&frame, unwind_until_locked, &left);
	return left;
}

static bool unwind_once(void *cookie, unsigned long pc)
{
	unsigned int *calls = cookie;

	return !(*calls)++;
}

static bool unwind_to_caller(struct pt_regs *regs, struct stackframe *caller)
{
	unsigned int calls = 0;

	arm_get_current_stackframe(regs, caller);
	hwbp_walk_stackframe(caller, unwind_once, &calls);
	return calls == 2;
}

/*
 * Move SP in @regs to where the tables expect it, given the caller's. If LR is not saved yet, save
 * it and FP as the prologue will, in the room that the detour leaves.
 */
static void unwind_complete_frame(struct pt_regs *regs, s32 sp_offset, bool in_lr)
{
	unsigned long sp = regs->ARM_sp, caller_sp = sp + sp_offset;
	struct stackframe caller;

	static_assert(HWBP_DETOUR_SPARE >= 2 * sizeof(long));
	if (in_lr && !sp_offset) {
		((unsigned long *)sp)[-1] = regs->ARM_lr;
		((unsigned long *)sp)[-2] = frame_pointer(regs);
	}
	if (!unwind_to_caller(regs, &caller) || caller.sp == caller_sp)
		return;
	regs->ARM_sp += caller_sp - caller.sp;
	if (!unwind_to_caller(regs, &caller) || caller.sp != caller_sp)
		regs->ARM_sp = sp;
}

/* No frame fits above the top of the stack, and a leaf that returns to itself ends the walk. */
static void unwind_cut(struct pt_regs *regs)
{
	regs->ARM_sp = ALIGN(regs->ARM_sp, THREAD_SIZE);
	regs->ARM_lr = regs->ARM_pc;
	frame_pointer(regs) = 0;
}

void hwbp_arch_origin(struct hwbp_origin *origin, const struct pt_regs *regs, unsigned long pc)
{
	enum hwbp_frame_state state = HWBP_FRAME_UNKNOWN;
	s32 sp_offset;

	origin->regs = *regs;
	origin->regs.ARM_pc = pc;
	/* The unwinder prints a warning for text that has no table, such as BPF's. */
	if (!hwbp_is_text(pc))
		return;
	/* The registers go with their own pc. */
	if (IS_ENABLED(CONFIG_ARM_UNWIND) && !thumb_mode(regs))
		state = hwbp_frame_state(regs->ARM_pc, hwbp_memory_fetch, &sp_offset);
	if (state == HWBP_FRAME_BEFORE_CALL)
		origin->regs.ARM_sp += sp_offset;
	else if (state != HWBP_FRAME_UNKNOWN)
		unwind_complete_frame(&origin->regs, sp_offset, state == HWBP_FRAME_IN_LR);
	if (unwind_may_deadlock(&origin->regs))
		unwind_cut(&origin->regs);
}

static bool unwind_consume(void *cookie, unsigned long pc)
{
	struct unwind_walk *walk = cookie;

	if (walk->past_pc) {
		const struct hwbp_return_keys keys = { .kretprobe = walk->frame.fp };

		pc = hwbp_real_return(&walk->hooks, pc, &keys);
		walk->frame.pc = pc;
		if (!pc)
			return false;
		*walk->next++ = pc;
	}
	walk->past_pc = true;
	return walk->next != walk->end && hwbp_is_text(pc);
}

unsigned int hwbp_arch_unwind(struct hwbp_origin *origin, unsigned long *stack, unsigned int max)
{
	struct unwind_walk walk = { .next = stack, .end = stack + max };

	arm_get_current_stackframe(&origin->regs, &walk.frame);
	hwbp_walk_stackframe(&walk.frame, unwind_consume, &walk);
	return walk.next - stack;
}

int hwbp_unwind_init(void)
{
	static const char * const names[] = {
		"unwind_frame", "unwind_find_idx", "unwind_table_add", "unwind_table_del", NULL
	};

	hwbp_return_hooks_init();
	return hwbp_text_sets_fill(&(struct hwbp_named_text) { names, &lock_holders }, 1);
}
