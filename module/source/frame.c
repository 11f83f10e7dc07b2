// SPDX-License-Identifier: GPL-2.0
/*
 * A frame goes before its call returns. A tail call, a tracer's return trampoline or an interrupt
 * may then use its place, and must not be blamed for that.
 */
#include "call.h"

int hwbp_frame_resolve(struct hwbp_source *source, struct hwbp_refusal *why)
{
	struct call_source *calls = to_calls(source);
	struct hwbp_prologue *prologue = &calls->prologue;
	const struct hwbp_spec *spec = source->spec;
	bool canary = spec->base == HWBP_BASE_CANARY;

	if (canary && !IS_ENABLED(CONFIG_STACKPROTECTOR_PER_TASK))
		return hwbp_refuse(why, -EOPNOTSUPP, spec->column.target,
				   "watch the word after the array, as sp+OFFSET",
				   "this kernel has no canaries (CONFIG_STACKPROTECTOR_PER_TASK)");
	calls->kretprobe = hwbp_kernel_symbol_once("kretprobe_trampoline");
	prologue->function_size = hwbp_symbol_size(source->target.addr);
	if (hwbp_arch_find_prologue(source->target.addr, canary, prologue))
		return hwbp_functions_resolve(spec->function.name, spec->column.function,
					      &calls->parts, why);
	return hwbp_refuse(why, -EINVAL, spec->column.target,
			   "name the function that has the array on its stack",
			   "%s sets up no %s before its first branch", spec->function.name,
			   canary ? "canary" : "frame");
}

/* Code that takes over a frame's place stores there itself before it lends that to others. */
enum call_life hwbp_frame_life(const struct call_source *calls, const struct call *call,
			       unsigned long addr, unsigned long pc, const struct pt_regs *regs)
{
	const unsigned long start = calls->source.target.addr, size = calls->prologue.function_size;
	const unsigned long sp = READ_ONCE(call->sp);
	unsigned long stack[2 * HWBP_STACK_MAX];
	struct hwbp_origin origin;
	int i, depth, frames;
	bool in_doubt;

	if (READ_ONCE(call->task) != current || pc - start < size)
		return CALL_LIVE;
	hwbp_arch_origin(&origin, regs, pc);
	if (hwbp_arch_interrupted_between(&origin, addr, sp))
		return CALL_GONE;
	/* Code on another stack has no frame of its own there. */
	if ((sp ^ kernel_stack_pointer((struct pt_regs *)regs)) >= THREAD_SIZE)
		return CALL_LIVE;

	/*
	 * Only the frames within the call count. The outermost returns to the function's caller,
	 * and another must return to the function. An overrun may have broken their chain. A part
	 * of the function may run in its frame, or be reached by a tail call.
	 */
	in_doubt = hwbp_text_set_has(&calls->parts, pc);
	frames = hwbp_arch_frames_below(&origin, sp);
	if (frames == 0 || frames == 1)
		return in_doubt ? CALL_IN_DOUBT : CALL_GONE;
	depth = hwbp_arch_unwind(&origin, stack, min_t(uint, frames - 1, ARRAY_SIZE(stack)));
	for (i = 0; i < depth; i++) {
		if (stack[i] - start <= size)
			return CALL_LIVE;
		in_doubt |= stack[i] == calls->kretprobe ||
			    hwbp_text_set_has(&calls->parts, stack[i] - 1);
	}
	return in_doubt || depth != frames - 1 ? CALL_IN_DOUBT : CALL_GONE;
}
