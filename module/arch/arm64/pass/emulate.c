// SPDX-License-Identifier: GPL-2.0
/*
 * Emulation runs in the debug exception, where no watchpoint fires.
 *
 * The word may be a lock or a reference count, whose release lets another CPU free it. So memory
 * is never touched after the access itself: new values are worked out from the registers.
 */
#include <linux/sizes.h>
#include "emulate.h"

/* A pair need not be atomic, so its old value is only what a load just before it found. */
static bool emulate_pair(const struct hwbp_insn *insn, struct pt_regs *regs, unsigned long addr,
			 bool want_old, struct hwbp_emulated *result)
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
		emulate_set(insn, regs, insn->rt, first);
		emulate_set(insn, regs, insn->rt2, second);
	} else {
		first = hwbp_reg(regs, insn->rt);
		second = hwbp_reg(regs, insn->rt2);
		if (!access_store_pair(insn, addr, first, second))
			return false;
	}
	hwbp_pack_pair(first, second, insn->width, result->new);
	result->access = insn->access;
	return emulate_retire(insn, regs);
}

static bool emulate_atomic(const struct hwbp_insn *insn, struct pt_regs *regs, unsigned long addr,
			   struct hwbp_emulated *result)
{
	u64 operand = hwbp_truncate(hwbp_reg(regs, insn->rs), insn->width), old;

	if (!access_atomic(insn, addr, operand, &old))
		return false;
	emulate_set(insn, regs, insn->rt, old);
	emulate_report(result, HWBP_ACCESS_RW, old, hwbp_atomic_result(insn, old, operand));
	return emulate_retire(insn, regs);
}

/* CAS and CASP. */
static bool emulate_cas(const struct hwbp_insn *insn, struct pt_regs *regs, unsigned long addr,
			struct hwbp_emulated *result)
{
	const bool is_pair = hwbp_insn_is_pair(insn);
	const u64 expected_first = hwbp_truncate(hwbp_reg(regs, insn->rs), insn->width);
	const u64 expected_second = is_pair ? hwbp_truncate(hwbp_reg(regs, insn->rs + 1),
							    insn->width) : 0;
	const u64 new_first = hwbp_reg(regs, insn->rt), new_second = hwbp_reg(regs, insn->rt2);
	u64 first = expected_first, second = expected_second;

	if (addr & (insn->size - 1) ||
	    !(is_pair ? access_cas_pair(insn, addr, &first, &second, new_first, new_second) :
			access_cas(insn, addr, &first, new_first)))
		return false;
	hwbp_pack_pair(first, second, insn->width, result->old);
	if (first == expected_first && second == expected_second) {
		hwbp_insn_operand(insn, regs, result->new);
		result->access = HWBP_ACCESS_RW;
	} else {
		memcpy(result->new, result->old, sizeof(result->new));
		result->access = HWBP_ACCESS_R;
	}
	emulate_set(insn, regs, insn->rs, first);
	if (is_pair)
		emulate_set(insn, regs, insn->rs + 1, second);
	return emulate_retire(insn, regs);
}

bool __hwbp_emulate(const struct hwbp_insn *insn, struct pt_regs *regs, unsigned long addr,
		    bool want_old, struct hwbp_emulated *result)
{
	if (insn->form == HWBP_FORM_PAIR)
		return emulate_pair(insn, regs, addr, want_old, result);
	if (insn->form == HWBP_FORM_ATOMIC)
		return emulate_atomic(insn, regs, addr, result);
	return emulate_cas(insn, regs, addr, result);
}
