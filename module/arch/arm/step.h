/* SPDX-License-Identifier: GPL-2.0 */
/* Running one instruction, or one sequence, with interrupts masked. All of it is quiet. */
#ifndef HWBP_ARM_STEP_H
#define HWBP_ARM_STEP_H

#include "arch/trap_before/step_slot.h"
#include "debug_regs.h"
#include "observe.h"

/* What is about to run. */
struct hwbp_intent {
	struct hwbp_insn insn;
	enum hwbp_sequence_finding finding;
	struct hwbp_sequence sequence;
	struct hwbp_span span;		/* all zero if it is known to touch no memory, or unknown */
	union hwbp_data data;		/* what a store writes */
	u32 end_pc, end_sp;		/* of a step */
};

/* Can @intent be stepped? If so, fill in its end. */
bool hwbp_step_plan(struct hwbp_intent *intent, const struct pt_regs *regs);

/* Mask interrupts, and wait at that end, where the data watches are reported. */
void hwbp_step_begin(const struct hwbp_intent *intent, struct pt_regs *regs);

/* If so, this exception came from the step's own way through the kernel's abort handler. */
bool hwbp_step_is_active(void);

/* Returns true if the exception was the step slot's, and is dealt with. */
bool hwbp_step_arrive(struct pt_regs *regs);

/* In assembly: where the step slot waits. It returns false, unless the slot fires. */
bool hwbp_step_rest(void);

int hwbp_step_init(void);
void hwbp_step_exit(void);

#endif
