/* SPDX-License-Identifier: GPL-2.0 */
/* A hit: one instruction that touched one watch. */
#ifndef HWBP_HIT_H
#define HWBP_HIT_H

#include <linux/sched.h>
#include "kernel/symbol.h"
#include "syntax/spec.h"

#define HWBP_STACK_MAX	32
#define HWBP_ARGS_MAX	8
#define HWBP_NO_OBJECT	S32_MIN		/* an offset: the target is a few fixed bytes */

/* How the CPU got past the instruction. */
enum hwbp_pass {
	HWBP_PASS_EMULATED,
	HWBP_PASS_STEPPED,
	HWBP_PASS_DEFERRED,
	HWBP_PASS_COMPLETED,	/* before the handler ran, by the hardware or the kernel */
	HWBP_PASSES,
};

enum hwbp_context { HWBP_CTX_TASK, HWBP_CTX_SOFTIRQ, HWBP_CTX_HARDIRQ, HWBP_CTX_NMI };

/* Why a watch is off on a CPU. */
enum hwbp_off {
	HWBP_ON,
	HWBP_OFF_DEFERRED,
	HWBP_OFF_THROTTLED,
	HWBP_OFF_MISSING,	/* it has no slot, or the slot does not fire */
	HWBP_OFF_DONE,		/* its limit is reached, which is no gap */
};

/* What the architecture saw. */
struct hwbp_hit_info {
	unsigned long pc;
	unsigned long addr;		/* of the first watched bytes that were touched */
	unsigned long span_addr;	/* of all that the instruction touched */
	unsigned long span_size;
	u8 size;
	u8 access;			/* enum hwbp_access */
	bool has_old, has_new;
	s32 offset;			/* of @addr in its object; not from the port */
	union {
		struct {
			struct hwbp_value old, new;
		};
		unsigned long args[HWBP_ARGS_MAX];	/* for HWBP_ACCESS_X */
	};
};

#define HWBP_CALLERS_MAX	16U

/* Return addresses, innermost first. */
struct hwbp_callers {
	unsigned int depth;
	unsigned long frames[HWBP_CALLERS_MAX];
};

enum hwbp_bug {
	HWBP_BUG_NONE, HWBP_BUG_AFTER_FREE, HWBP_BUG_PAST_END, HWBP_BUG_BEFORE_START,
	HWBP_BUG_DOUBLE_FREE, HWBP_BUG_INVALID_FREE,
};

/* What a heap watch knows of the object behind a bad access. */
struct hwbp_story {
	enum hwbp_bug bug;
	u32 object_size;
	u64 since;			/* a time before any of the callers ran */
	u64 freed_ns;			/* how long ago, if @freed_by is not empty */
	struct hwbp_callers allocated_by, freed_by;
};

/**
 * struct hwbp_finding - what a hit is about, where one binding takes in many objects
 * @addr: the first byte of the access that makes it a hit; for a free, the pointer
 * @size: how many do
 * @object: where the object starts
 * @bound_by: the code that allocated it, or 0
 * @story: if its bug is not HWBP_BUG_NONE, it goes with the event
 */
struct hwbp_finding {
	unsigned long addr, size;
	unsigned long object, bound_by;
	struct hwbp_story story;
};

/* A kept hit. Only the first @depth entries of @stack exist. */
struct hwbp_hit {
	u64 time;			/* local_clock() */
	char watch[HWBP_NAME_SIZE];
	char comm[TASK_COMM_LEN];	/* may lack its NUL while the task renames itself */
	pid_t pid;
	u16 cpu;
	u8 context;			/* enum hwbp_context */
	u8 depth;
	struct hwbp_hit_info info;
	unsigned long bound_by;		/* with an object: the code that it came from, or 0 */
	unsigned long stack[];		/* the callers, innermost first, without the pc */
};

#define HWBP_AROUND_PIECE	16
#define HWBP_AROUND_PIECES	4

/* What record=regs adds. In an event it follows the hit's stack. */
struct hwbp_saved_regs {
	unsigned long regs[HWBP_ARCH_SAVED_REGS];
	unsigned long around_addr;
	u8 around[HWBP_AROUND_PIECES][HWBP_AROUND_PIECE];
	bool has_around[HWBP_AROUND_PIECES];
	u32 insn;			/* 0 if it could not be read */
};

static inline size_t hwbp_hit_size(unsigned int depth)
{
	return sizeof(struct hwbp_hit) + depth * sizeof(unsigned long);
}

static inline unsigned long hwbp_hit_bound_by(const struct hwbp_hit *hit)
{
	return hit->info.offset == HWBP_NO_OBJECT ? 0 : hit->bound_by;
}

/* In the handler: the context of the code that was interrupted. */
static inline enum hwbp_context hwbp_hit_context(void)
{
	unsigned int count = preempt_count() - HWBP_ARCH_ENTRY_COUNT;

	if (count & NMI_MASK)
		return HWBP_CTX_NMI;
	if (count & HARDIRQ_MASK)
		return HWBP_CTX_HARDIRQ;
	return in_serving_softirq() ? HWBP_CTX_SOFTIRQ : HWBP_CTX_TASK;
}

#endif
