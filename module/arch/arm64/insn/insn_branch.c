// SPDX-License-Identifier: GPL-2.0
/* Where a decoded branch leads, given the registers. */
#include "decode.h"
#include "insn.h"

static bool condition_holds(unsigned int cond, u64 pstate)
{
	bool n = pstate & PSR_N_BIT, z = pstate & PSR_Z_BIT;
	bool c = pstate & PSR_C_BIT, v = pstate & PSR_V_BIT;
	bool inverted = cond & 1;

	switch (cond >> 1) {
	case 0:		/* EQ, NE */
		return z != inverted;
	case 1:		/* CS, CC */
		return c != inverted;
	case 2:		/* MI, PL */
		return n != inverted;
	case 3:		/* VS, VC */
		return v != inverted;
	case 4:		/* HI, LS */
		return (c && !z) != inverted;
	case 5:		/* GE, LT */
		return (n == v) != inverted;
	case 6:		/* GT, LE */
		return (n == v && !z) != inverted;
	default:	/* AL, and NV, which also means always */
		return true;
	}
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
