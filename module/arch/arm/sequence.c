// SPDX-License-Identifier: GPL-2.0
/*
 * Exclusive sequences. An exception between the load and the store makes the store fail, so they
 * are stepped together, from the load. The retry is often compiled C, and is left out of the step
 * where possible: a pass whose store fails is no hit, and the next pass traps again.
 */
#include "insn.h"

#define REACH		(12 * HWBP_INSN_SIZE)	/* from the load to the store, and on to the end */
#define STATUS_UNSET	2			/* a store-exclusive leaves 0 or 1 */

/* The nearest exclusive from @pc on, in steps of @stride, with no jump on the way. */
static u32 sequence_seek(u32 pc, s32 stride, hwbp_fetch_t fetch, struct hwbp_insn *insn)
{
	unsigned int distance;

	for (distance = 0; distance < REACH; distance += HWBP_INSN_SIZE, pc += stride) {
		if (!hwbp_insn_read(pc, fetch, insn) ||
		    (insn->writes & BIT(HWBP_REG_PC) && insn->cond == HWBP_COND_ALWAYS))
			break;
		if (insn->op == HWBP_OP_EXCLUSIVE)
			return pc;
	}
	return 0;
}

static bool sequence_is_update(const struct hwbp_insn *insn, const struct hwbp_insn *load)
{
	if (insn->cond != HWBP_COND_ALWAYS || insn->rn != load->rt || load->size > sizeof(u32))
		return false;
	return insn->op == HWBP_OP_ADD_IMM || insn->op == HWBP_OP_ADD_REG ||
	       insn->op == HWBP_OP_SUB_REG;
}

/* Ways out go from before the store to one common end. The only way back is to the load. */
static bool sequence_allow_branch(struct hwbp_sequence *sequence, const struct hwbp_insn *insn,
				  u32 pc, u32 store_pc)
{
	u32 target = pc + insn->offset;

	if (insn->op != HWBP_OP_JUMP || hwbp_insn_is_call(insn) || insn->cond == HWBP_COND_ALWAYS)
		return false;
	if (pc > store_pc)
		return target == sequence->start;
	if (target <= store_pc || target - store_pc > REACH ||
	    (sequence->branches_out && target != sequence->end))
		return false;
	sequence->branches_out = true;
	sequence->end = target;
	return true;
}

static bool sequence_prove(struct hwbp_sequence *sequence, u32 store_pc, hwbp_fetch_t fetch)
{
	const struct hwbp_insn *load = &sequence->load, *store = &sequence->store;
	u32 inputs = load->reads, defined = load->writes, changed = 0, changed_late = 0;
	unsigned int updates = 0;
	bool retries = false;
	struct hwbp_insn insn;
	u32 pc;

	for (pc = sequence->start + HWBP_INSN_SIZE; pc < sequence->end; pc += HWBP_INSN_SIZE) {
		if (!hwbp_insn_read(pc, fetch, &insn))
			return false;
		inputs |= insn.reads & ~defined;
		if (insn.cond == HWBP_COND_ALWAYS)
			defined |= insn.writes;
		if (insn.class == HWBP_INSN_BRANCH) {
			if (!sequence_allow_branch(sequence, &insn, pc, store_pc))
				return false;
			retries |= pc > store_pc;
		} else if (insn.class == HWBP_INSN_PLAIN) {
			changed |= insn.writes;
			if (pc > store_pc)
				changed_late |= insn.writes;
			if (insn.writes & load->list && !updates++)
				sequence->update = insn;
		} else if (pc != store_pc) {
			return false;
		}
	}
	if (load->cond != HWBP_COND_ALWAYS || load->rn != store->rn || load->size != store->size ||
	    (changed | load->writes | store->writes) & (inputs | BIT(HWBP_REG_SP)))
		return false;
	/* The status alone must then tell whether the store was made. */
	if (sequence->branches_out && (!retries || (changed | load->writes) & store->writes))
		return false;
	sequence->keeps_old = !((changed | store->writes) & load->list);
	sequence->keeps_new = !(changed_late & store->list);
	if (updates != 1 || sequence->branches_out || store->writes & load->list ||
	    !sequence_is_update(&sequence->update, load) ||
	    sequence->update.reads & ~BIT(load->rt) & ~inputs ||
	    (sequence->update.op != HWBP_OP_ADD_IMM && sequence->update.rm == load->rt))
		sequence->update.op = HWBP_OP_NONE;
	return true;
}

enum hwbp_sequence_finding hwbp_sequence_find(u32 pc, hwbp_fetch_t fetch,
					      struct hwbp_sequence *sequence)
{
	struct hwbp_insn *load = &sequence->load, *store = &sequence->store;
	bool at_store;
	u32 store_pc;

	*sequence = (struct hwbp_sequence) {};
	if (!hwbp_insn_read(pc, fetch, store))
		return HWBP_SEQUENCE_NONE;
	at_store = store->op == HWBP_OP_EXCLUSIVE && store->access == HWBP_ACCESS_W;
	sequence->start = sequence_seek(at_store ? pc - HWBP_INSN_SIZE : pc, -HWBP_INSN_SIZE, fetch,
					load);
	if (!sequence->start || load->access != HWBP_ACCESS_R)
		return at_store ? HWBP_SEQUENCE_UNPROVED : HWBP_SEQUENCE_NONE;
	store_pc = sequence_seek(sequence->start + HWBP_INSN_SIZE, HWBP_INSN_SIZE, fetch, store);
	if (!store_pc || store->access != HWBP_ACCESS_W)
		return HWBP_SEQUENCE_NONE;
	sequence->end = store_pc + HWBP_INSN_SIZE;
	return sequence_prove(sequence, store_pc, fetch) ? HWBP_SEQUENCE_PROVED :
							   HWBP_SEQUENCE_UNPROVED;
}

u32 hwbp_sequence_enter(const struct hwbp_sequence *sequence, u32 *regs)
{
	u32 saved = regs[sequence->store.rm];

	regs[HWBP_REG_PC] = sequence->start;
	if (sequence->branches_out)
		regs[sequence->store.rm] = STATUS_UNSET;
	return saved;
}

enum hwbp_sequence_outcome hwbp_sequence_leave(const struct hwbp_sequence *sequence, u32 *regs,
					       u32 saved)
{
	u32 *status = &regs[sequence->store.rm];

	if (sequence->branches_out) {
		bool stored = !*status;

		if (*status == STATUS_UNSET)
			*status = saved;
		return stored ? HWBP_SEQUENCE_STORED : HWBP_SEQUENCE_LOADED;
	}
	/* The store came last, so the flags are still those that it saw. */
	if (!hwbp_insn_runs(&sequence->store, regs))
		return HWBP_SEQUENCE_LOADED;
	return *status ? HWBP_SEQUENCE_SPOILT : HWBP_SEQUENCE_STORED;
}

bool hwbp_sequence_old(const struct hwbp_sequence *sequence, const u32 *regs,
		       u32 data[HWBP_DATA_WORDS])
{
	const struct hwbp_insn *update = &sequence->update;

	hwbp_insn_data(&sequence->load, regs, data);
	switch (update->op) {
	case HWBP_OP_ADD_IMM:
		data[0] -= update->offset;
		return true;
	case HWBP_OP_ADD_REG:
		data[0] -= regs[update->rm];
		return true;
	case HWBP_OP_SUB_REG:
		data[0] += regs[update->rm];
		return true;
	default:
		return sequence->keeps_old;
	}
}
