/* SPDX-License-Identifier: GPL-2.0 */
/* What an A32 instruction is, and where it leads. Pure code: it also compiles on the host. */
#ifndef HWBP_ARM_INSN_H
#define HWBP_ARM_INSN_H

#include <linux/bits.h>
#include "syntax/access.h"

#define HWBP_INSN_SIZE	4
#define HWBP_PC_AHEAD	8	/* of an instruction that reads the pc */
#define HWBP_DATA_WORDS	16	/* the most that one instruction transfers */

/* A register file is an array of u32, in the order of struct pt_regs. */
#define HWBP_REG_FP	11
#define HWBP_REG_SP	13
#define HWBP_REG_LR	14
#define HWBP_REG_PC	15
#define HWBP_REG_PSR	16
#define HWBP_REGS	17

#define HWBP_COND_ALWAYS	14

enum hwbp_insn_class {
	/* Unknown, or it reads or changes the interrupt masks, traps, waits or computes a pc. */
	HWBP_INSN_OPAQUE,
	HWBP_INSN_PLAIN,	/* touches no memory, cannot fault, and does not branch */
	HWBP_INSN_BRANCH,
	HWBP_INSN_MEMORY,
};

enum hwbp_insn_op {
	HWBP_OP_NONE,

	HWBP_OP_ADD_IMM,	/* rt = rn + offset */
	HWBP_OP_ADD_REG,	/* rt = rn + rm */
	HWBP_OP_SUB_REG,	/* rt = rn - rm */
	HWBP_OP_MOVW,		/* rt = offset */
	HWBP_OP_MOVT,		/* the top half of rt = offset */

	HWBP_OP_JUMP,		/* to its own address + offset */
	HWBP_OP_JUMP_REG,	/* to rm */

	HWBP_OP_SINGLE,
	HWBP_OP_DUAL,
	HWBP_OP_MULTIPLE,
	HWBP_OP_ORDERED,	/* LDA and STL */
	HWBP_OP_EXCLUSIVE,	/* a store's status goes to rm */
};

struct hwbp_insn {
	u32 opcode;
	u8 class;		/* enum hwbp_insn_class */
	u8 op;			/* enum hwbp_insn_op */
	u8 cond;
	u8 rt, rn, rm;

	/* Sets of registers, the flags among them as HWBP_REG_PSR. @reads may have too many. */
	u32 reads, writes;

	u8 access;		/* enum hwbp_access */
	u8 size;		/* bytes accessed */
	bool is_signed;
	bool indexed;		/* by rm: @offset and @writeback are then its factor, -1, 0 or 1 */
	u8 shift_type, shift;	/* of that index */
	u16 list;		/* the data registers; the lowest goes with the lowest address */
	s32 offset;		/* from the base to the address */
	s32 writeback;		/* what is added to the base afterwards */
};

/* Reads the opcode at @pc. False if it cannot be read. */
typedef bool (*hwbp_fetch_t)(u32 pc, u32 *opcode);

void hwbp_insn_decode(u32 opcode, struct hwbp_insn *insn);
bool hwbp_insn_read(u32 pc, hwbp_fetch_t fetch, struct hwbp_insn *insn);

static inline bool hwbp_insn_is_call(const struct hwbp_insn *insn)
{
	return insn->class == HWBP_INSN_BRANCH && insn->writes & BIT(HWBP_REG_LR);
}

/* Does the condition of @insn hold? */
bool hwbp_insn_runs(const struct hwbp_insn *insn, const u32 *regs);

/* What @insn adds to SP if it runs. False if the opcode alone does not tell. */
bool hwbp_insn_sp_change(const struct hwbp_insn *insn, s32 *change);

/* The memory that a HWBP_INSN_MEMORY touches, and its base afterwards, if it runs from @regs. */
struct hwbp_span hwbp_insn_span(const struct hwbp_insn *insn, const u32 *regs);
u32 hwbp_insn_new_base(const struct hwbp_insn *insn, const u32 *regs);

