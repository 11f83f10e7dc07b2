// SPDX-License-Identifier: GPL-2.0
/* Data processing. All that matters of it is which registers and flags it changes. */
#include <linux/kernel.h>

#include "decode.h"

enum destination {
	DEST_NONE,
	DEST_REG,		/* 31 is the zero register */
	DEST_REG_OR_SP,
};

struct compute_class {
	u32 mask, value;
	enum destination destination;
	bool sets_flags;
};

/* The first match counts. Reserved values of size and shift fields are not told apart. */
static const struct compute_class classes[] = {
	{ 0x3f800000, 0x11000000, DEST_REG_OR_SP },	/* ADD, SUB (immediate) */
	{ 0x3f800000, 0x31000000, DEST_REG, true },
	{ 0x7f000000, 0x6a000000, DEST_REG, true },	/* logical (register) */
	{ 0x1f000000, 0x0a000000, DEST_REG },
	{ 0x3f200000, 0x0b000000, DEST_REG },		/* ADD, SUB (shifted register) */
	{ 0x3f200000, 0x2b000000, DEST_REG, true },
	{ 0x3fe00000, 0x0b200000, DEST_REG_OR_SP },	/* ADD, SUB (extended register) */
	{ 0x3fe00000, 0x2b200000, DEST_REG, true },
	{ 0x7f800000, 0x72000000, DEST_REG, true },	/* logical (immediate) */
	{ 0x1f800000, 0x12000000, DEST_REG_OR_SP },
	{ 0x1f000000, 0x10000000, DEST_REG },		/* ADR, ADRP */
	{ 0x1f800000, 0x12800000, DEST_REG },		/* MOVZ, MOVN, MOVK */
	{ 0x1f800000, 0x13000000, DEST_REG },		/* bit fields */
	{ 0x7fa00000, 0x13800000, DEST_REG },		/* EXTR */
	{ 0xbfc00000, 0x91800000, DEST_REG_OR_SP },	/* ADDG, SUBG */
	{ 0x3fe0fc00, 0x1a000000, DEST_REG },		/* ADC, SBC */
	{ 0x3fe0fc00, 0x3a000000, DEST_REG, true },
	{ 0x3fe00410, 0x3a400000, DEST_NONE, true },	/* CCMP, CCMN */
	{ 0x3fe00800, 0x1a800000, DEST_REG },		/* CSEL and its kin */
	{ 0xffe0fc00, 0x9ac01000, DEST_REG_OR_SP },	/* IRG */
	{ 0x3fe00000, 0x1ac00000, DEST_REG },		/* one or two sources, PAC included */
	{ 0x7f000000, 0x1b000000, DEST_REG },		/* multiplications */

	/* The kernel never traps its own floating point and Advanced SIMD. */
	{ 0x7f26fc00, 0x1e220000, DEST_NONE },		/* SCVTF, UCVTF */
	{ 0x7f27fc00, 0x1e270000, DEST_NONE },		/* FMOV from a general register */
	{ 0x7f20fc00, 0x1e200000, DEST_REG, true },	/* FMOV, FCVT* and FJCVTZS to one */
	{ 0x7f3e0000, 0x1e180000, DEST_REG },		/* FCVTZ* to fixed point */
	{ 0xbfe0ec00, 0x0e002c00, DEST_REG },		/* SMOV, UMOV */
	{ 0xff200000, 0x1e200000, DEST_NONE, true },	/* scalars, FCMP among them */
	{ 0x0e000000, 0x0e000000, DEST_NONE },
};

bool hwbp_decode_compute(struct hwbp_insn *insn)
{
	const struct compute_class *class;

	for (class = classes; class < classes + ARRAY_SIZE(classes); class++) {
		if (!a64_matches(insn->opcode, class->mask, class->value))
			continue;

		insn->class = HWBP_INSN_PLAIN;
		insn->sets_flags = class->sets_flags;
		if (class->destination == DEST_REG)
			insn->writes = a64_data_mask(a64_rt(insn->opcode));
		else if (class->destination == DEST_REG_OR_SP)
			insn->writes = a64_base_mask(a64_rt(insn->opcode));
		return true;
	}
	return false;
}
