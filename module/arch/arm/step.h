/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Running one instruction, or one sequence, with interrupts masked. All of it has exceptions off.
 */
#ifndef HWBP_ARM_STEP_H
#define HWBP_ARM_STEP_H

#include "arch/trap_before/step_slot.h"
#include "debug_regs.h"
#include "observe.h"

/* What is about to run. */
struct hwbp_decoded {
	struct hwbp_insn insn;
	enum hwbp_sequence_finding finding;
	struct hwbp_sequence sequence;
	struct hwbp_span span;		/* all zero if it is known to touch no memory, or unknown */
	union hwbp_data data;		/* what a store writes */
	u32 end_pc, end_sp;		/* of a step */
};

struct hwbp_step {
	bool active;			/* if so, an exception is from its way through the abort */
	bool masked;			/* interrupts were open before */
	unsigned int slot;
	unsigned long muted[HWBP_SLOT_TYPES];
	u32 saved_status;		/* see hwbp_sequence_enter() */
	struct hwbp_decoded decoded;
	struct hwbp_observation observation;
};

/* Used only on its own CPU, with exceptions off. Kernel stacks are small, so this is not on one. */
struct hwbp_trap {
	struct hwbp_decoded decoded;
	struct hwbp_observation observation;
	u64 unexplained;		/* the signature of the last such exception */
	struct hwbp_step step;
};

extern struct hwbp_trap __percpu *hwbp_traps;

/* Can @decoded be stepped? If so, fill in its end. */
bool hwbp_step_plan(struct hwbp_decoded *decoded, const struct pt_regs *regs);

/* Mask interrupts, and wait at that end, where the data watches are reported. */
void hwbp_step_begin(const struct hwbp_decoded *decoded, struct pt_regs *regs);

/* Returns true if the exception was the step slot's, and is dealt with. */
bool hwbp_step_arrive(struct pt_regs *regs);

/* In assembly: where the step slot waits. It returns false, unless the slot fires. */
bool hwbp_step_rest(void);

/* Without the bit that marks Thumb code. */
#define HWBP_STEP_PARKING	((unsigned long)hwbp_step_rest & ~1UL)

#endif
