// SPDX-License-Identifier: GPL-2.0
/* Given the registers: the addresses and data of a load or store, and where a branch leads. */
#include <linux/build_bug.h>
#include <linux/kernel.h>
#include "decode.h"
#include "insn.h"

static_assert(offsetof(struct pt_regs, regs) == 0);
static_assert(offsetof(struct pt_regs, sp) == HWBP_REG_SP * sizeof(u64));
static_assert(offsetof(struct pt_regs, pc) == HWBP_REG_PC * sizeof(u64));

/* A MOPS prologue cuts a greater size down to these. */
#define MOPS_SIZE_MAX		(~0UL >> 1)
#define MOPS_MOVE_SIZE_MAX	(~0UL >> 9)

/*
 * After the prologue the registers are in one of two formats, and the C flag says which:
 *
 *				size register	pointers
 *	option A (C clear)	negative	at the end
 *	  backwards		positive	at the start
 *	option B (C set)	positive	at the start
 *	  backwards (N set)	positive	at the end
 */
static unsigned int mops_spans(const struct hwbp_insn *insn, const struct pt_regs *regs,
			       struct hwbp_span spans[HWBP_SPANS_MAX])
{
	unsigned long size = regs->regs[insn->rn], back = 0;

	if (insn->stage == HWBP_MOPS_PROLOGUE) {
		unsigned long max = insn->op == HWBP_OP_COPY ? MOPS_MOVE_SIZE_MAX : MOPS_SIZE_MAX;

		if (size > max)
			size = max;
	} else if (regs->pstate & PSR_C_BIT) {
		if (insn->op == HWBP_OP_COPY && (regs->pstate & PSR_N_BIT))
			back = size;
	} else if ((long)size < 0) {
		size = -size;
		back = size;
	}
	spans[0] = (struct hwbp_span) { regs->regs[insn->rt] - back, size, HWBP_ACCESS_W };
	if (insn->op == HWBP_OP_FILL)
		return 1;
	spans[1] = (struct hwbp_span) { regs->regs[insn->rs] - back, size, HWBP_ACCESS_R };
	return 2;
}

unsigned int hwbp_insn_spans(const struct hwbp_insn *insn, const struct pt_regs *regs,
			     unsigned int block_size, struct hwbp_span spans[HWBP_SPANS_MAX])
{
	if (insn->addressing == HWBP_ADDR_NONE)
		return 0;
	if (insn->addressing == HWBP_ADDR_MOPS)
		return mops_spans(insn, regs, spans);
	spans->access = insn->access;
	if (insn->addressing == HWBP_ADDR_BLOCK) {
		spans->addr = hwbp_base_reg(regs, insn->rn) & ~(block_size - 1UL);
		spans->size = block_size;
	} else {
		spans->addr = hwbp_insn_address(insn, regs);
		spans->size = insn->size;
	}
	return 1;
}

static void read_registers(const struct hwbp_insn *insn, const struct pt_regs *regs,
			   unsigned int first, unsigned int second, u64 data[2])
{
	if (hwbp_insn_is_pair(insn)) {
		hwbp_pack_pair(hwbp_reg(regs, first), hwbp_reg(regs, second), insn->width, data);
	} else {
		data[0] = hwbp_truncate(hwbp_reg(regs, first), insn->width);
		data[1] = 0;
	}
}

bool hwbp_insn_data(const struct hwbp_insn *insn, const struct pt_regs *regs, u64 data[2])
{
	unsigned int first = insn->rt, second = insn->rt2;

	if (insn->class != HWBP_INSN_MEMORY || insn->form == HWBP_FORM_SIMD || !insn->width ||
	    insn->unpredictable)
		return false;
	if (insn->form == HWBP_FORM_CAS) {
		first = insn->rs;
		second = first + 1;
	}
	/* What is loaded into the zero register is lost. */
	if (insn->op != HWBP_OP_STORE &&
	    (first == HWBP_REG_ZR || (hwbp_insn_is_pair(insn) && second == HWBP_REG_ZR)))
		return false;
	read_registers(insn, regs, first, second, data);
	return true;
}

void hwbp_insn_operand(const struct hwbp_insn *insn, const struct pt_regs *regs, u64 operand[2])
{
	read_registers(insn, regs, insn->form == HWBP_FORM_CAS ? insn->rt : insn->rs, insn->rt2,
		       operand);
}

u64 hwbp_atomic_result(const struct hwbp_insn *insn, u64 old, u64 operand)
{
	bool less = a64_sign_extend(old, insn->width) < a64_sign_extend(operand, insn->width);

	switch (insn->op) {
	case HWBP_OP_ADD:
		return hwbp_truncate(old + operand, insn->width);
	case HWBP_OP_CLR:
		return old & ~operand;
	case HWBP_OP_EOR:
		return old ^ operand;
	case HWBP_OP_SET:
		return old | operand;
	case HWBP_OP_SMAX:
		return less ? operand : old;
	case HWBP_OP_SMIN:
		return less ? old : operand;
	case HWBP_OP_UMAX:
		return old < operand ? operand : old;
	case HWBP_OP_UMIN:
		return old < operand ? old : operand;
	default:
		return operand;
	}
}

static bool condition_holds(unsigned int cond, u64 pstate)
{
	bool n = pstate & PSR_N_BIT, z = pstate & PSR_Z_BIT;
	bool c = pstate & PSR_C_BIT, v = pstate & PSR_V_BIT;
	const bool holds[] = { z, c, n, v, c && !z, n == v, n == v && !z };

	/* Each odd condition is the opposite of the one before, but NV means always, as AL does. */
	return cond / 2 == ARRAY_SIZE(holds) || holds[cond / 2] != cond % 2;
}

bool hwbp_branch_taken(const struct hwbp_insn *insn, const struct pt_regs *regs)
{
	u64 value = hwbp_reg(regs, insn->rt);

	switch (insn->op) {
	case HWBP_OP_B_COND:
		return condition_holds(insn->cond, regs->pstate);
	case HWBP_OP_CBZ:
		return !hwbp_truncate(value, insn->width);
	case HWBP_OP_CBNZ:
		return hwbp_truncate(value, insn->width);
	case HWBP_OP_TBZ:
		return !(value >> insn->bit & 1);
	case HWBP_OP_TBNZ:
		return value >> insn->bit & 1;
	default:
		return true;
	}
}

void hwbp_insn_follow(const struct hwbp_insn *insn, struct pt_regs *regs)
{
	u64 next = regs->pc + HWBP_INSN_SIZE;

	if (insn->class != HWBP_INSN_BRANCH || !hwbp_branch_taken(insn, regs))
		regs->pc = next;
	else if (hwbp_branch_is_indirect(insn))
		regs->pc = hwbp_reg(regs, insn->rn);
	else
		regs->pc += insn->offset;
	if (hwbp_branch_is_call(insn))
		regs->regs[HWBP_REG_LR] = next;

	/*
	 * What BR would set depends on whether its page is guarded. Zero suits every target, at
	 * the price of one landing pad that goes unchecked.
	 */
	regs->pstate &= ~(u64)PSR_BTYPE_MASK;
}
