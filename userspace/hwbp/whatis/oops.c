// SPDX-License-Identifier: GPL-2.0
/*
 * An oops shows the registers, and the four instructions before the fault. Those are read backwards
 * as if they had all run. That is wrong if a branch led into them, so the result is a suspect.
 */
#include <string.h>

#include "../lib/log.h"
#include "../lib/util.h"
#include "arch/arm64/insn/decode.h"
#include "oops.h"
#include "trace.h"

#define REGISTER	"\\<(x([0-9]{1,2})|sp) ?: ([0-9a-f]{16})\\>"
#define CODE		"(([0-9a-f]{8} ){0,4})\\(([0-9a-f]{8})\\)"

#define OPCODE_DIGITS	8
#define ADRP_PAGE	4096
#define INDEX_MAX	4096
#define POISON_FREE	0x6b6b6b6b6b6b6b6bULL

static void parse_regs(struct oops *oops, const char *report)
{
	struct log_match m;

	for (const char *at = report; log_find(at, REGISTER, &m); at = m.end) {
		const unsigned long reg = *m.group[2] ? strtoul(m.group[2], NULL, 10) : HWBP_REG_SP;

		if (reg >= OOPS_REGS || oops->known >> reg & 1)
			continue;
		oops->regs[reg] = strtoull(m.group[3], NULL, 16);
		oops->known |= 1U << reg;
	}
}

void oops_parse(struct oops *oops, const char *report)
{
	struct trace_symbol pc;
	struct log_match m;

	*oops = (struct oops){};
	if (log_find(report, "at virtual address ([0-9a-f]+)", &m))
		oops->fault = strtoull(m.group[1], NULL, 16);
	if (trace_symbol_after(report, "\\<(pc :|PC is at) ", &pc)) {
		memcpy(oops->function, pc.name, sizeof(oops->function));
		memcpy(oops->module, pc.module, sizeof(oops->module));
		oops->offset = pc.offset;
		oops->has_offset = pc.has_offset;
	}
	parse_regs(oops, report);

	if (!log_find(strstr(report, "Code:") ?: "", CODE, &m))
		return;
	for (const char *word = m.group[1]; *word; word += OPCODE_DIGITS + 1)
		oops->code[oops->code_count++] = strtoul(word, NULL, 16);
	oops->code[oops->code_count++] = strtoul(m.group[3], NULL, 16);
}

/* The last instruction before number *@at that may have changed @reg. False if there is none. */
static bool find_writer(const struct oops *oops, size_t *at, unsigned int reg,
			struct hwbp_insn *insn)
{
	while (*at) {
		hwbp_insn_decode(oops->code[--*at], insn);
		if (insn->writes >> reg & 1 || insn->class == HWBP_INSN_OPAQUE ||
		    (insn->class == HWBP_INSN_BRANCH && !hwbp_branch_is_conditional(insn)))
			return true;
	}
	return false;
}

/* Is it a 64-bit MOV, ADD or SUB that gives the register *@from plus a constant? */
static bool is_sum(uint32_t opcode, unsigned int *from, uint64_t *constant)
{
	const uint64_t immediate = (uint64_t)a64_field(opcode, 21, 10) << 12 * a64_bit(opcode, 22);

	if (a64_matches(opcode, 0xffe0ffe0, 0xaa0003e0) && a64_rs(opcode) != HWBP_REG_ZR) {
		*from = a64_rs(opcode);
	} else if (a64_matches(opcode, 0xbf800000, 0x91000000)) {
		*from = a64_rn(opcode);
		*constant += a64_bit(opcode, 30) ? -immediate : immediate;
	} else {
		return false;
	}
	return true;
}

static bool is_unchanged_since(const struct oops *oops, size_t at, unsigned int reg)
{
	size_t writer = oops->code_count - 1;
	struct hwbp_insn insn;

	return oops->known >> reg & 1 && (!find_writer(oops, &writer, reg, &insn) || writer < at);
}

/* What @reg held just before instruction number @at, or 0 if that cannot be told. */
static uint64_t value_before(const struct oops *oops, size_t at, unsigned int reg,
			     uint64_t (*find_pc)(const struct oops *oops), bool *by_pc)
{
	uint64_t added = 0, pc, pages;
	struct hwbp_insn insn;

	do {
		if (is_unchanged_since(oops, at, reg))
			return oops->regs[reg] + added;
		if (!find_writer(oops, &at, reg, &insn))
			return 0;
	} while (is_sum(insn.opcode, &reg, &added));

	*by_pc = a64_matches(insn.opcode, 0x9f000000, 0x90000000);
	pc = *by_pc && find_pc && oops->has_offset ? find_pc(oops) : 0;
	if (!pc)
		return 0;
	pc -= (oops->code_count - 1 - at) * HWBP_INSN_SIZE;
	pages = (uint64_t)a64_signed_field(insn.opcode, 23, 5) * 4 + a64_field(insn.opcode, 30, 29);
	return (pc / ADRP_PAGE + pages) * ADRP_PAGE + added;
}

/* A field's offset may have been added, and the fault's address has lost its top byte. */
bool oops_is_free_poison(uint64_t value)
{
	return (value - POISON_FREE + INDEX_MAX) << 8 >> 8 < 2 * (uint64_t)INDEX_MAX;
}

static bool loads_pointer(const struct hwbp_insn *insn, unsigned int reg)
{
	return insn->class == HWBP_INSN_MEMORY && insn->op == HWBP_OP_LOAD && insn->width == 8 &&
	       insn->form != HWBP_FORM_SIMD && insn->addressing == HWBP_ADDR_OFFSET &&
	       insn->rn != HWBP_REG_PC && reg != HWBP_REG_SP &&
	       (insn->rt == reg || insn->rt2 == reg);
}

struct origin oops_trace(const struct oops *oops, uint64_t (*find_pc)(const struct oops *oops))
{
	struct origin origin = { .value = oops->fault };
	size_t at = oops->code_count;
	struct hwbp_insn insn;
	uint64_t added = 0;
	unsigned int reg;

	if (!at)
		return origin;
	hwbp_insn_decode(oops->code[--at], &insn);
	reg = insn.rn;
	if (insn.class != HWBP_INSN_MEMORY || reg >= HWBP_REG_SP || !(oops->known >> reg & 1))
		return origin;

	/* The index may be what is wild. Tags do not count. */
	if (insn.addressing != HWBP_ADDR_OFFSET &&
	    (oops->fault - oops->regs[reg]) << 8 >> 8 > INDEX_MAX)
		return (struct origin){};

	origin.value = oops->regs[reg];
	do {
		if (!find_writer(oops, &at, reg, &insn))
			return origin;
	} while (is_sum(insn.opcode, &reg, &added));
	if (!loads_pointer(&insn, reg))
		return origin;

	origin.value -= added;
	origin.was_loaded = true;
	origin.offset = insn.offset + (insn.rt == reg ? 0 : insn.width);
	origin.address = value_before(oops, at, insn.rn, find_pc, &origin.by_pc);
	if (origin.address)
		origin.address += origin.offset;
	return origin;
}
