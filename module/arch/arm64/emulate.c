// SPDX-License-Identifier: GPL-2.0
/*
 * Emulation runs in the debug exception, where no watchpoint fires.
 *
 * The word may be a lock or a reference count, whose release lets another CPU free it. So memory
 * is never touched after the access itself: new values are worked out from the registers.
 */
#include <linux/build_bug.h>
#include <linux/sizes.h>
#include <asm/debug-monitors.h>

#include "decode.h"
#include "emulate.h"
#include "emulate_access.h"

static_assert(!IS_ENABLED(CONFIG_CPU_BIG_ENDIAN), "hwbp needs a little-endian arm64 kernel");

static __always_inline bool retire(const struct hwbp_insn *insn, struct pt_regs *regs)
{
	if (insn->writeback)
		regs->regs[insn->rn] += insn->writeback;
	regs->pc += HWBP_INSN_SIZE;
	regs->pstate &= ~(u64)(PSR_BTYPE_MASK | DBG_SPSR_SS);
	return true;
}

static __always_inline void load_register(const struct hwbp_insn *insn, struct pt_regs *regs,
					  unsigned int reg, u64 value)
{
	if (insn->signed_to)
		value = hwbp_truncate(a64_sign_extend(value, insn->width), insn->signed_to);
	pt_regs_write_reg(regs, (int)reg, value);
}

static __always_inline void report(struct hwbp_emulated *result, enum hwbp_access access, u64 old,
				   u64 new)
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
	u64 value = hwbp_truncate(hwbp_reg(regs, insn->rt), insn->width), old = 0;

	if (want_old ? !access_exchange(insn, addr, value, &old) : !access_store(insn, addr, value))
		return false;

	report(result, HWBP_ACCESS_W, old, value);
	return retire(insn, regs);
}

static __always_inline bool emulate_load(const struct hwbp_insn *insn, struct pt_regs *regs,
					 unsigned long addr, struct hwbp_emulated *result)
{
	u64 value;

	if (!access_load(insn, addr, &value))
		return false;

	load_register(insn, regs, insn->rt, value);
	report(result, HWBP_ACCESS_R, value, value);
	return retire(insn, regs);
}

/* A pair need not be atomic, so its old value is only what a load just before it found. */
static noinline bool emulate_pair(const struct hwbp_insn *insn, struct pt_regs *regs,
				  unsigned long addr, bool want_old, struct hwbp_emulated *result)
{
	bool load = insn->op == HWBP_OP_LOAD;
	u64 first = 0, second = 0;

	/* Nothing is known of the next page, and a fault there could leave half a store. */
	if (addr % SZ_4K + insn->size > SZ_4K)
		return false;

	if ((load || want_old) && !access_load_pair(insn, addr, &first, &second))
		return false;
	hwbp_pack_pair(first, second, insn->width, result->old);

	if (load) {
		load_register(insn, regs, insn->rt, first);
		load_register(insn, regs, insn->rt2, second);
	} else {
		first = hwbp_reg(regs, insn->rt);
		second = hwbp_reg(regs, insn->rt2);
		if (!access_store_pair(insn, addr, first, second))
			return false;
	}
	hwbp_pack_pair(first, second, insn->width, result->new);
	result->access = insn->access;
	return retire(insn, regs);
}

static noinline bool emulate_atomic(const struct hwbp_insn *insn, struct pt_regs *regs,
				    unsigned long addr, struct hwbp_emulated *result)
{
	u64 operand = hwbp_truncate(hwbp_reg(regs, insn->rs), insn->width), old;

	if (!access_atomic(insn, addr, operand, &old))
		return false;

	load_register(insn, regs, insn->rt, old);
	report(result, HWBP_ACCESS_RW, old, hwbp_atomic_result(insn, old, operand));
	return retire(insn, regs);
}

static noinline bool emulate_cas(const struct hwbp_insn *insn, struct pt_regs *regs,
				 unsigned long addr, struct hwbp_emulated *result)
{
	u64 expected = hwbp_truncate(hwbp_reg(regs, insn->rs), insn->width), old = expected;
	u64 new = hwbp_truncate(hwbp_reg(regs, insn->rt), insn->width);

	if (!access_cas(insn, addr, &old, new))
		return false;

	load_register(insn, regs, insn->rs, old);
	if (old == expected)
		report(result, HWBP_ACCESS_RW, old, new);
	else
		report(result, HWBP_ACCESS_R, old, old);
	return retire(insn, regs);
}

static noinline bool emulate_cas_pair(const struct hwbp_insn *insn, struct pt_regs *regs,
				      unsigned long addr, struct hwbp_emulated *result)
{
	u64 expected_first = hwbp_truncate(hwbp_reg(regs, insn->rs), insn->width);
	u64 expected_second = hwbp_truncate(hwbp_reg(regs, insn->rs + 1), insn->width);
	u64 new_first = hwbp_reg(regs, insn->rt), new_second = hwbp_reg(regs, insn->rt2);
	u64 first = expected_first, second = expected_second;

	if (addr & (insn->size - 1) ||
	    !access_cas_pair(insn, addr, &first, &second, new_first, new_second))
		return false;

	load_register(insn, regs, insn->rs, first);
	load_register(insn, regs, insn->rs + 1, second);
	hwbp_pack_pair(first, second, insn->width, result->old);
	if (first == expected_first && second == expected_second) {
		hwbp_pack_pair(new_first, new_second, insn->width, result->new);
		result->access = HWBP_ACCESS_RW;
	} else {
		hwbp_pack_pair(first, second, insn->width, result->new);
		result->access = HWBP_ACCESS_R;
	}
	return retire(insn, regs);
}

bool hwbp_emulate(const struct hwbp_insn *insn, struct pt_regs *regs, unsigned long addr,
		  bool want_old, struct hwbp_emulated *result)
{
	if (unlikely(addr & (insn->width - 1)))
		return false;

	if (likely(insn->form == HWBP_FORM_SINGLE)) {
		if (insn->op == HWBP_OP_STORE)
			return emulate_store(insn, regs, addr, want_old, result);
		return emulate_load(insn, regs, addr, result);
	}

	if (insn->form == HWBP_FORM_PAIR)
		return emulate_pair(insn, regs, addr, want_old, result);
	if (insn->form == HWBP_FORM_ATOMIC)
		return emulate_atomic(insn, regs, addr, result);
	if (hwbp_insn_is_pair(insn))
		return emulate_cas_pair(insn, regs, addr, result);
	return emulate_cas(insn, regs, addr, result);
}
