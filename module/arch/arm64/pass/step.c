// SPDX-License-Identifier: GPL-2.0
/*
 * The step. The kernel's own single step leaves interrupts open, and its exception spoils a
 * store-exclusive. Ours masks I and F in the saved PSTATE, and points a breakpoint, the step slot,
 * at the first instruction after the access.
 *
 * With interrupts masked nothing can rescue a step that does not arrive, and a fault would inherit
 * the mask. So a step begins only when its end is certain and its memory is proved.
 */
#include "hit/gap.h"
#include "cpu/memory.h"
#include "step.h"

#define STEP_MASK	(PSR_I_BIT | PSR_F_BIT)
#define KERNEL_FIRST	GENMASK(63, 55)
#define NO_SLOT		ARM_MAX_BRP

struct hwbp_step __percpu *hwbp_steps __ro_after_init;
void (*hwbp_step_slot_found)(unsigned int slot) __ro_after_init;

asm("	.pushsection .text\n"
"	.balign	4\n"
"	.global	hwbp_step_probe, hwbp_step_rest\n"
"hwbp_step_probe:\n"
"	ret\n"
"hwbp_step_rest:\n"
"	brk	#0x800\n"
"	.popsection\n");

static unsigned long step_find_slot(void)
{
	return hwbp_slots_within(HWBP_SLOT_CODE, hwbp_step_parking(), hwbp_step_parking());
}

static __always_inline bool step_slot_is_enabled(unsigned int slot)
{
	return hwbp_read_ctrl(HWBP_SLOT_CODE, slot) & HWBP_CTRL_ENABLE;
}

/*
 * perf gives out new slot numbers whenever it reschedules the CPU's events, and then takes the
 * enable bit from the task that it happens to interrupt. Or the slot has been handed over.
 */
static noinline bool step_recover_slot(struct hwbp_step *step)
{
	unsigned long slot = step_find_slot();

	if (!slot)
		return false;
	step->slot = __ffs(slot);
	hwbp_set_enabled(HWBP_SLOT_CODE, step->slot, true);
	hwbp_step_slot_found(step->slot);
	return true;
}

static __always_inline bool step_wait_at(struct hwbp_step *step, unsigned long end)
{
	if (unlikely(hwbp_read_value(HWBP_SLOT_CODE, step->slot) != hwbp_step_parking() ||
		     !step_slot_is_enabled(step->slot)) && !step_recover_slot(step))
		return false;
	step->end = end;
	step->masked = 0;
	step->observing = false;
	step->active = true;
	hwbp_write_value(HWBP_SLOT_CODE, step->slot, end);
	return true;
}

static void step_mask(struct hwbp_step *step, u64 mask, struct pt_regs *regs)
{
	step->masked = ~regs->pstate & mask;
	regs->pstate |= mask;
}

bool hwbp_step_in_sequence(unsigned long pc)
{
	struct hwbp_sequence sequence;

	return hwbp_sequence_find(pc, hwbp_memory_fetch, &sequence) != HWBP_SEQUENCE_NONE;
}

/* The whole loop is one access, as the atomic instruction that it stands for would be. */
static void step_widen(const struct hwbp_step *step, struct hwbp_decoded *decoded,
		       const struct pt_regs *regs)
{
	decoded->nr_spans = hwbp_insn_spans(&step->sequence.store, regs, 0, decoded->spans);
	decoded->spans[0].addr = hwbp_arch_untag(decoded->spans[0].addr);
	decoded->spans[0].access = HWBP_ACCESS_RW;
}

