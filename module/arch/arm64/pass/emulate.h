/* SPDX-License-Identifier: GPL-2.0 */
/* Performing a load or store in the handler, in the trapped code's stead. */
#ifndef HWBP_ARM64_EMULATE_H
#define HWBP_ARM64_EMULATE_H

#include <asm/debug-monitors.h>
#include "cpu/access.h"
#include "insn/decode.h"

/* The accessed bytes in memory order, zero above the access's size. */
struct hwbp_emulated {
	u64 old[2], new[2];
	enum hwbp_access access;	/* a CAS that fails has only read */
};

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

/* Perform and retire a HWBP_OP_INVALIDATE. Returns false, with nothing changed, if it faults. */
static inline bool hwbp_emulate_invalidate(const struct hwbp_insn *insn, struct pt_regs *regs)
{
	return access_invalidate(a64_field(insn->opcode, 7, 5), regs->regs[insn->rn]) &&
	       emulate_retire(insn, regs);
}

/* Pairs and atomics. A single load or store, which most hits are, is inline. */
bool __hwbp_emulate(const struct hwbp_insn *insn, struct pt_regs *regs, unsigned long addr,
		    bool want_old, struct hwbp_emulated *result);

/*
 * Perform the emulable @insn on @addr with its own ordering and atomicity, and retire it in @regs:
 * data registers, write-back, pc, BTYPE and SS. The caller has proved that @addr is normal
 * write-back memory that permits the access. If @want_old, a store also yields what it replaced.
 * Returns false, with nothing changed, if the access is unaligned, crosses a page or faults all
 * the same.
 */
static __always_inline bool hwbp_emulate(const struct hwbp_insn *insn, struct pt_regs *regs,
					 unsigned long addr, bool want_old,
					 struct hwbp_emulated *result)
{
	struct hwbp_emulated other;	/* so that @result can stay in registers */

	if (unlikely(addr & (insn->width - 1UL)))
		return false;
	if (insn->form == HWBP_FORM_SINGLE && insn->op == HWBP_OP_STORE)
		return emulate_store(insn, regs, addr, want_old, result);
	if (insn->form == HWBP_FORM_SINGLE)
		return emulate_load(insn, regs, addr, result);
	if (!__hwbp_emulate(insn, regs, addr, want_old, &other))
		return false;
	*result = other;
	return true;
}

#endif
