// SPDX-License-Identifier: GPL-2.0
/* Data processing. All that matters of it is which registers and flags it changes. */
#include <linux/kernel.h>
#include "decode.h"

enum destination {
	DEST_NONE,
	DEST_REG,		/* 31 is the zero register */
	DEST_REG_OR_SP,
};

enum flags { KEEPS_FLAGS, SETS_FLAGS };

struct compute_class {
	u32 mask, value;
	enum destination destination;
	enum flags flags;
};

/* The first match counts. Reserved values of size and shift fields are not told apart. */
static const struct compute_class compute_classes[] = {
	{ 0x3f800000, 0x11000000, DEST_REG_OR_SP, KEEPS_FLAGS },	/* ADD, SUB (immediate) */
	{ 0x3f800000, 0x31000000, DEST_REG, SETS_FLAGS },
	{ 0x7f000000, 0x6a000000, DEST_REG, SETS_FLAGS },	/* logical (register) */
	{ 0x1f000000, 0x0a000000, DEST_REG, KEEPS_FLAGS },
	{ 0x3f200000, 0x0b000000, DEST_REG, KEEPS_FLAGS },	/* ADD, SUB (shifted) */
	{ 0x3f200000, 0x2b000000, DEST_REG, SETS_FLAGS },
	{ 0x3fe00000, 0x0b200000, DEST_REG_OR_SP, KEEPS_FLAGS },	/* ADD, SUB (extended) */
	{ 0x3fe00000, 0x2b200000, DEST_REG, SETS_FLAGS },
	{ 0x7f800000, 0x72000000, DEST_REG, SETS_FLAGS },	/* logical (immediate) */
	{ 0x1f800000, 0x12000000, DEST_REG_OR_SP, KEEPS_FLAGS },
	{ 0x1f000000, 0x10000000, DEST_REG, KEEPS_FLAGS },	/* ADR, ADRP */
	{ 0x1f800000, 0x12800000, DEST_REG, KEEPS_FLAGS },	/* MOVZ, MOVN, MOVK */
	{ 0x1f800000, 0x13000000, DEST_REG, KEEPS_FLAGS },	/* bit fields */
	{ 0x7fa00000, 0x13800000, DEST_REG, KEEPS_FLAGS },	/* EXTR */
	{ 0xbfc00000, 0x91800000, DEST_REG_OR_SP, KEEPS_FLAGS },	/* ADDG, SUBG */
	{ 0x3fe0fc00, 0x1a000000, DEST_REG, KEEPS_FLAGS },	/* ADC, SBC */
	{ 0x3fe0fc00, 0x3a000000, DEST_REG, SETS_FLAGS },
	{ 0x3fe00410, 0x3a400000, DEST_NONE, SETS_FLAGS },	/* CCMP, CCMN */
	{ 0x3fe00800, 0x1a800000, DEST_REG, KEEPS_FLAGS },	/* CSEL and its kin */
	{ 0xffe0fc00, 0x9ac01000, DEST_REG_OR_SP, KEEPS_FLAGS },	/* IRG */
	{ 0x3fe00000, 0x1ac00000, DEST_REG, KEEPS_FLAGS },	/* one or two sources; PAC */
	{ 0x7f000000, 0x1b000000, DEST_REG, KEEPS_FLAGS },	/* multiplications */

	/* The kernel never traps its own floating point and Advanced SIMD. */
	{ 0x7f26fc00, 0x1e220000, DEST_NONE, KEEPS_FLAGS },	/* SCVTF, UCVTF */
	{ 0x7f27fc00, 0x1e270000, DEST_NONE, KEEPS_FLAGS },	/* FMOV from an integer */
	{ 0x7f20fc00, 0x1e200000, DEST_REG, SETS_FLAGS },	/* FMOV, FCVT* to one */
	{ 0x7f3e0000, 0x1e180000, DEST_REG, KEEPS_FLAGS },	/* FCVTZ* to fixed point */
	{ 0xbfe0ec00, 0x0e002c00, DEST_REG, KEEPS_FLAGS },	/* SMOV, UMOV */
	{ 0xff200000, 0x1e200000, DEST_NONE, SETS_FLAGS },	/* scalars, FCMP among them */
	{ 0x0e000000, 0x0e000000, DEST_NONE, KEEPS_FLAGS },
};

bool hwbp_decode_compute(struct hwbp_insn *insn)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(compute_classes); i++) {
		const struct compute_class *class = &compute_classes[i];

		if (!a64_matches(insn->opcode, class->mask, class->value))
			continue;
		insn->class = HWBP_INSN_PLAIN;
		insn->sets_flags = class->flags == SETS_FLAGS;
		if (class->destination == DEST_REG)
			insn->writes = a64_data_mask(a64_rt(insn->opcode));
		else if (class->destination == DEST_REG_OR_SP)
			insn->writes = a64_base_mask(a64_rt(insn->opcode));
		return true;
	}
	return false;
}