/* The bytes that the data registers hold: before a store, or after a load. */
void hwbp_insn_data(const struct hwbp_insn *insn, const u32 *regs, u32 data[HWBP_DATA_WORDS]);

/* Finish a load or store on @regs. For a load, @data has what it read. */
void hwbp_insn_retire(const struct hwbp_insn *insn, u32 *regs, const u32 *data);

/* Carry out a HWBP_INSN_BRANCH whose condition holds. */
void hwbp_insn_follow(const struct hwbp_insn *insn, u32 *regs);

/*
 * Follow the MOVW and MOVT with which Thumb code builds a constant. @word has an instruction's
 * first halfword in its low bits, and @low each register's last MOVW. Returns 0 until the MOVT.
 */
static inline u32 hwbp_thumb_constant(u32 word, u16 low[16])
{
	u32 first = word & 0xffff, second = word >> 16, reg = second >> 8 & 0xf;
	u32 value = (first & 0xf) << 12 | (first >> 10 & 1) << 11 | (second >> 12 & 7) << 8 |
		    (second & 0xff);

	if (second & 0x8000)
		return 0;
	if ((first & 0xfbf0) == 0xf240)
		low[reg] = value;
	return (first & 0xfbf0) == 0xf2c0 ? value << 16 | low[reg] : 0;
}

/* From a load-exclusive to the first pc that every way through its store reaches. */
struct hwbp_sequence {
	u32 start, end;
	struct hwbp_insn load, store;
	struct hwbp_insn update;	/* an addition that turns the old value into the new */
	bool branches_out;		/* around the store, and so the retry is part of it */
	bool keeps_old, keeps_new;	/* in the registers, until the end */
};

enum hwbp_sequence_finding {
	HWBP_SEQUENCE_NONE,	/* an exception at this pc spoils no store-exclusive */
	HWBP_SEQUENCE_PROVED,
	HWBP_SEQUENCE_UNPROVED,
};

/*
 * Is @pc at or between a load-exclusive and its store? A sequence is proved if it has no other
 * access, nothing opaque and one end, and if it changes none of its inputs, so that it can be
 * started again from anywhere. A load with no store, as in atomic64_read(), is none.
 */
enum hwbp_sequence_finding hwbp_sequence_find(u32 pc, hwbp_fetch_t fetch,
					      struct hwbp_sequence *sequence);

enum hwbp_sequence_outcome {
	HWBP_SEQUENCE_STORED,
	HWBP_SEQUENCE_LOADED,	/* it chose not to store, as a failing cmpxchg does */
	HWBP_SEQUENCE_SPOILT,	/* the store failed, and the code will try again */
};

/* Go back to the start. Returns what hwbp_sequence_leave() needs as @saved. */
u32 hwbp_sequence_enter(const struct hwbp_sequence *sequence, u32 *regs);
enum hwbp_sequence_outcome hwbp_sequence_leave(const struct hwbp_sequence *sequence, u32 *regs,
					       u32 saved);

/* At the end: what the load read. False if the registers do not tell. */
bool hwbp_sequence_old(const struct hwbp_sequence *sequence, const u32 *regs,
		       u32 data[HWBP_DATA_WORDS]);

enum hwbp_frame_state {
	HWBP_FRAME_UNKNOWN,
	HWBP_FRAME_IN_LR,	/* LR returns to the caller, whose SP is *sp_offset away */
	HWBP_FRAME_ON_STACK,	/* the return address is saved; the caller's SP as above */
	HWBP_FRAME_BEFORE_CALL,	/* the frame is whole once SP has moved by *sp_offset */
};

/* The state of the function's frame when the instruction at @pc is about to run. */
enum hwbp_frame_state hwbp_frame_state(u32 pc, hwbp_fetch_t fetch, s32 *sp_offset);

#endif
