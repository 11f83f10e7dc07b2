// SPDX-License-Identifier: GPL-2.0
/*
 * The step: mask interrupts, mute the slots that the instruction would meet, and point a
 * breakpoint, the step slot, at what comes after it.
 *
 * With interrupts masked nothing can rescue a step that does not arrive, and a fault would inherit
 * the mask. So a step begins only when its end is certain and its memory is proved.
 */
#include "hit/gap.h"
#include "parts.h"

struct hwbp_trap __percpu *hwbp_traps __read_mostly;

asm("	.pushsection .text\n"
"	.balign	4\n"
"	.global	hwbp_step_rest\n"
"	.type	hwbp_step_rest, %function\n"
"hwbp_step_rest:\n"
"	.fnstart\n"
"	mov	r0, #0\n"
"	bx	lr\n"
"	.fnend\n"
"	.popsection\n");

/* The enabled slots, anyone's, that select any of these bytes. */
static unsigned long step_slots_on(enum hwbp_slot_type type, unsigned long addr, unsigned long size)
{
	unsigned long slots = 0;
	unsigned int slot;

	for (slot = 0; slot < hwbp_slot_counts[type]; slot++) {
		const struct hwbp_span span = hwbp_arch_slot_read(type, slot);

		slots |= hwbp_span_covers(&span, addr, size) << slot;
	}
	return slots;
}

/* perf gives out new slot numbers whenever it reschedules the CPU's events. */
static unsigned long step_find_slot(void)
{
	return step_slots_on(HWBP_SLOT_CODE, HWBP_STEP_PARKING, HWBP_INSN_SIZE);
}

static bool step_memory_proved(const struct hwbp_decoded *decoded)
{
	const struct hwbp_span *span = &decoded->span;
	enum hwbp_memory memory;

	if (!span->size)
		return true;
	memory = hwbp_memory_of(span);
	if (memory == HWBP_MEMORY_RAM && decoded->insn.op == HWBP_OP_SINGLE)
		return true;
	return memory != HWBP_MEMORY_NONE &&
	       IS_ALIGNED(span->addr, min_t(unsigned long, span->size, sizeof(u32)));
}

/* A load of the pc is certain only from the stack, which no other CPU writes. Returns 0 if not. */
static u32 step_find_end(const struct hwbp_decoded *decoded, const struct pt_regs *regs)
{
	const struct hwbp_span *span = &decoded->span;
	struct hwbp_value target;

	if (decoded->finding == HWBP_SEQUENCE_PROVED)
		return decoded->sequence.end;
	if (!(decoded->insn.writes & BIT(HWBP_REG_PC)))
		return regs->ARM_pc + HWBP_INSN_SIZE;
	if (decoded->insn.rn != HWBP_REG_SP || span->size < sizeof(u32) ||
	    !hwbp_arch_peek(span->addr + span->size - sizeof(u32), sizeof(u32), &target))
		return 0;
	return target.word[0];
}

bool hwbp_step_plan(struct hwbp_decoded *decoded, const struct pt_regs *regs)
{
	s32 sp_change = 0;
	u32 opcode;

	if (!hwbp_step_slot_is(HWBP_STEP_SLOT_READY) || this_cpu_ptr(hwbp_traps)->step.active ||
	    decoded->finding == HWBP_SEQUENCE_UNPROVED ||
	    (decoded->finding == HWBP_SEQUENCE_NONE &&
	     !hwbp_insn_sp_change(&decoded->insn, &sp_change)) ||
	    !step_memory_proved(decoded))
		return false;
	decoded->end_pc = step_find_end(decoded, regs);
	decoded->end_sp = regs->ARM_sp + sp_change;
	return hwbp_memory_fetch(decoded->end_pc, &opcode) &&
	       !hwbp_abort_path_runs(decoded->end_pc) && step_find_slot();
}

static void step_enable_muted(const struct hwbp_step *step, bool enabled)
{
	unsigned int type, slot;

	for (type = 0; type < HWBP_SLOT_TYPES; type++)
		hwbp_for_each_slot(slot, step->muted[type])
			hwbp_set_enabled(type, slot, enabled);
}

