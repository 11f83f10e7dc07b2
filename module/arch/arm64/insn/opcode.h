/* SPDX-License-Identifier: GPL-2.0 */
/* What an A64 opcode means. Pure code, which the hwbp command compiles too. */
#ifndef HWBP_ARM64_OPCODE_H
#define HWBP_ARM64_OPCODE_H

#include <linux/types.h>
#include "syntax/access.h"

#define HWBP_INSN_SIZE	4

#define HWBP_REG_SCS	18
#define HWBP_REG_FP	29
#define HWBP_REG_LR	30
#define HWBP_REG_ZR	31	/* as data */
#define HWBP_REG_SP	31	/* as a base */
#define HWBP_REG_PC	32	/* the base of a literal */

enum hwbp_insn_class {
	/* Unknown, or it reads or changes DAIF or a debug register, traps, waits or may fault. */
	HWBP_INSN_OPAQUE,
	HWBP_INSN_PLAIN,	/* touches no memory, cannot fault, and does not branch */
	HWBP_INSN_NOP,		/* NOP or BTI */
	HWBP_INSN_BRANCH,	/* any but an authenticated one */
	HWBP_INSN_MEMORY,
};

enum hwbp_insn_form {
	HWBP_FORM_SINGLE,	/* one integer register, acquire and release included */
	HWBP_FORM_PAIR,
	HWBP_FORM_ATOMIC,
	HWBP_FORM_CAS,
	HWBP_FORM_EXCLUSIVE,
	HWBP_FORM_UNPRIVILEGED,
	HWBP_FORM_SIMD,
	HWBP_FORM_CACHE,
	HWBP_FORM_MOPS,
	HWBP_FORM_TAG,		/* an MTE tag store that also writes the data */
};

enum hwbp_insn_op {
	HWBP_OP_NONE,

	HWBP_OP_STORE,
	HWBP_OP_LOAD,
	/* The LSE operations, in the order of their encoding. */
	HWBP_OP_ADD,
	HWBP_OP_CLR,
	HWBP_OP_EOR,
	HWBP_OP_SET,
	HWBP_OP_SMAX,
	HWBP_OP_SMIN,
	HWBP_OP_UMAX,
	HWBP_OP_UMIN,
	HWBP_OP_SWP,
	HWBP_OP_CAS,
	HWBP_OP_ZERO,
	HWBP_OP_INVALIDATE,
	HWBP_OP_COPY_FORWARD,
	HWBP_OP_COPY,
	HWBP_OP_FILL,

	HWBP_OP_B,
	HWBP_OP_BL,
	HWBP_OP_B_COND,
	HWBP_OP_CBZ,
	HWBP_OP_CBNZ,
	HWBP_OP_TBZ,
	HWBP_OP_TBNZ,
	HWBP_OP_BR,
	HWBP_OP_BLR,
	HWBP_OP_RET,
};

enum hwbp_insn_addressing {
	HWBP_ADDR_OFFSET,	/* rn + offset */
	HWBP_ADDR_INDEX,	/* rn + (rs << shift) */
	HWBP_ADDR_INDEX_UXTW,
	HWBP_ADDR_INDEX_SXTW,
	HWBP_ADDR_BLOCK,	/* the aligned block around rn */
	HWBP_ADDR_MOPS,		/* rt is the destination, rs the source and rn the size */
	HWBP_ADDR_NONE,
};

enum hwbp_insn_order {
	HWBP_ORDER_RELAXED,
	HWBP_ORDER_RELEASE,
	HWBP_ORDER_ACQUIRE,
	HWBP_ORDER_ACQ_REL,
	HWBP_ORDER_ACQUIRE_PC,	/* LDAPR, which may pass an earlier release */
};

enum hwbp_mops_stage { HWBP_MOPS_PROLOGUE, HWBP_MOPS_MAIN, HWBP_MOPS_EPILOGUE };

/* A function of the opcode alone, so that it can be cached by opcode. */
struct hwbp_insn {
	u32 opcode;
	u8 class;		/* enum hwbp_insn_class */
	u8 form;		/* enum hwbp_insn_form, for HWBP_INSN_MEMORY */
	u8 access;		/* enum hwbp_access */
	bool emulable;		/* by its form; the address and the memory also have a say */
	u8 rt, rt2, rs, rn;	/* 31 where there is none */
	u8 op;			/* enum hwbp_insn_op */
	u8 addressing;		/* enum hwbp_insn_addressing */
	u8 size;		/* bytes accessed, or 0 if the opcode does not tell */
	u8 width;		/* bytes for each register */
	s32 offset;		/* from the base to the address, or from the pc to the target */
	u32 writes;		/* the general registers that it changes; bit 31 is SP */
	s16 writeback;		/* the constant that is added to the base afterwards */
	u8 order;		/* enum hwbp_insn_order */
	u8 signed_to;		/* a load extends its sign to this many bytes; else 0 */
	union {
		u8 shift;	/* of an index */
		u8 bit;		/* that TBZ or TBNZ tests */
		u8 cond;	/* of B.cond */
		u8 stage;	/* enum hwbp_mops_stage */
	};
	u8 bare;		/* @access, if it is an LDR or STR that does no more; else 0 */
	bool sets_flags;
	bool unpredictable;	/* its registers overlap in a way that CPUs may differ on */
};

void hwbp_insn_decode(u32 opcode, struct hwbp_insn *insn);

/* Does MTE check the access of this HWBP_INSN_MEMORY? Not if it sets tags, or only invalidates. */
static inline bool hwbp_insn_checks_tags(const struct hwbp_insn *insn)
{
	switch (insn->form) {
	case HWBP_FORM_TAG:
		return false;
	case HWBP_FORM_CACHE:	/* DC ZVA, and not DC GZVA */
		return insn->op == HWBP_OP_ZERO && insn->opcode & 1 << 5;
	case HWBP_FORM_MOPS:	/* all but SETG */
		return insn->op != HWBP_OP_FILL || !(insn->opcode & 1 << 26);
	default:
		return true;
	}
}

/* Reads the opcode at @pc. False if it cannot be read. */
typedef bool (*hwbp_fetch_t)(unsigned long pc, u32 *opcode);

#endif
