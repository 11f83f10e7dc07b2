// SPDX-License-Identifier: GPL-2.0
/*
 * Has the function at a pc linked its frame record? The kernel has no unwind tables to ask, and x30
 * alone does not tell: in a linked function it is stale, or a scratch register.
 *
 * But code is consistent. Every path from the pc on treats x29 and x30 as suits their present
 * state, so the first instruction on any path that depends on that state gives it away.
 */
#include <linux/kernel.h>
#include "decode.h"
#include "insn.h"

#define BUDGET		2048	/* instructions looked at, on all paths together */
#define NEARBY		32	/* instructions looked at in a straight line */
#define BRANCHES_MAX	64
#define FORKS_MAX	16

#define A64_NOP		0xd503201f
#define A64_XPACLRI	0xd50320ff
#define A64_FTRACE_MOV	0xaa1e03e9	/* mov x9, x30 */
#define A64_SCS_POP	0xf85f8e5e	/* ldr x30, [x18, #-8]! */

enum clue {
	CLUE_NONE,		/* go on to the next instruction */
	CLUE_BRANCH,		/* a direct branch, to be followed */
	CLUE_DEAD_END,
	CLUE_LINKED,
	CLUE_IN_LR,
};

struct search {
	hwbp_fetch_t fetch;
	unsigned int budget;
	unsigned int nr_branches, nr_forks;
	u32 branches[BRANCHES_MAX];	/* the low bits of each pc that has been branched from */
	unsigned long forks[FORKS_MAX];	/* ways not yet tried */
};

static bool opcode_is(const struct search *search, unsigned long pc, u32 mask, u32 value)
{
	u32 opcode;

	return search->fetch(pc, &opcode) && a64_matches(opcode, mask, value);
}

/* stp x29, x30, [sp, #n], with or without write-back */
static bool saves_frame(u32 opcode)
{
	return a64_matches(opcode, 0xff407fff, 0xa9007bfd);
}

/* add x29, sp, #n */
static bool links_frame(u32 opcode)
{
	return a64_matches(opcode, 0xff8003ff, 0x910003fd);
}

/* A load of x29 from the stack, with x30 or alone. */
static bool unlinks_frame(const struct hwbp_insn *insn)
{
	return insn->op == HWBP_OP_LOAD && insn->rn == HWBP_REG_SP &&
	       (insn->writes & a64_data_mask(HWBP_REG_FP));
}

/* PACIASP, AUTIASP and their B-key twins, which come before the link and after the unlink. */
static bool signs_or_authenticates_lr(u32 opcode)
{
	return a64_matches(opcode, 0xffffff3f, 0xd503233f);
}

/* An ftrace call site comes before the prologue: mov x9, x30, then a BL or a NOP. */
static bool is_ftrace_call(const struct search *search, unsigned long pc)
{
	return opcode_is(search, pc - HWBP_INSN_SIZE, ~0U, A64_FTRACE_MOV);
}

static enum clue branch_clue(const struct search *search, unsigned long pc,
			     const struct hwbp_insn *insn)
{
	switch (insn->op) {
	case HWBP_OP_BL:
		return is_ftrace_call(search, pc) ? CLUE_IN_LR : CLUE_LINKED;
	case HWBP_OP_BLR:
		return CLUE_LINKED;
	case HWBP_OP_RET:
		return insn->rn == HWBP_REG_LR ? CLUE_IN_LR : CLUE_DEAD_END;
	case HWBP_OP_BR:
		/* Tail calls and veneers go through x16 or x17. Others may be jump tables. */
		return insn->rn == 16 || insn->rn == 17 ? CLUE_IN_LR : CLUE_DEAD_END;
	default:
		return CLUE_BRANCH;
	}
}

static enum clue opaque_clue(u32 opcode)
{
	if (a64_matches(opcode, 0xfffffbff, 0xd65f0bff))	/* RETAA, RETAB */
		return CLUE_IN_LR;
	if (a64_matches(opcode, 0xfefff800, 0xd63f0800))	/* BLRAA and its kin */
		return CLUE_LINKED;
	/* After BUG()'s BRK, ERET, BRAA or padding comes code that has nothing to do with ours. */
	if (a64_matches(opcode, 0xffe0001f, 0xd4200000) ||
	    a64_matches(opcode, 0xfe000000, 0xd6000000) || a64_matches(opcode, 0xffff0000, 0))
		return CLUE_DEAD_END;
	return CLUE_NONE;
}

static bool link_follows(const struct search *search, unsigned long pc)
{
	unsigned int i;
	u32 opcode;

	for (i = 1; i <= NEARBY && search->fetch(pc + i * HWBP_INSN_SIZE, &opcode); i++) {
		if (links_frame(opcode))
			return true;
		if (a64_is_branch_or_system(opcode) && !a64_matches(opcode, 0xffc00000, 0xd5000000))
			break;
	}
	return false;
}

/* GCC may put x30 to other use as soon as it is saved, before the frame is linked. */
static bool lr_reused_before(const struct search *search, unsigned long pc)
{
	struct hwbp_insn insn;
	unsigned int i;

	for (i = 1; i <= NEARBY; i++) {
		if (!hwbp_fetch_insn(pc - i * HWBP_INSN_SIZE, search->fetch, &insn) ||
		    saves_frame(insn.opcode) || insn.class == HWBP_INSN_BRANCH ||
		    signs_or_authenticates_lr(insn.opcode))
			break;
		if (insn.writes & a64_data_mask(HWBP_REG_LR))
			return true;
	}
	return false;
}

