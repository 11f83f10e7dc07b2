// SPDX-License-Identifier: GPL-2.0
/*
 * perf's handler is no place to deal with a hit on 32-bit ARM. The kernel runs it with interrupts
 * as the interrupted code had them, so one can come between a step's start and its instruction.
 * The return from the abort ignores any change to the saved CPSR, so nothing can be masked. And
 * the abort can be mistaken for another, since its reason is read after interrupts are opened.
 *
 * So the handler only has the abort return to the detour, which masks interrupts, saves the
 * registers again, and calls hwbp_trap() with debug exceptions off. It leaves by RFE, which sets
 * the pc and the CPSR at once. Preemption is off from the handler to the detour: that keeps the
 * task on the CPU which knows where it was, and the module loaded.
 */
#include <linux/kprobes.h>
#include <linux/stringify.h>
#include "parts.h"

/* Softirq, interrupt and FIQ can nest between the two, and so can hits in a tracer in each. */
#define NESTING_MAX	16

#define FRAME_SIZE	80

static_assert(sizeof(struct pt_regs) + HWBP_DETOUR_SPARE == FRAME_SIZE);

/* Used only on its own CPU, with interrupts off. */
struct detour_stack {
	unsigned int depth;
	struct detour {
		u32 pc, psr, fault;
	} waiting[NESTING_MAX];
};

static DEFINE_PER_CPU(struct detour_stack, detour_stack);

/*
 * Thumb code may be in an IT block, which the NOPs use up. The STREX closes the exclusive monitor,
 * as an exception return does; CLREX has an erratum on the Cortex-A15.
 */
asm("	.pushsection .kprobes.text, \"ax\"\n"
"	.syntax	unified\n"
"	.balign	4\n"
"	.global	hwbp_detour_thumb, hwbp_detour_arm\n"
"	.fnstart\n"
"	.cantunwind\n"
"	.thumb\n"
"hwbp_detour_thumb:\n"
"	nop.n\n"
"	nop.n\n"
"	nop.n\n"
"	nop.n\n"
"	bx	pc\n"
"	nop.n\n"
"	.arm\n"
"hwbp_detour_arm:\n"
"	cpsid	i\n"
"	sub	sp, sp, #" __stringify(FRAME_SIZE) "\n"
"	stmia	sp, {r0 - r12}\n"
"	add	r5, sp, #" __stringify(FRAME_SIZE) "\n"
"	str	r5, [sp, #4 * 13]\n"
"	str	lr, [sp, #4 * 14]\n"
"	mov	r4, sp\n"
"	mov	r0, sp\n"
"	bic	sp, r0, #7\n"
"	ldr	r1, =hwbp_detour_run\n"
"	blx	r1\n"
"	mov	sp, r4\n"
"	sub	r2, r5, #4\n"
"	strex	r0, r1, [r2]\n"
"	ldr	lr, [sp, #4 * 14]\n"
"	ldr	r0, [sp, #4 * 15]\n"
"	ldr	r1, [sp, #4 * 16]\n"
"	stmdb	r5, {r0, r1}\n"
"	ldmia	sp, {r0 - r12}\n"
"	add	sp, sp, #" __stringify(FRAME_SIZE) " - 8\n"
"	rfeia	sp!\n"
"	.ltorg\n"
"	.fnend\n"
#ifdef CONFIG_THUMB2_KERNEL
"	.thumb\n"
#endif
"	.popsection\n");

/* Debug exceptions are on here: call nothing, and touch nothing that can be watched. */
void __kprobes hwbp_detour_handler(struct perf_event *event, struct perf_sample_data *data,
				   struct pt_regs *regs)
{
	const char *code = thumb_mode(regs) ? hwbp_detour_thumb : hwbp_detour_arm;
	unsigned long entry = (unsigned long)code;
	struct detour_stack *stack = raw_cpu_ptr(&detour_stack);
	struct detour *detour;
	unsigned long flags;

	/* The kernel calls us for each slot that matches, and for the nearest if none does. */
	if (processor_mode(regs) != SVC_MODE || regs->ARM_pc == entry ||
	    stack->depth == NESTING_MAX)
		return;
	raw_local_irq_save(flags);
	preempt_disable_notrace();
	detour = &stack->waiting[stack->depth++];
	barrier();
	detour->pc = regs->ARM_pc;
	detour->psr = regs->ARM_cpsr;
	detour->fault = hwbp_type_of(event) == HWBP_SLOT_DATA ? event->hw.info.trigger : 0;
	regs->ARM_pc = entry;
	raw_local_irq_restore(flags);
}

__used void __kprobes hwbp_detour_run(struct pt_regs *regs)
{
	bool monitor = hwbp_monitor_pause();
	struct detour_stack *stack = raw_cpu_ptr(&detour_stack);
	const struct detour *detour = &stack->waiting[--stack->depth];

	regs->ARM_pc = detour->pc;
	regs->ARM_cpsr = detour->psr;
	regs->ARM_ORIG_r0 = -1;
	if (interrupts_enabled(regs))
		trace_hardirqs_off();
	preempt_enable_notrace();
	hwbp_trap(regs, detour->fault);
	if (interrupts_enabled(regs))
		trace_hardirqs_on();
	hwbp_monitor_resume(monitor);
}