/* Returns the pc at which the step will end, or 0 if that is not certain. */
static unsigned long step_plan(struct hwbp_step *step, const struct hwbp_decoded *decoded,
			       bool seek_sequence)
{
	enum hwbp_sequence_finding finding = HWBP_SEQUENCE_NONE;
	const struct hwbp_insn *insn = decoded->insn;
	unsigned long end;

	if (seek_sequence)
		finding = hwbp_sequence_find(decoded->pc, hwbp_memory_fetch, &step->sequence);
	switch (finding) {
	case HWBP_SEQUENCE_PROVED:
		step->kind = HWBP_STEP_SEQUENCE;
		step->start = step->sequence.start;
		return step->sequence.end;
	case HWBP_SEQUENCE_UNPROVED:
		return 0;
	case HWBP_SEQUENCE_NONE:
		break;
	}
	step->kind = HWBP_STEP_SINGLE;
	step->start = decoded->pc;
	if (insn->class == HWBP_INSN_PLAIN)
		return decoded->pc + HWBP_INSN_SIZE;
	/* A NOP or a branch may be patched into another before it runs. */
	if (insn->class != HWBP_INSN_MEMORY || insn->form == HWBP_FORM_UNPRIVILEGED)
		return 0;
	if (insn->form != HWBP_FORM_MOPS)
		return decoded->pc + HWBP_INSN_SIZE;
	end = hwbp_mops_end(decoded->pc, hwbp_memory_fetch);
	step->kind = HWBP_STEP_MOPS;
	step->start = end - 3 * HWBP_INSN_SIZE;
	return end;
}

/*
 * A tag fault may lead to a fixup, and never to the step's end. Tags can change at any time, so we
 * check them in the CPU's place, and add to @mask what keeps it from checking again.
 */
static bool step_prove_tags(const struct hwbp_insn *insn, const struct pt_regs *regs, u64 *mask)
{
	struct hwbp_span spans[HWBP_SPANS_MAX];
	unsigned int i, count;

	if (!IS_ENABLED(CONFIG_KASAN_HW_TAGS) || insn->class != HWBP_INSN_MEMORY ||
	    !hwbp_insn_checks_tags(insn))
		return true;
	count = hwbp_insn_spans(insn, regs, hwbp_zero_block_size(read_sysreg(dczid_el0)), spans);
	for (i = 0; i < count; i++) {
		if (!hwbp_tag_can_fault(spans[i].addr, regs->pstate, read_sysreg(sctlr_el1)))
			continue;
		if (!hwbp_tags_match(&spans[i]))
			return false;
		*mask |= PSR_TCO_BIT;
	}
	return true;
}

bool hwbp_step_begin(struct hwbp_step *step, struct hwbp_decoded *decoded, struct pt_regs *regs)
{
	const struct hwbp_insn *insn = decoded->insn;
	const struct hwbp_decoded *access = decoded;
	struct hwbp_decoded whole;
	u64 mask = STEP_MASK;
	unsigned long end;
	unsigned int i;

	if (step->active) {
		if (decoded->pc - step->start >= step->end - step->start)
			return false;
		if (step->kind == HWBP_STEP_SEQUENCE)
			step_widen(step, decoded, regs);
		return true;
	}
	if (!hwbp_step_slot_is(HWBP_STEP_SLOT_READY))
		return false;
	end = step_plan(step, decoded,
			insn->class != HWBP_INSN_MEMORY || insn->form == HWBP_FORM_EXCLUSIVE);
	if (!end)
		return false;
	if (step->kind == HWBP_STEP_SEQUENCE) {
		whole = *decoded;
		step_widen(step, &whole, regs);
		access = &whole;
		insn = &step->sequence.store;
	}
	for (i = 0; i < access->nr_spans; i++)
		if (!hwbp_memory_proved(&access->spans[i]))
			return false;
	if (!step_prove_tags(insn, regs, &mask) || !step_wait_at(step, end))
		return false;
	if (access != decoded)
		*decoded = whole;
	step_mask(step, mask, regs);
	return true;
}

void hwbp_step_mute(struct hwbp_step *step, enum hwbp_slot_type type, unsigned long slots)
{
	unsigned int slot;

	step->muted[type] |= slots;
	hwbp_for_each_slot(slot, slots)
		hwbp_set_enabled(type, slot, false);
}

/* Point @slots at address 0, where nothing is mapped. That holds through the kernel's step too. */
static void step_move(struct hwbp_step *step, enum hwbp_slot_type type, unsigned long slots)
{
	unsigned int slot;

	if (type == HWBP_SLOT_CODE)
		slots &= ~BIT(step->slot);
	hwbp_for_each_slot(slot, slots & ~step->moved[type]) {
		step->home[type][slot] = hwbp_read_value(type, slot);
		hwbp_write_value(type, slot, 0);
	}
	step->moved[type] |= slots;
}

