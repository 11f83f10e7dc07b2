/* SPDX-License-Identifier: GPL-2.0 */
/* What must hold of any opcode and any text. The property tests and the fuzzer share this. */
#ifndef HWBP_UNIT_PROPERTIES_H
#define HWBP_UNIT_PROPERTIES_H

#include <assert.h>

#include "decoder.h"

static void check_emulable(const struct hwbp_insn *insn)
{
	assert(insn->class == HWBP_INSN_MEMORY && insn->form <= HWBP_FORM_CAS);
	assert(insn->width == 1 || insn->width == 2 || insn->width == 4 || insn->width == 8);
	assert(insn->size == insn->width || (insn->size == 2 * insn->width && insn->width >= 4));
	assert(!insn->unpredictable && !(insn->writes & a64_base_mask(HWBP_REG_SP)));
	if (insn->writeback)
		assert(insn->rn < HWBP_REG_SP && insn->rn != insn->rt && insn->rn != insn->rt2);
}

static void check_opcode(u32 opcode, const struct pt_regs *regs)
{
	struct hwbp_insn insn = decoded(opcode);
	struct hwbp_span spans[HWBP_SPANS_MAX];
	unsigned int count = hwbp_insn_spans(&insn, regs, 64, spans), access = 0;
	struct pt_regs after = *regs;
	u64 data[2];

	assert(insn.opcode == opcode && insn.class <= HWBP_INSN_MEMORY);
	assert((count > 0) == (insn.class == HWBP_INSN_MEMORY));
	for (unsigned int i = 0; i < count; i++) {
		assert(insn.form == HWBP_FORM_MOPS || (spans[i].size && spans[i].size <= 64));
		access |= spans[i].access;
	}
	assert(!count || access == insn.access);

	if (insn.emulable)
		check_emulable(&insn);
	if (hwbp_insn_data(&insn, regs, data) && insn.size <= 8)
		assert(data[0] == hwbp_truncate(data[0], insn.size) && !data[1]);

	if (insn.class == HWBP_INSN_BRANCH || insn.class == HWBP_INSN_NOP) {
		hwbp_insn_follow(&insn, &after);
		for (unsigned int i = 0; i < HWBP_REG_ZR; i++)
			assert(after.regs[i] == regs->regs[i] || (insn.writes & a64_data_mask(i)));
		assert(after.pstate == (regs->pstate & ~(u64)PSR_BTYPE_MASK));
	}
}

/* Interrupts are masked on this: whichever way branches go, a store that succeeds ends the loop. */
static void check_reaches_end(const struct hwbp_sequence *sequence, unsigned long pc, u64 choices)
{
	unsigned int failures = choices >> 62, steps = 0;
	bool failed = false, after_store = false;

	while (pc != sequence->end) {
		struct hwbp_insn insn;
		bool taken = choices >> steps % 62 & 1;

		assert(pc >= sequence->start && pc < sequence->end && steps++ < 5 * 32);
		assert(hwbp_fetch_insn(pc, fetch_text, &insn) && insn.class != HWBP_INSN_OPAQUE);
		assert(!(insn.writes & a64_base_mask(sequence->load.rn)));
		assert(!hwbp_branch_is_indirect(&insn) && !hwbp_branch_is_call(&insn));
		if (insn.class == HWBP_INSN_MEMORY)
			assert(insn.opcode == sequence->load.opcode ||
			       insn.opcode == sequence->store.opcode);

		if (after_store)
			taken = failed == (insn.op == HWBP_OP_CBNZ);
		after_store = insn.opcode == sequence->store.opcode;
		if (after_store) {
			failed = failures > 0;
			failures -= failed;
		}

		if (insn.op == HWBP_OP_B || (insn.class == HWBP_INSN_BRANCH && taken))
			pc += insn.offset;
		else
			pc += HWBP_INSN_SIZE;
	}
}

/* Returns whether @pc is in a proved sequence. */
static bool check_text_at(unsigned long pc, const struct pt_regs *regs, u64 choices)
{
	unsigned long mops_end = hwbp_mops_end(pc, fetch_text);
	struct hwbp_sequence_result result;
	struct hwbp_sequence sequence;

	assert(hwbp_frame_state(pc, fetch_text) <= HWBP_FRAME_IN_LR);
	assert(!mops_end || (mops_end > pc && mops_end <= pc + 3UL * HWBP_INSN_SIZE));

	if (hwbp_sequence_find(pc, fetch_text, &sequence) != HWBP_SEQUENCE_PROVED)
		return false;

	check_reaches_end(&sequence, pc, choices);
	hwbp_sequence_result(&sequence, regs, &result);
	return true;
}

#endif
