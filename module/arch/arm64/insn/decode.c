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

static bool decode_register_branch(struct hwbp_insn *insn)
{
	insn->rn = a64_rn(insn->opcode);
	switch (insn->opcode & 0xfffffc1f) {
	case 0xd61f0000:
		insn->op = HWBP_OP_BR;
		return true;
	case 0xd63f0000:
		insn->op = HWBP_OP_BLR;
		insn->writes = a64_data_mask(HWBP_REG_LR);
		return true;
	case 0xd65f0000:
		insn->op = HWBP_OP_RET;
		return true;
	default:
		return false;
	}
}

/* Authenticated branches, ERET and the exception-generating instructions stay opaque. */
static bool decode_branch(struct hwbp_insn *insn)
{
	u32 opcode = insn->opcode;

	insn->class = HWBP_INSN_BRANCH;
	if (a64_matches(opcode, 0x7c000000, 0x14000000)) {
		insn->op = a64_bit(opcode, 31) ? HWBP_OP_BL : HWBP_OP_B;
		insn->offset = a64_signed_field(opcode, 25, 0) * HWBP_INSN_SIZE;
		if (insn->op == HWBP_OP_BL)
			insn->writes = a64_data_mask(HWBP_REG_LR);
	} else if (a64_matches(opcode, 0xff000000, 0x54000000)) {
		insn->op = HWBP_OP_B_COND;
		insn->offset = a64_signed_field(opcode, 23, 5) * HWBP_INSN_SIZE;
		insn->cond = a64_field(opcode, 3, 0);
	} else if (a64_matches(opcode, 0x7e000000, 0x34000000)) {
		insn->op = a64_bit(opcode, 24) ? HWBP_OP_CBNZ : HWBP_OP_CBZ;
		insn->offset = a64_signed_field(opcode, 23, 5) * HWBP_INSN_SIZE;
		insn->rt = a64_rt(opcode);
		insn->width = a64_bit(opcode, 31) ? 8 : 4;
	} else if (a64_matches(opcode, 0x7e000000, 0x36000000)) {
		insn->op = a64_bit(opcode, 24) ? HWBP_OP_TBNZ : HWBP_OP_TBZ;
		insn->offset = a64_signed_field(opcode, 18, 5) * HWBP_INSN_SIZE;
		insn->rt = a64_rt(opcode);
		insn->bit = a64_field(opcode, 31, 31) << 5 | a64_field(opcode, 23, 19);
	} else {
		return decode_register_branch(insn);
	}
	return true;
}

static bool decode_group(struct hwbp_insn *insn)
{
	if (a64_matches(insn->opcode, 0x0a000000, 0x08000000))
		return hwbp_decode_memory(insn);
	if (a64_matches(insn->opcode, 0xffc00000, 0xd5000000))
		return hwbp_decode_system(insn);
	if (a64_is_branch_or_system(insn->opcode))
		return decode_branch(insn);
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
