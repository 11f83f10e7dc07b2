// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>

#include "../lib/util.h"
#include "arch/arm64/insn/decode.h"
#include "insn.h"

static void print_reg(FILE *out, unsigned int reg, unsigned int width)
{
	fputc(width == 8 ? 'x' : 'w', out);
	if (reg == HWBP_REG_ZR)
		fputs("zr", out);
	else
		fprintf(out, "%u", reg);
}

static void print_data(FILE *out, const struct hwbp_insn *insn, unsigned int reg)
{
	print_reg(out, reg, insn->signed_to ?: insn->width);
	fputs(", ", out);
}

static void print_address(FILE *out, const struct hwbp_insn *insn)
{
	static const char * const extensions[] = {
		[HWBP_ADDR_INDEX] = "lsl",
		[HWBP_ADDR_INDEX_UXTW] = "uxtw",
		[HWBP_ADDR_INDEX_SXTW] = "sxtw",
	};
	const bool is_wide = insn->addressing == HWBP_ADDR_INDEX;

	if (insn->rn == HWBP_REG_SP)
		fputs("[sp", out);
	else
		fprintf(out, "[x%u", insn->rn);

	if (insn->addressing != HWBP_ADDR_OFFSET) {
		fputs(", ", out);
		print_reg(out, insn->rs, is_wide ? 8 : 4);
		if (insn->shift || !is_wide)
			fprintf(out, ", %s", extensions[insn->addressing]);
		if (insn->shift)
			fprintf(out, " #%u", insn->shift);
	} else if (insn->offset) {
		fprintf(out, ", #%d", insn->offset);
	}

	if (insn->writeback && !insn->offset)
		fprintf(out, "], #%d", insn->writeback);
	else
		fputs(insn->writeback ? "]!" : "]", out);
}

static const char *size_suffix(const struct hwbp_insn *insn)
{
	if (insn->signed_to)
		return insn->width == 1 ? "sb" : insn->width == 2 ? "sh" : "sw";
	return insn->width == 1 ? "b" : insn->width == 2 ? "h" : "";
}

static const char *order_letters(const struct hwbp_insn *insn)
{
	static const char * const letters[] = {
		[HWBP_ORDER_RELAXED] = "",
		[HWBP_ORDER_RELEASE] = "l",
		[HWBP_ORDER_ACQUIRE] = "a",
		[HWBP_ORDER_ACQ_REL] = "al",
		[HWBP_ORDER_ACQUIRE_PC] = "ap",
	};

	return letters[insn->order];
}

static void print_transfer(FILE *out, const struct hwbp_insn *insn)
{
	const bool is_unscaled = a64_matches(insn->opcode, 0x3b200c00, 0x38000000) ||
				 a64_matches(insn->opcode, 0x3f200c00, 0x19000000);
	const bool is_non_temporal = a64_matches(insn->opcode, 0x3b800000, 0x28000000);
	const bool is_exclusive = insn->form == HWBP_FORM_EXCLUSIVE;

	fprintf(out, "%s%s%s%c%s ", insn->op == HWBP_OP_LOAD ? "ld" : "st", order_letters(insn),
		is_exclusive ? "x" : insn->form == HWBP_FORM_UNPRIVILEGED ? "t" :
		is_unscaled ? "u" : is_non_temporal ? "n" : "",
		hwbp_insn_is_pair(insn) ? 'p' : 'r', size_suffix(insn));
	if (is_exclusive && insn->op == HWBP_OP_STORE) {
		print_reg(out, insn->rs, 4);
		fputs(", ", out);
	}
	print_data(out, insn, insn->rt);
	if (hwbp_insn_is_pair(insn))
		print_data(out, insn, insn->rt2);
}

static void print_atomic(FILE *out, const struct hwbp_insn *insn)
{
	static const char * const names[] = {
		[HWBP_OP_ADD] = "ldadd", [HWBP_OP_CLR] = "ldclr", [HWBP_OP_EOR] = "ldeor",
		[HWBP_OP_SET] = "ldset", [HWBP_OP_SMAX] = "ldsmax", [HWBP_OP_SMIN] = "ldsmin",
		[HWBP_OP_UMAX] = "ldumax", [HWBP_OP_UMIN] = "ldumin", [HWBP_OP_SWP] = "swp",
		[HWBP_OP_CAS] = "cas",
	};
	const bool is_pair = hwbp_insn_is_pair(insn);

	fprintf(out, "%s%s%s%s ", names[insn->op], is_pair ? "p" : "", order_letters(insn),
		size_suffix(insn));
	print_data(out, insn, insn->rs);
	if (is_pair)
		print_data(out, insn, insn->rs + 1);
	print_data(out, insn, insn->rt);
	if (is_pair)
		print_data(out, insn, insn->rt2);
}

static bool can_spell(const struct hwbp_insn *insn)
{
	/* The forms of single registers that are not emulated have names of their own. */
	return insn->class == HWBP_INSN_MEMORY && insn->form <= HWBP_FORM_UNPRIVILEGED &&
	       insn->rn != HWBP_REG_PC && !insn->unpredictable &&
	       (insn->form != HWBP_FORM_SINGLE || insn->emulable || insn->writeback);
}

char *insn_text(uint32_t opcode)
{
	struct hwbp_insn insn;
	char *text;
	size_t size;
	FILE *out;

	hwbp_insn_decode(opcode, &insn);
	if (!can_spell(&insn))
		return xasprintf(".inst 0x%08x", opcode);

	out = must(open_memstream(&text, &size));
	if (insn.access == HWBP_ACCESS_RW)
		print_atomic(out, &insn);
	else
		print_transfer(out, &insn);
	print_address(out, &insn);
	fclose(out);
	return must(text);
}