static enum clue register_clue(const struct search *search, unsigned long pc,
			       const struct hwbp_insn *insn)
{
	if (saves_frame(insn->opcode) || signs_or_authenticates_lr(insn->opcode))
		return CLUE_IN_LR;
	if (links_frame(insn->opcode))
		return lr_reused_before(search, pc) ? CLUE_DEAD_END : CLUE_IN_LR;
	if (unlinks_frame(insn))
		return CLUE_LINKED;
	if (insn->writes & a64_data_mask(HWBP_REG_FP))
		return CLUE_DEAD_END;
	/* A shadow call stack reloads x30 before or after the unlink, as the compiler likes. */
	if (!(insn->writes & a64_data_mask(HWBP_REG_LR)) || insn->opcode == A64_XPACLRI ||
	    insn->opcode == A64_SCS_POP)
		return CLUE_NONE;
	return link_follows(search, pc) ? CLUE_DEAD_END : CLUE_LINKED;
}

/* Most instructions can be passed without being decoded. */
static bool may_hold_clue(u32 opcode)
{
	return a64_is_branch_or_system(opcode) || a64_rt(opcode) >= HWBP_REG_FP ||
	       a64_rt2(opcode) == HWBP_REG_LR || !a64_field(opcode, 31, 16);
}

static enum clue clue_at(const struct search *search, unsigned long pc, struct hwbp_insn *insn)
{
	u32 opcode;

	if (!search->fetch(pc, &opcode))
		return CLUE_DEAD_END;
	if (!may_hold_clue(opcode))
		return CLUE_NONE;
	hwbp_insn_decode(opcode, insn);
	if (insn->class == HWBP_INSN_BRANCH)
		return branch_clue(search, pc, insn);
	if (insn->class == HWBP_INSN_OPAQUE)
		return opaque_clue(opcode);
	return register_clue(search, pc, insn);
}

/* False if this branch has been met before, which means a loop. */
static bool visit_branch(struct search *search, unsigned long pc)
{
	unsigned int i;

	for (i = 0; i < search->nr_branches; i++)
		if (search->branches[i] == (u32)pc)
			return false;
	if (search->nr_branches == BRANCHES_MAX)
		return false;
	search->branches[search->nr_branches++] = (u32)pc;
	return true;
}

/* Of two ways the one further on is tried first, as it leaves loops and nears the epilogue. */
static unsigned long take_branch(struct search *search, unsigned long pc,
				 const struct hwbp_insn *insn)
{
	unsigned long next = pc + HWBP_INSN_SIZE, target = pc + insn->offset;

	if (!hwbp_branch_is_conditional(insn))
		return target;
	if (search->nr_forks < FORKS_MAX)
		search->forks[search->nr_forks++] = insn->offset > 0 ? next : target;
	return insn->offset > 0 ? target : next;
}

static enum hwbp_frame_state search_forwards(struct search *search, unsigned long pc)
{
	struct hwbp_insn insn;

	for (; search->budget; search->budget--) {
		enum clue clue = clue_at(search, pc, &insn);

		if (clue == CLUE_LINKED)
			return HWBP_FRAME_LINKED;
		if (clue == CLUE_IN_LR)
			return HWBP_FRAME_IN_LR;
		if (clue == CLUE_NONE)
			pc += HWBP_INSN_SIZE;
		else if (clue == CLUE_BRANCH && visit_branch(search, pc))
			pc = take_branch(search, pc, &insn);
		else if (search->nr_forks)
			pc = search->forks[--search->nr_forks];
		else
			break;
	}
	return HWBP_FRAME_UNKNOWN;
}

/*
 * Where all ways end in a jump table, a BUG() or an endless loop, the code that leads straight to
 * @pc may still tell. A call does not: it may be one that never returns.
 */
static enum hwbp_frame_state search_backwards(struct search *search, unsigned long pc)
{
	enum hwbp_frame_state state = HWBP_FRAME_UNKNOWN;
	struct hwbp_insn insn;
	unsigned int i;

	for (i = 0; i < NEARBY && state == HWBP_FRAME_UNKNOWN; i++) {
		pc -= HWBP_INSN_SIZE;
		if (!hwbp_fetch_insn(pc, search->fetch, &insn) || insn.opcode == A64_NOP)
			break;
		if (links_frame(insn.opcode))
			state = HWBP_FRAME_LINKED;
		else if (unlinks_frame(&insn) && insn.rt2 == HWBP_REG_LR)
			state = HWBP_FRAME_IN_LR;
		else if (hwbp_branch_is_conditional(&insn))
			state = search_forwards(search, pc + insn.offset);
		else if (clue_at(search, pc, &insn) != CLUE_NONE)
			break;
	}
	return state;
}

enum hwbp_frame_state hwbp_frame_state(unsigned long pc, hwbp_fetch_t fetch)
{
	enum hwbp_frame_state state;
	struct search search;

	search.fetch = fetch;
	search.budget = BUDGET;
	search.nr_branches = 0;
	search.nr_forks = 0;
	state = search_forwards(&search, pc);
	return state == HWBP_FRAME_UNKNOWN ? search_backwards(&search, pc) : state;
}
