/* SPDX-License-Identifier: GPL-2.0 */
/* Emulating the load or store of one register, which is most hits, and so is inline. */
#ifndef HWBP_ARM64_EMULATE_SINGLE_H
#define HWBP_ARM64_EMULATE_SINGLE_H

#include <asm/debug-monitors.h>

#include "decode.h"
#include "emulate.h"
#include "emulate_access.h"

static __always_inline bool emulate_retire(const struct hwbp_insn *insn, struct pt_regs *regs)
{
	if (insn->writeback)
		regs->regs[insn->rn] += insn->writeback;
	regs->pc += HWBP_INSN_SIZE;
	regs->pstate &= ~(u64)(PSR_BTYPE_MASK | DBG_SPSR_SS);
	return true;
}

static __always_inline void emulate_set(const struct hwbp_insn *insn, struct pt_regs *regs,
					unsigned int reg, u64 value)
{
	if (insn->signed_to)
		value = hwbp_truncate(a64_sign_extend(value, insn->width), insn->signed_to);
	pt_regs_write_reg(regs, (int)reg, value);
}

static __always_inline void emulate_report(struct hwbp_emulated *result, enum hwbp_access access,
					   u64 old, u64 new)
{
	result->old[0] = old;
	result->old[1] = 0;
	result->new[0] = new;
	result->new[1] = 0;
	result->access = access;
}

static __always_inline bool emulate_store(const struct hwbp_insn *insn, struct pt_regs *regs,
					  unsigned long addr, bool want_old,
					  struct hwbp_emulated *result)
{
	u64 value = hwbp_reg(regs, insn->rt), old = 0;

	if (want_old ? !access_exchange(insn, addr, value, &old) : !access_store(insn, addr, value))
		return false;

	emulate_report(result, HWBP_ACCESS_W, old, hwbp_truncate(value, insn->width));
	return emulate_retire(insn, regs);
}

static __always_inline bool emulate_load(const struct hwbp_insn *insn, struct pt_regs *regs,
					 unsigned long addr, struct hwbp_emulated *result)
{
	u64 value;

	if (!access_load(insn, addr, &value))
		return false;

	emulate_set(insn, regs, insn->rt, value);
	emulate_report(result, HWBP_ACCESS_R, value, value);
	return emulate_retire(insn, regs);
}

/* hwbp_emulate() for HWBP_FORM_SINGLE and an aligned @addr. */
static __always_inline bool hwbp_emulate_single(const struct hwbp_insn *insn, struct pt_regs *regs,
						unsigned long addr, bool want_old,
						struct hwbp_emulated *result)
{
	if (insn->op == HWBP_OP_STORE)
		return emulate_store(insn, regs, addr, want_old, result);
	return emulate_load(insn, regs, addr, result);
}

#endif
