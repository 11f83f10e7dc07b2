// SPDX-License-Identifier: GPL-2.0
/*
 * Runs of instructions that must be passed as a whole.
 *
 * An exception between a load-exclusive and its store makes the store fail, so a watchpoint on
 * either would fire on every retry. The caller masks interrupts until the end of a proved
 * sequence, so the proof is that this end is reached: the only way back is the retry of a failed
 * store, for which the architecture guarantees progress.
 */
#include "decode.h"
#include "insn.h"

#define REACH		(16UL * HWBP_INSN_SIZE)	/* from a load to its store */
#define LENGTH_MAX	(32UL * HWBP_INSN_SIZE)	/* of a whole sequence */
#define STRAY_BUDGET	32			/* instructions searched for a store out of line */
#define STRAY_FORKS	4

static bool is_exclusive(u32 opcode)
{
	return a64_matches(opcode, 0x3fa00000, 0x08000000) ||
	       a64_matches(opcode, 0xbfa00000, 0x88200000);
}

static bool exclusive_loads(u32 opcode)
{
	return a64_bit(opcode, 22);
}

/* Moves @pc by @step to the next exclusive. True if one is within reach, and is a @load. */
static bool next_exclusive(unsigned long *pc, long step, bool load, hwbp_fetch_t fetch)
{
	unsigned long distance;
	u32 opcode;

	for (distance = 0; distance < REACH; distance += HWBP_INSN_SIZE) {
		*pc += step;
		if (!fetch(*pc, &opcode))
			return false;
		if (is_exclusive(opcode))
			return exclusive_loads(opcode) == load;
	}
	return false;
}

/* A compiler, unlike the kernel's assembly, may move the store away. Can the load get to one? */
static bool reaches_stray_store(unsigned long load_pc, hwbp_fetch_t fetch)
{
	unsigned long forks[STRAY_FORKS], pc = load_pc + HWBP_INSN_SIZE;
	unsigned int budget, depth = 0;
	struct hwbp_insn insn;

	for (budget = STRAY_BUDGET; budget; budget--) {
		if (!hwbp_fetch_insn(pc, fetch, &insn))
			return false;
		if (is_exclusive(insn.opcode) && !exclusive_loads(insn.opcode))
			return true;
		if (hwbp_branch_is_conditional(&insn) && depth < STRAY_FORKS)
			forks[depth++] = pc + insn.offset;
		if (insn.op == HWBP_OP_B)
			pc += insn.offset;
		else if (insn.class == HWBP_INSN_PLAIN || insn.class == HWBP_INSN_NOP ||
			 hwbp_branch_is_conditional(&insn))
			pc += HWBP_INSN_SIZE;
		else if (depth)
			pc = forks[--depth];
		else
			return false;
	}
	return false;
}

/* What has been learnt of a sequence so far. */
struct proof {
	struct hwbp_sequence *sequence;
	unsigned long load_pc, store_pc;
	unsigned long success_pc;	/* where a store that succeeded leads */
	bool retries;
	unsigned int skips;
	unsigned int updates;		/* instructions that change the loaded registers */
	u32 written;			/* by anything, but for the store's status */
	u32 written_after_skip, written_after_store;
	bool flags_after_skip;
};

/* The store's status must be tested at once, by a branch back or a branch over the retry. */
static bool prove_status_test(struct proof *proof, hwbp_fetch_t fetch)
{
	struct hwbp_sequence *sequence = proof->sequence;
	unsigned long pc = proof->store_pc + HWBP_INSN_SIZE;
	struct hwbp_insn test;

	if (!hwbp_fetch_insn(pc, fetch, &test) || test.rt != sequence->store.rs ||
	    test.rt == HWBP_REG_ZR)
		return false;
	if (test.op == HWBP_OP_CBNZ && test.offset < 0)
		proof->success_pc = pc + HWBP_INSN_SIZE;
	else if (test.op == HWBP_OP_CBZ && test.offset > 0)
		proof->success_pc = pc + test.offset;
	else
		return false;
	sequence->end = proof->success_pc;
	/* A retry that is not the test itself may be given up, as the futex loops do. */
	sequence->may_skip_store = test.op == HWBP_OP_CBZ;
	return true;
}