void hwbp_step_begin(const struct hwbp_decoded *decoded, struct pt_regs *regs)
{
	struct hwbp_step *step = &this_cpu_ptr(hwbp_traps)->step;
	unsigned long length = HWBP_INSN_SIZE;

	step->decoded = *decoded;
	if (decoded->finding == HWBP_SEQUENCE_PROVED) {
		step->saved_status = hwbp_sequence_enter(&decoded->sequence, hwbp_regs(regs));
		length = decoded->sequence.end - decoded->sequence.start;
	}
	hwbp_observe_before(&step->observation, regs->ARM_pc, &decoded->span);
	step->slot = __ffs(step_find_slot());
	step->muted[HWBP_SLOT_CODE] = step_slots_on(HWBP_SLOT_CODE, regs->ARM_pc, length);
	step->muted[HWBP_SLOT_DATA] = step_slots_on(HWBP_SLOT_DATA, decoded->span.addr,
						    decoded->span.size);
	step_enable_muted(step, false);
	hwbp_write_value(HWBP_SLOT_CODE, step->slot, decoded->end_pc);
	step->masked = interrupts_enabled(regs);
	regs->ARM_cpsr |= PSR_I_BIT;
	step->active = true;
}

static void step_restore(struct hwbp_step *step)
{
	step_enable_muted(step, true);
	hwbp_write_value(HWBP_SLOT_CODE, step->slot, HWBP_STEP_PARKING);
	hwbp_set_enabled(HWBP_SLOT_CODE, step->slot, true);
	step->active = false;
}

static noinline void step_report_sequence(struct hwbp_step *step, struct pt_regs *regs)
{
	static const u8 accesses[] = {
		[HWBP_SEQUENCE_STORED] = HWBP_ACCESS_RW,
		[HWBP_SEQUENCE_LOADED] = HWBP_ACCESS_R,
		[HWBP_SEQUENCE_SPOILT] = 0,
	};
	const struct hwbp_sequence *sequence = &step->decoded.sequence;
	union hwbp_data *new = &step->decoded.data, old;
	enum hwbp_sequence_outcome outcome;
	u32 *file = hwbp_regs(regs);

	outcome = hwbp_sequence_leave(sequence, file, step->saved_status);
	hwbp_insn_data(&sequence->store, file, new->words);
	hwbp_observe_after(&step->observation, HWBP_PASS_STEPPED, accesses[outcome],
			   hwbp_sequence_old(sequence, file, old.words) ? &old : NULL,
			   sequence->keeps_new ? new : NULL, regs);
}

static void step_report_single(struct hwbp_step *step, const struct pt_regs *regs)
{
	struct hwbp_decoded *decoded = &step->decoded;
	bool loaded = decoded->span.access == HWBP_ACCESS_R;

	if (loaded)
		hwbp_insn_data(&decoded->insn, hwbp_regs(regs), decoded->data.words);
	hwbp_observe_after(&step->observation, HWBP_PASS_STEPPED, decoded->span.access,
			   loaded ? &decoded->data : NULL, &decoded->data, regs);
}

bool hwbp_step_arrive(struct pt_regs *regs)
{
	struct hwbp_step *step = &this_cpu_ptr(hwbp_traps)->step;

	if (regs->ARM_pc == HWBP_STEP_PARKING) {
		regs->ARM_r0 = true;
		regs->ARM_pc = regs->ARM_lr & ~1UL;
		return true;
	}
	if (step->active && interrupts_enabled(regs))
		hwbp_step_abandon();
	if (!step->active || regs->ARM_pc != step->decoded.end_pc)
		return false;
	if (regs->ARM_sp != step->decoded.end_sp) {
		/*
		 * The step has arrived, and a tracer in that abort runs the same code. The kernel
		 * will still call our handler for it, as its search ignores the enable bit.
		 */
		hwbp_set_enabled(HWBP_SLOT_CODE, step->slot, false);
		return true;
	}
	step_restore(step);
	if (step->masked)
		regs->ARM_cpsr &= ~PSR_I_BIT;
	if (step->decoded.finding == HWBP_SEQUENCE_PROVED)
		step_report_sequence(step, regs);
	else
		step_report_single(step, regs);
	return true;
}

void hwbp_step_abandon(void)
{
	struct hwbp_step *step = &this_cpu_ptr(hwbp_traps)->step;
	struct hwbp_cpu_binding *binding;

	if (!step->active)
		return;
	/* Otherwise the registers may not be touched. */
	if (hwbp_debug_is_on())
		step_restore(step);
	step->active = false;
	hwbp_observe_cancel(&step->observation);
	hwbp_for_each_binding(binding)
		hwbp_gap_found(binding->account);
}
