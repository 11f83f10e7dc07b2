/* SPDX-License-Identifier: GPL-2.0 */
/* What an A64 instruction does, and where it leads. Pure code: it also compiles on the host. */
#ifndef HWBP_ARM64_INSN_H
#define HWBP_ARM64_INSN_H

#include <asm/ptrace.h>
#include <linux/compiler.h>
#include "opcode.h"

#define HWBP_SPANS_MAX	2	/* a MOPS copy has a source and a destination */

static inline u64 hwbp_reg(const struct pt_regs *regs, unsigned int reg)
{
	return reg == HWBP_REG_ZR ? 0 : regs->regs[reg];
}

/* SP and the pc follow x30 in struct pt_regs, so no base needs a test. */
static inline u64 hwbp_base_reg(const struct pt_regs *regs, unsigned int reg)
{
	return *(const u64 *)((const char *)regs + reg * sizeof(u64));
}

/* The low @width bytes of @value, for a @width of 1 to 8. */
static inline u64 hwbp_truncate(u64 value, unsigned int width)
{
	return value & (~0ULL >> (64 - 8 * width));
}

/* Where @insn accesses, if it is not addressed by a block or as MOPS. */
static __always_inline u64 hwbp_insn_address(const struct hwbp_insn *insn,
					     const struct pt_regs *regs)
{
	u64 index;

	if (likely(insn->addressing == HWBP_ADDR_OFFSET))
		return hwbp_base_reg(regs, insn->rn) + insn->offset;
	index = hwbp_reg(regs, insn->rs);
	if (insn->addressing != HWBP_ADDR_INDEX)
		index = insn->addressing == HWBP_ADDR_INDEX_UXTW ? (u32)index : (u64)(s32)index;
	return hwbp_base_reg(regs, insn->rn) + (index << insn->shift);
}

/*
 * The memory that @insn touches if it runs from @regs, with pointer tags kept. For MOPS that is
 * what is left of the whole operation, the destination first. Returns the number of spans.
 */
unsigned int hwbp_insn_spans(const struct hwbp_insn *insn, const struct pt_regs *regs,
			     unsigned int block_size, struct hwbp_span spans[HWBP_SPANS_MAX]);

/*
 * What a data watch's watchpoints trap. The kernel calls no handler of a read-only watchpoint for
 * an atomic that the CPU reports as a write, and that is a hang. So they all trap writes.
 */
static inline enum hwbp_access hwbp_trapped_access(enum hwbp_access watched)
{
	return watched == HWBP_ACCESS_R ? HWBP_ACCESS_RW : watched;
}

/* Does any of an instruction's @spans meet @watched? The reported address plays no part. */
static inline bool hwbp_spans_meet(const struct hwbp_span *spans, unsigned int nr_spans,
				   const struct hwbp_span *watched)
{
	unsigned int i;

	for (i = 0; i < nr_spans; i++)
		if (spans[i].access & watched->access &&
		    hwbp_span_covers(&spans[i], watched->addr, watched->size))
			return true;
	return false;
}

/*
 * The bytes, in memory order, that the data registers of @insn hold in @regs: before a store what
 * it will write, after a load, an atomic or a CAS what it read, and before a CAS what it expects.
 * False if the integer registers cannot tell.
 */
bool hwbp_insn_data(const struct hwbp_insn *insn, const struct pt_regs *regs, u64 data[2]);

/* Before an atomic, its operand. Before a CAS, the bytes that it writes if it succeeds. */
void hwbp_insn_operand(const struct hwbp_insn *insn, const struct pt_regs *regs, u64 operand[2]);

/* What a HWBP_FORM_ATOMIC leaves in memory that held @old. */
u64 hwbp_atomic_result(const struct hwbp_insn *insn, u64 old, u64 operand);

/* Does the HWBP_INSN_BRANCH @insn jump, if it runs from @regs? */
bool hwbp_branch_taken(const struct hwbp_insn *insn, const struct pt_regs *regs);

/* Carry out a HWBP_INSN_NOP or HWBP_INSN_BRANCH on @regs: the pc, the link register and BTYPE. */
void hwbp_insn_follow(const struct hwbp_insn *insn, struct pt_regs *regs);

/* A load-exclusive, its store-exclusive, and the loop around them. */
struct hwbp_sequence {
	unsigned long start;	/* the lowest pc that can run before @end is reached */
	unsigned long end;	/* the pc that every way out reaches */
	struct hwbp_insn load, store;
	bool may_skip_store;	/* as a failing cmpxchg does */

	/* For hwbp_sequence_result(). */
	bool tells_stored, tells_old, tells_new;
	struct hwbp_insn skip;	/* the branch around the store, if there is one */
	u32 update;		/* the opcode that turns the old value into the new in place */
};

enum hwbp_sequence_finding {
	HWBP_SEQUENCE_NONE,	/* an exception at this pc spoils no store-exclusive */
	HWBP_SEQUENCE_PROVED,
	HWBP_SEQUENCE_UNPROVED,
};

/*
 * Is @pc at or between a load-exclusive and its store? A sequence is proved if it retries its
 * store, if all ways out meet at one pc, if it has no other access and nothing opaque on the way,
 * and if its base register stays as it is. A load with no store, as in __cmpwait, is none.
 */
enum hwbp_sequence_finding hwbp_sequence_find(unsigned long pc, hwbp_fetch_t fetch,
					      struct hwbp_sequence *sequence);

/* What a sequence did on its last pass, whatever other CPUs did meanwhile. */
struct hwbp_sequence_result {
	bool stored;		/* also true where the registers cannot tell */
	bool old_known, new_known;
	u64 old[2], new[2];
};

/* Work that out from @regs, as they are at the end of the proved @sequence. */
void hwbp_sequence_result(const struct hwbp_sequence *sequence, const struct pt_regs *regs,
			  struct hwbp_sequence_result *result);

/* The pc after the epilogue of the MOPS operation that @pc is part of, or 0 if it is malformed. */
unsigned long hwbp_mops_end(unsigned long pc, hwbp_fetch_t fetch);

/* The pc at which @function has made its frame and saved its registers there, or 0. */
unsigned long hwbp_prologue_end(unsigned long function, hwbp_fetch_t fetch);

/* The pc of the @store by which @function copies the task's canary into its frame, or 0. */
unsigned long hwbp_canary_store(unsigned long function, hwbp_fetch_t fetch, s32 offset_in_task,
				struct hwbp_insn *store);

enum hwbp_frame_state {
	HWBP_FRAME_UNKNOWN,
	HWBP_FRAME_LINKED,	/* x29 points at this function's own frame record */
	HWBP_FRAME_IN_LR,	/* x29 is still, or again, the caller's; x30 returns to it */
};

/* Where the return address is when the instruction at @pc is about to run. */
enum hwbp_frame_state hwbp_frame_state(unsigned long pc, hwbp_fetch_t fetch);

#endif
