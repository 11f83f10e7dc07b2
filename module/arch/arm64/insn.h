/* SPDX-License-Identifier: GPL-2.0 */
/* What an A64 instruction is, and where it leads. Pure code: it also compiles on the host. */
#ifndef HWBP_ARM64_INSN_H
#define HWBP_ARM64_INSN_H

#include <asm/ptrace.h>
#include <linux/types.h>

#include "../../access.h"

#define HWBP_INSN_SIZE	4
#define HWBP_SPANS_MAX	2	/* a MOPS copy has a source and a destination */

enum hwbp_insn_class {
	/* Unknown, or it reads or changes DAIF or a debug register, traps, waits or may fault. */
	HWBP_INSN_OPAQUE,
	HWBP_INSN_PLAIN,	/* touches no memory, cannot fault, and falls through */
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
};

/* A function of the opcode alone, so that it can be cached by opcode. */
struct hwbp_insn {
	u32 opcode;
	u8 class;		/* enum hwbp_insn_class */
	u8 form;		/* enum hwbp_insn_form, for HWBP_INSN_MEMORY */
	u8 access;		/* enum hwbp_access */
	bool emulable;		/* by its form; the address and the memory also have a say */
	u8 rt, rt2, rs, rn;
};

void hwbp_insn_decode(u32 opcode, struct hwbp_insn *insn);

/*
 * The memory that @insn touches if it runs from @regs, with pointer tags kept. For MOPS that is
 * what is left of the whole operation. Returns the number of spans.
 */
unsigned int hwbp_insn_spans(const struct hwbp_insn *insn, const struct pt_regs *regs,
			     unsigned int zva_size, struct hwbp_span spans[HWBP_SPANS_MAX]);

/*
 * The bytes, in memory order, that the data registers of @insn hold in @regs: before a store what
 * it will write, after a load what it read. False if the integer registers cannot tell.
 */
bool hwbp_insn_data(const struct hwbp_insn *insn, const struct pt_regs *regs, u64 data[2]);

/* Carry out a HWBP_INSN_NOP or HWBP_INSN_BRANCH on @regs: the pc, the link register and BTYPE. */
void hwbp_insn_follow(const struct hwbp_insn *insn, struct pt_regs *regs);

/* Reads the opcode at @pc. False if it cannot be read. */
typedef bool (*hwbp_fetch_t)(unsigned long pc, u32 *opcode);

/* A load-exclusive, its store-exclusive, and the loop around them. */
struct hwbp_sequence {
	unsigned long start;	/* the lowest pc that can run before @end is reached */
	unsigned long end;	/* the pc that every way out reaches */
	struct hwbp_insn load, store;
	bool may_skip_store;	/* as a failing cmpxchg does */
};

enum hwbp_sequence_verdict {
	HWBP_SEQUENCE_NONE,	/* an exception at this pc spoils no store-exclusive */
	HWBP_SEQUENCE_PROVED,
	HWBP_SEQUENCE_UNPROVED,
};

/*
 * Is @pc at or between a load-exclusive and its store? A sequence is proved if it retries its
 * store, if all ways out meet at one pc, if it has no other access and nothing opaque on the way,
 * and if its base register stays as it is. A load with no store, as in __cmpwait, is none.
 */
enum hwbp_sequence_verdict hwbp_sequence_find(unsigned long pc, hwbp_fetch_t fetch,
					      struct hwbp_sequence *sequence);

/* The pc after the epilogue of the MOPS operation that @pc is part of, or 0 if it is malformed. */
unsigned long hwbp_mops_end(unsigned long pc, hwbp_fetch_t fetch);

enum hwbp_frame_state {
	HWBP_FRAME_UNKNOWN,
	HWBP_FRAME_LINKED,	/* x29 points at this function's own frame record */
	HWBP_FRAME_IN_LR,	/* x29 is still, or again, the caller's; x30 returns to it */
};

/* Where the return address is when the instruction at @pc is about to run. */
enum hwbp_frame_state hwbp_frame_state(unsigned long pc, hwbp_fetch_t fetch);

#endif
