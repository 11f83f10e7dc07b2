// SPDX-License-Identifier: GPL-2.0
/* What a decoded instruction does with a given set of registers. */
#include <linux/bitops.h>
#include "insn.h"

#define FLAG_N		BIT(31)
#define FLAG_Z		BIT(30)
#define FLAG_C		BIT(29)
#define FLAG_V		BIT(28)
#define STATE_THUMB	BIT(5)

enum shift_type { SHIFT_LSL, SHIFT_LSR, SHIFT_ASR, SHIFT_ROR };

bool hwbp_insn_runs(const struct hwbp_insn *insn, const u32 *regs)
{
	u32 psr = regs[HWBP_REG_PSR];
	bool n = psr & FLAG_N, z = psr & FLAG_Z, c = psr & FLAG_C, v = psr & FLAG_V;
	const bool holds[] = { z, c, n, v, c && !z, n == v, !z && n == v, true };

	/* Each odd condition is the opposite of the one before. */
	return holds[insn->cond / 2] != insn->cond % 2;
}

bool hwbp_insn_sp_change(const struct hwbp_insn *insn, s32 *change)
{
	*change = 0;
	if (insn->class == HWBP_INSN_OPAQUE)
		return false;
	if (!(insn->writes & BIT(HWBP_REG_SP)))
		return true;
	if (insn->rn != HWBP_REG_SP)
		return false;
	if (insn->class == HWBP_INSN_MEMORY) {
		*change = insn->writeback;
		return insn->writeback && !insn->indexed && !(insn->list & BIT(HWBP_REG_SP));
	}
	*change = insn->offset;
	return insn->op == HWBP_OP_ADD_IMM;
}

static u32 operand(const u32 *regs, unsigned int reg)
{
	return regs[reg] + (reg == HWBP_REG_PC ? HWBP_PC_AHEAD : 0);
}

/* What the offset and the write-back are multiples of. Only LSL can shift by 0. */
static u32 operand_unit(const struct hwbp_insn *insn, const u32 *regs)
{
	unsigned int shift = insn->shift;
	u32 index = regs[insn->rm];

	if (!insn->indexed)
		return 1;
	switch (insn->shift_type) {
	case SHIFT_LSL:
		return index << shift;
	case SHIFT_LSR:
		return shift ? index >> shift : 0;
	case SHIFT_ASR:
		return (s32)index >> (shift ?: 31);
	default:
		if (shift)
			return index >> shift | index << (32 - shift);
		return index >> 1 | (regs[HWBP_REG_PSR] & FLAG_C ? BIT(31) : 0);
	}
}

struct hwbp_span hwbp_insn_span(const struct hwbp_insn *insn, const u32 *regs)
{
	u32 addr = operand(regs, insn->rn) + insn->offset * operand_unit(insn, regs);

	return (struct hwbp_span) { addr, insn->size, insn->access };
}

u32 hwbp_insn_new_base(const struct hwbp_insn *insn, const u32 *regs)
{
	return regs[insn->rn] + insn->writeback * operand_unit(insn, regs);
}

void hwbp_insn_data(const struct hwbp_insn *insn, const u32 *regs, u32 data[HWBP_DATA_WORDS])
{
	u32 list;

	for (list = insn->list; list; list &= list - 1) {
		unsigned int reg = __builtin_ctz(list);

		*data++ = insn->access == HWBP_ACCESS_W ? operand(regs, reg) : regs[reg];
	}
}

void hwbp_insn_retire(const struct hwbp_insn *insn, u32 *regs, const u32 *data)
{
	u32 list;

	regs[insn->rn] = hwbp_insn_new_base(insn, regs);
	regs[HWBP_REG_PC] += HWBP_INSN_SIZE;
	if (insn->access != HWBP_ACCESS_R)
		return;
	for (list = insn->list; list; list &= list - 1, data++)
		regs[__builtin_ctz(list)] =
			insn->is_signed ? sign_extend32(*data, 8 * insn->size - 1) : *data;
}

void hwbp_insn_follow(const struct hwbp_insn *insn, u32 *regs)
{
	u32 pc = regs[HWBP_REG_PC];
	u32 target = insn->op == HWBP_OP_JUMP ? pc + insn->offset : regs[insn->rm];

	if (hwbp_insn_is_call(insn))
		regs[HWBP_REG_LR] = pc + HWBP_INSN_SIZE;
	if (target & 1)
		regs[HWBP_REG_PSR] |= STATE_THUMB;
	regs[HWBP_REG_PC] = target & ~1U;
}