void hwbp_step_clear_way(struct hwbp_step *step)
{
	step_move(step, HWBP_SLOT_DATA, hwbp_slots_within(HWBP_SLOT_DATA, KERNEL_FIRST, ULONG_MAX));
	step_move(step, HWBP_SLOT_CODE,
		  hwbp_slots_within(HWBP_SLOT_CODE, step->start, step->end - 1));
}

static __always_inline void step_restore_slots(struct hwbp_step *step, enum hwbp_slot_type type)
{
	unsigned int slot;

	hwbp_for_each_slot(slot, step->moved[type])
		hwbp_write_value(type, slot, step->home[type][slot]);
	hwbp_for_each_slot(slot, step->muted[type])
		hwbp_set_enabled(type, slot, true);
	step->moved[type] = 0;
	step->muted[type] = 0;
}

static __always_inline void step_restore(struct hwbp_step *step)
{
	step_restore_slots(step, HWBP_SLOT_CODE);
	step_restore_slots(step, HWBP_SLOT_DATA);
	hwbp_write_value(HWBP_SLOT_CODE, step->slot, hwbp_step_parking());
	step->active = false;
}

unsigned long hwbp_step_arrive(struct hwbp_step *step, struct pt_regs *regs)
{
	const struct hwbp_sequence *sequence;

	if (!step->active || regs->pc != step->end)
		return 0;
	step_restore(step);
	regs->pstate &= ~step->masked;
	if (!step->observing)
		return 0;
	sequence = step->kind == HWBP_STEP_SEQUENCE ? &step->sequence : NULL;
	return hwbp_observe_after(&step->observation, sequence, regs) ? step->writers : 0;
}

/*
 * The kernel decides whether to step for a watchpoint before it calls the handler, and for a
 * breakpoint afterwards. So take one more exception, from the step slot, on this very instruction.
 */
void hwbp_step_begin_kernel(enum hwbp_slot_type type, unsigned long slots, struct pt_regs *regs)
{
	struct hwbp_step *step = this_cpu_ptr(hwbp_steps);

	if (step->active) {
		step_move(step, type, slots);
		return;
	}
	if (!step_wait_at(step, regs->pc))
		return;
	step->kind = HWBP_STEP_KERNEL;
	step->start = regs->pc;
	step_mask(step, STEP_MASK, regs);
	step_move(step, HWBP_SLOT_CODE, hwbp_slots_within(HWBP_SLOT_CODE, regs->pc, regs->pc));
	if (type == HWBP_SLOT_DATA)
		hwbp_step_mute(step, type, hwbp_slots_within(type, KERNEL_FIRST, ULONG_MAX));
}

/*
 * At the end of its step the kernel enables every slot: those that we have muted, and the step
 * slot, which shows that it did. The next step then has to find its slot again.
 */
void hwbp_step_hand_over(struct hwbp_step *step, struct pt_regs *regs)
{
	step->muted[HWBP_SLOT_DATA] = 0;
	hwbp_step_arrive(step, regs);
	hwbp_set_enabled(HWBP_SLOT_CODE, step->slot, false);
	step->slot = NO_SLOT;
}

void hwbp_step_abandon(void)
{
	struct hwbp_step *step = this_cpu_ptr(hwbp_steps);
	struct hwbp_cpu_binding *binding;

	if (!step->active)
		return;
	step_restore(step);
	isb();
	if (step->observing)
		hwbp_observe_cancel(&step->observation);
	hwbp_for_each_binding(binding)
		hwbp_gap_found(binding->account);
}

bool hwbp_step_try(enum hwbp_step_kind kind)
{
	struct hwbp_step *step = this_cpu_ptr(hwbp_steps);
	bool began, fired;

	scoped_guard(hwbp_exceptions) {
		step->kind = kind;
		step->start = (unsigned long)hwbp_step_probe;
		began = step_wait_at(step, step->start);
		isb();
	}
	hwbp_step_probe();
	guard(hwbp_exceptions)();
	fired = began && !step->active && step_slot_is_enabled(__ffs(step_find_slot()));
	if (step->active)
		step_restore(step);
	step_recover_slot(step);
	isb();
	return fired;
}