static bool prove_branch(struct proof *proof, unsigned long pc, const struct hwbp_insn *insn)
{
	struct hwbp_sequence *sequence = proof->sequence;
	unsigned long target = pc + insn->offset;

	if (pc < proof->load_pc || hwbp_branch_is_call(insn) || hwbp_branch_is_indirect(insn))
		return false;
	if (target <= pc) {
		if (pc < proof->store_pc || pc >= proof->success_pc || target > proof->load_pc)
			return false;
		proof->retries = true;
		if (target < sequence->start)
			sequence->start = target;
		return true;
	}
	if (pc < proof->store_pc && target > proof->store_pc) {
		/* A way into the retry that avoids the store would wait for another CPU. */
		if (target < proof->success_pc)
			return false;
		sequence->may_skip_store = true;
		sequence->skip = *insn;
		proof->skips++;
	} else if (pc < proof->store_pc) {
		/* Whether the instructions in between ran cannot be told afterwards. */
		proof->skips += 2;
		proof->updates += 2;
	}
	if (target > sequence->end)
		sequence->end = target;
	return true;
}

static void note_writes(struct proof *proof, unsigned long pc, const struct hwbp_insn *insn)
{
	struct hwbp_sequence *sequence = proof->sequence;

	proof->written |= insn->writes;
	if (pc < proof->load_pc)
		return;
	if (insn->writes & sequence->load.writes) {
		proof->updates += proof->skips || pc > proof->store_pc ? 2 : 1;
		sequence->update = insn->opcode;
	}
	if (proof->skips) {
		proof->written_after_skip |= insn->writes;
		proof->flags_after_skip |= insn->sets_flags;
	}
	if (pc > proof->store_pc)
		proof->written_after_store |= insn->writes;
}

static bool prove_insn(struct proof *proof, unsigned long pc, hwbp_fetch_t fetch)
{
	struct hwbp_insn insn;

	if (pc == proof->store_pc)
		return true;
	if (proof->sequence->end - proof->sequence->start > LENGTH_MAX ||
	    !hwbp_fetch_insn(pc, fetch, &insn))
		return false;
	if (insn.class == HWBP_INSN_BRANCH)
		return prove_branch(proof, pc, &insn);
	note_writes(proof, pc, &insn);
	return insn.class == HWBP_INSN_PLAIN || insn.class == HWBP_INSN_NOP;
}

static bool is_add_sub_immediate(u32 opcode)
{
	return a64_matches(opcode, 0x1f800000, 0x11000000);
}

static bool is_add_sub_register(u32 opcode)
{
	return a64_matches(opcode, 0x1fe0fc00, 0x0b000000);
}

/* Is the update "ADD or SUB rt, rt, operand", with an operand that is still there at the end? */
static bool can_undo_update(const struct proof *proof)
{
	const struct hwbp_sequence *sequence = proof->sequence;
	u32 update = sequence->update;
	u32 changed = proof->written | sequence->load.writes | sequence->store.writes;

	if (proof->updates != 1 || hwbp_insn_is_pair(&sequence->load) ||
	    a64_rn(update) != sequence->load.rt ||
	    (sequence->load.width == 8 && !a64_bit(update, 31)))
		return false;
	return is_add_sub_immediate(update) ||
	       (is_add_sub_register(update) && !(changed & a64_data_mask(a64_rs(update))));
}

/* Would the branch around the store still go the same way at the end? */
static bool can_replay_skip(const struct proof *proof)
{
	const struct hwbp_insn *skip = &proof->sequence->skip;

	if (proof->skips != 1)
		return !proof->skips;
	if (skip->op == HWBP_OP_B_COND)
		return !proof->flags_after_skip;
	/* cmpxchg tests the register that then takes the status, which is zero on success. */
	if (skip->rt == proof->sequence->store.rs && skip->op != HWBP_OP_CBNZ)
		return false;
	return !(proof->written_after_skip & a64_data_mask(skip->rt));
}

static void note_what_registers_tell(const struct proof *proof)
{
	struct hwbp_sequence *sequence = proof->sequence;
	const struct hwbp_insn *store = &sequence->store;
	u32 data = a64_data_mask(store->rt) | a64_data_mask(store->rt2);

	sequence->tells_stored = can_replay_skip(proof) &&
				 !(proof->written_after_store & store->writes);
	sequence->tells_old = !(store->writes & sequence->load.writes) &&
			      (!proof->updates || can_undo_update(proof));
	sequence->tells_new = !(proof->written_after_store & data);
}

