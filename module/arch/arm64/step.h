/* SPDX-License-Identifier: GPL-2.0 */
/* Running one instruction, or one sequence, with interrupts masked. All of it is quiet. */
#ifndef HWBP_ARM64_STEP_H
#define HWBP_ARM64_STEP_H

#include "arch/trap_before/step_slot.h"
#include "debug_regs.h"
#include "observe.h"

/* Only a step that covers several instructions can meet the same slot twice. */
enum hwbp_step_kind {
	HWBP_STEP_SINGLE,
	HWBP_STEP_MOPS,
	HWBP_STEP_SEQUENCE,
	HWBP_STEP_KERNEL,	/* covers none, and ends where the kernel's single step begins */
};

struct hwbp_step {
	bool active;
	bool observing;			/* @observation holds this step's data hits */
	enum hwbp_step_kind kind;
	unsigned int slot;
	unsigned long start, end;	/* the step slot waits at @end */
	u64 masked;			/* the bits of PSTATE that we set */

	unsigned long muted[HWBP_SLOT_TYPES];	/* their enable bit is cleared */
	unsigned long moved[HWBP_SLOT_TYPES];	/* their address is in @home */
	u64 home[HWBP_SLOT_TYPES][ARM_MAX_BRP];

	struct hwbp_sequence sequence;
	unsigned long writers;		/* neighbours that have a hit only if @sequence stores */
	struct hwbp_observation observation;
};

/* Does an exception at @pc spoil a store-exclusive? Then nothing there may be emulated. */
bool hwbp_step_in_sequence(unsigned long pc);

/*
 * Prove where @intent leads, mask interrupts, and wait there. False, with nothing changed, if
 * there is no proof or no step slot. An instruction within the active step needs no more.
 * In a sequence, @intent becomes the sequence's access.
 */
bool hwbp_step_begin(struct hwbp_step *step, struct hwbp_intent *intent, struct pt_regs *regs);

/*
 * Have the kernel single-step this instruction, as it would for an exception of @type without us.
 * The step slot must have its proxy, whose handler then calls the second function.
 */
void hwbp_step_begin_kernel(struct hwbp_step *step, enum hwbp_slot_type type, struct pt_regs *regs);
void hwbp_step_hand_over(struct hwbp_step *step, struct perf_event *proxy, struct pt_regs *regs);

/* Have the watches that @intent touches reported at the end. */
void hwbp_step_observe(struct hwbp_step *step, const struct hwbp_intent *intent,
		       struct pt_regs *regs);

/*
 * Two ways to silence slots until the end. The kernel's search for handlers ignores the enable
 * bit, so muted slots are still served in this exception, but its single step enables them again.
 * Moved slots are out of both.
 */
static __always_inline void hwbp_step_mute(struct hwbp_step *step, enum hwbp_slot_type type,
					   unsigned long slots)
{
	unsigned int slot;

	step->muted[type] |= slots;
	hwbp_for_each_slot(slot, slots)
		hwbp_set_enabled(type, slot, false);
}

void hwbp_step_move(struct hwbp_step *step, enum hwbp_slot_type type, unsigned long slots);

/* A slot fires that was muted. Move every kernel slot, so that the step is sure to end. */
void hwbp_step_clear_way(struct hwbp_step *step);

/* In any breakpoint exception: finish the step if this is its end. */
void hwbp_step_arrive(struct hwbp_step *step, struct pt_regs *regs);

/* In assembly. Only the first is ever called. */
void hwbp_step_probe(void);
extern const u32 hwbp_step_rest[];

/* Where the step slot waits between steps. */
static inline unsigned long hwbp_step_parking(void)
{
	return (unsigned long)hwbp_step_rest;
}

/* With interrupts off, and not quiet. Returns whether a step of this @kind comes to its end. */
bool hwbp_step_try(struct hwbp_step *step, enum hwbp_step_kind kind);

#endif
