/* SPDX-License-Identifier: GPL-2.0 */
/* Running one instruction, or one sequence, with interrupts masked. Context: exceptions off. */
#ifndef HWBP_ARM64_STEP_H
#define HWBP_ARM64_STEP_H

#include "cpu/debug_regs.h"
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
	unsigned long writers;		/* others' slots, hit only if @sequence stores */
	struct hwbp_observation observation;
};

/* Points into struct hwbp_trap. */
extern struct hwbp_step __percpu *hwbp_steps;

/* Called with the step slot's register when that was lost or handed over, and is found again. */
extern void (*hwbp_step_slot_found)(unsigned int slot);

/* Does an exception at @pc spoil a store-exclusive? Then nothing there may be emulated. */
bool hwbp_step_in_sequence(unsigned long pc);

/*
 * Prove where @decoded leads, mask interrupts, and wait there. False, with nothing changed, if
 * there is no proof or no step slot. An instruction within the active step needs no more.
 * In a sequence, @decoded becomes the sequence's access.
 */
bool hwbp_step_begin(struct hwbp_step *step, struct hwbp_decoded *decoded, struct pt_regs *regs);

/*
 * Have the kernel single-step this instruction, as it would for an exception of @type without us.
 * @slots are the guarded ones of that type. At the step's end, the handler of the step slot calls
 * the second function, and has the kernel step.
 */
void hwbp_step_begin_kernel(enum hwbp_slot_type type, unsigned long slots, struct pt_regs *regs);
void hwbp_step_hand_over(struct hwbp_step *step, struct pt_regs *regs);

/* Have the watches that @decoded touches reported at the end. */
static inline void hwbp_step_observe(struct hwbp_step *step, const struct hwbp_decoded *decoded,
				     struct pt_regs *regs)
{
	/* A source is shown the PSTATE of the interrupted code, and not the step's. */
	regs->pstate &= ~step->masked;
	hwbp_observe_before(&step->observation, decoded, regs);
	regs->pstate |= step->masked;
	step->observing = true;
}

/*
 * Disable @slots until the step ends. The kernel's search for handlers ignores the enable bit, so
 * they are still served in this exception. Its own single step would enable them again.
 */
void hwbp_step_mute(struct hwbp_step *step, enum hwbp_slot_type type, unsigned long slots);

/* A slot fires that was muted. Move every kernel slot, so that the step is sure to end. */
void hwbp_step_clear_way(struct hwbp_step *step);

/* At any breakpoint: finish the step if this is its end. Returns @writers if they are hit. */
unsigned long hwbp_step_arrive(struct hwbp_step *step, struct pt_regs *regs);

/* In assembly. Only the first is ever called. */
void hwbp_step_probe(void);
extern const u32 hwbp_step_rest[];

/* Where the step slot waits between steps. */
static inline unsigned long hwbp_step_parking(void)
{
	return (unsigned long)hwbp_step_rest;
}

/* With interrupts off, and debug exceptions on. Does a step of this @kind come to its end? */
bool hwbp_step_try(enum hwbp_step_kind kind);

#endif
