// SPDX-License-Identifier: GPL-2.0
/* Where a function has set up its frame, or its canary. Pure code. */
#include "decode.h"
#include "insn.h"

#define SCAN_MAX	128	/* instructions */
#define PATCHED_WORDS	3	/* BTI, and the two that ftrace turns into a call */
#define ADD_TO_SP_MASK	0xff0003ff
#define ADD_TO_SP	0x910003ff	/* add sp, sp, #N */
#define SAVED_FIRST	19	/* x19 to x30 are the callee's to save */

static bool is_word(const struct hwbp_insn *insn, enum hwbp_insn_op op)
{
	return insn->class == HWBP_INSN_MEMORY && insn->form == HWBP_FORM_SINGLE &&
	       insn->op == op && insn->addressing == HWBP_ADDR_OFFSET && insn->size == sizeof(u64);
}

static bool saves_register(const struct hwbp_insn *insn)
{
	return insn->class == HWBP_INSN_MEMORY && insn->op == HWBP_OP_STORE &&
	       insn->rn == HWBP_REG_SP && insn->rt >= SAVED_FIRST && insn->rt != HWBP_REG_ZR;
}

static bool leaves_frame(const struct hwbp_insn *insn)
{
	return (insn->opcode & ADD_TO_SP_MASK) == ADD_TO_SP ||
	       (insn->class == HWBP_INSN_MEMORY && insn->rn == HWBP_REG_SP && insn->writeback > 0);
}

/* Only the straight run up to the first branch is sure to be run by every call. */
static bool next_insn(unsigned long function, unsigned int index, hwbp_fetch_t fetch,
		      struct hwbp_insn *insn)
{
	if (index == SCAN_MAX || !hwbp_fetch_insn(function + index * HWBP_INSN_SIZE, fetch, insn))
		return false;
	return insn->class != HWBP_INSN_BRANCH || (index < PATCHED_WORDS && insn->op == HWBP_OP_BL);
}

unsigned long hwbp_prologue_end(unsigned long function, hwbp_fetch_t fetch)
{
	unsigned long end = 0;
	struct hwbp_insn insn;
	unsigned int i;

	for (i = 0; next_insn(function, i, fetch, &insn); i++) {
		if (end && (insn.class == HWBP_INSN_BRANCH || leaves_frame(&insn)))
			break;
		if ((insn.class != HWBP_INSN_OPAQUE && insn.writes & 1U << HWBP_REG_SP) ||
		    (end && saves_register(&insn)))
			end = function + (i + 1) * HWBP_INSN_SIZE;
	}
	return end;
}

unsigned long hwbp_canary_store(unsigned long function, hwbp_fetch_t fetch, s32 offset_in_task,
				struct hwbp_insn *store)
{
	unsigned int i, canary = HWBP_REG_ZR;

	for (i = 0; next_insn(function, i, fetch, store); i++) {
		if (is_word(store, HWBP_OP_STORE) && canary != HWBP_REG_ZR && store->rt == canary &&
		    (store->rn == HWBP_REG_SP || store->rn == HWBP_REG_FP))
			return function + i * HWBP_INSN_SIZE;
		if (is_word(store, HWBP_OP_LOAD) && store->offset == offset_in_task)
			canary = store->rt;
	}
	return 0;
}
