// SPDX-License-Identifier: GPL-2.0
/*
 * The unwind tables describe a function's frame only when it is whole. To learn how much of it
 * exists at some pc, read on along one path, until it saves LR, calls or returns.
 */
#include "insn.h"

#define PATH_MAX_INSNS	48

#define PUSH_LR		0xe52de004
#define MCOUNT_OFF	0xe28dd004	/* add sp, sp, #4 */

/* ftrace's hook is a push of LR, and then a call or an addition that drops it again. */
static bool frame_is_mcount(u32 pc, hwbp_fetch_t fetch)
{
	struct hwbp_insn push, next;

	return hwbp_insn_read(pc, fetch, &push) && push.opcode == PUSH_LR &&
	       hwbp_insn_read(pc + HWBP_INSN_SIZE, fetch, &next) &&
	       (next.opcode == MCOUNT_OFF || hwbp_insn_is_call(&next));
}

enum hwbp_frame_state hwbp_frame_state(u32 pc, hwbp_fetch_t fetch, s32 *sp_offset)
{
	bool lr_intact = true;
	unsigned int count;

	/* The hook comes right after the prologue. */
	*sp_offset = frame_is_mcount(pc - HWBP_INSN_SIZE, fetch) ? sizeof(u32) : 0;
	if (*sp_offset)
		return HWBP_FRAME_BEFORE_CALL;
	for (count = 0; count < PATH_MAX_INSNS; count++, pc += HWBP_INSN_SIZE) {
		struct hwbp_insn insn;
		s32 change;

		if (!hwbp_insn_read(pc, fetch, &insn))
			break;
		if (hwbp_insn_is_call(&insn) || frame_is_mcount(pc, fetch))
			return HWBP_FRAME_BEFORE_CALL;
		/* This is the path on which no condition holds. */
		if (insn.cond != HWBP_COND_ALWAYS) {
			lr_intact &= !(insn.writes & BIT(HWBP_REG_LR));
			continue;
		}
		if (!hwbp_insn_sp_change(&insn, &change))
			break;
		if (change < 0 && insn.access == HWBP_ACCESS_W && insn.list & BIT(HWBP_REG_LR))
			return lr_intact && !*sp_offset ? HWBP_FRAME_IN_LR : HWBP_FRAME_UNKNOWN;
		*sp_offset += change;
		if (insn.op == HWBP_OP_JUMP) {
			pc += insn.offset - HWBP_INSN_SIZE;
		} else if (insn.op == HWBP_OP_JUMP_REG) {
			if (insn.rm != HWBP_REG_LR)
				break;
			return lr_intact ? HWBP_FRAME_IN_LR : HWBP_FRAME_ON_STACK;
		} else if (insn.writes & BIT(HWBP_REG_PC)) {
			return change > 0 ? HWBP_FRAME_ON_STACK : HWBP_FRAME_UNKNOWN;
		}
		lr_intact &= !(insn.writes & BIT(HWBP_REG_LR));
	}
	return HWBP_FRAME_UNKNOWN;
}
