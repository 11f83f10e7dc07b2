// SPDX-License-Identifier: GPL-2.0
/*
 * The top of the A64 decoder. Whatever no part of it knows is opaque, so an encoding from a later
 * architecture costs a gap, and is never emulated or stepped with interrupts masked.
 */
#include "decode.h"

static void set_opaque(u32 opcode, struct hwbp_insn *insn)
{
	*insn = (struct hwbp_insn) {
		.opcode = opcode,
		.class = HWBP_INSN_OPAQUE,
		.addressing = HWBP_ADDR_NONE,
		.rt = HWBP_REG_ZR,
		.rt2 = HWBP_REG_ZR,
		.rs = HWBP_REG_ZR,
		.rn = HWBP_REG_ZR,
	};
}

static bool decode_group(struct hwbp_insn *insn)
{
	if (a64_matches(insn->opcode, 0x0a000000, 0x08000000))
		return hwbp_decode_memory(insn);
	if (a64_matches(insn->opcode, 0xffc00000, 0xd5000000))
		return hwbp_decode_system(insn);
	if (a64_is_branch_or_system(insn->opcode))
		return hwbp_decode_branch(insn);
	return hwbp_decode_compute(insn);
}

void hwbp_insn_decode(u32 opcode, struct hwbp_insn *insn)
{
	set_opaque(opcode, insn);
	if (!decode_group(insn))
		set_opaque(opcode, insn);
	if (insn->emulable && insn->form == HWBP_FORM_SINGLE && insn->order == HWBP_ORDER_RELAXED &&
	    !insn->writeback && !insn->signed_to)
		insn->bare = insn->access;
}