static bool prove(struct proof *proof, hwbp_fetch_t fetch)
{
	struct hwbp_sequence *sequence = proof->sequence;
	const struct hwbp_insn *load = &sequence->load, *store = &sequence->store;
	unsigned long pc;

	*sequence = (struct hwbp_sequence) { .start = proof->load_pc };
	if (!hwbp_fetch_insn(proof->load_pc, fetch, &sequence->load) ||
	    !hwbp_fetch_insn(proof->store_pc, fetch, &sequence->store))
		return false;
	if (load->rn != store->rn || load->size != store->size || load->unpredictable ||
	    store->unpredictable || !prove_status_test(proof, fetch))
		return false;
	/* Both ends move outwards as branches are met. */
	for (pc = proof->load_pc + HWBP_INSN_SIZE; pc < sequence->end; pc += HWBP_INSN_SIZE)
		if (!prove_insn(proof, pc, fetch))
			return false;
	for (pc = sequence->start; pc < proof->load_pc; pc += HWBP_INSN_SIZE)
		if (!prove_insn(proof, pc, fetch))
			return false;
	note_what_registers_tell(proof);
	return proof->retries && !((proof->written | load->writes) & a64_base_mask(load->rn));
}

enum hwbp_sequence_finding hwbp_sequence_find(unsigned long pc, hwbp_fetch_t fetch,
					      struct hwbp_sequence *sequence)
{
	struct proof proof = { .sequence = sequence, .load_pc = pc };
	bool at_load, at_store;
	u32 opcode;

	if (!fetch(pc, &opcode))
		return HWBP_SEQUENCE_UNPROVED;
	at_load = is_exclusive(opcode) && exclusive_loads(opcode);
	at_store = is_exclusive(opcode) && !at_load;
	if (!at_load && !next_exclusive(&proof.load_pc, -HWBP_INSN_SIZE, true, fetch))
		return at_store ? HWBP_SEQUENCE_UNPROVED : HWBP_SEQUENCE_NONE;
	proof.store_pc = proof.load_pc;
	if (!next_exclusive(&proof.store_pc, HWBP_INSN_SIZE, false, fetch))
		return reaches_stray_store(proof.load_pc, fetch) ? HWBP_SEQUENCE_UNPROVED :
								   HWBP_SEQUENCE_NONE;
	return prove(&proof, fetch) ? HWBP_SEQUENCE_PROVED : HWBP_SEQUENCE_UNPROVED;
}

static u64 undo_update(const struct hwbp_sequence *sequence, const struct pt_regs *regs, u64 value)
{
	u32 update = sequence->update;
	bool subtracted = a64_bit(update, 30);
	u64 operand;

	if (is_add_sub_immediate(update))
		operand = (u64)a64_field(update, 21, 10) << (a64_bit(update, 22) ? 12 : 0);
	else
		operand = hwbp_reg(regs, a64_rs(update));
	return hwbp_truncate(subtracted ? value + operand : value - operand, sequence->load.width);
}

static bool has_stored(const struct hwbp_sequence *sequence, const struct pt_regs *regs)
{
	if (sequence->skip.class == HWBP_INSN_BRANCH && hwbp_branch_taken(&sequence->skip, regs))
		return false;
	return !hwbp_reg(regs, sequence->store.rs);
}

void hwbp_sequence_result(const struct hwbp_sequence *sequence, const struct pt_regs *regs,
			  struct hwbp_sequence_result *result)
{
	bool certain = !sequence->may_skip_store || sequence->tells_stored;

	*result = (struct hwbp_sequence_result) {
		.stored = !sequence->tells_stored || has_stored(sequence, regs),
	};

	result->old_known = sequence->tells_old &&
			    hwbp_insn_data(&sequence->load, regs, result->old);
	if (result->old_known && sequence->update)
		result->old[0] = undo_update(sequence, regs, result->old[0]);
	if (result->stored) {
		result->new_known = certain && sequence->tells_new &&
				    hwbp_insn_data(&sequence->store, regs, result->new);
	} else {
		result->new_known = result->old_known;
		result->new[0] = result->old[0];
		result->new[1] = result->old[1];
	}
}

unsigned long hwbp_mops_end(unsigned long pc, hwbp_fetch_t fetch)
{
	struct hwbp_insn insn;
	u32 expected, next_stage, opcode;
	unsigned int stage;

	if (!hwbp_fetch_insn(pc, fetch, &insn) || insn.addressing != HWBP_ADDR_MOPS)
		return 0;
	/* The three instructions differ only in their stage field. */
	next_stage = insn.op == HWBP_OP_FILL ? 1U << 14 : 1U << 22;
	expected = insn.opcode;
	for (stage = insn.stage; stage < HWBP_MOPS_EPILOGUE; stage++) {
		pc += HWBP_INSN_SIZE;
		expected += next_stage;
		if (!fetch(pc, &opcode) || opcode != expected)
			return 0;
	}
	return pc + HWBP_INSN_SIZE;
}
