/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Holds the decoder against a line of objdump's. What is expected comes from the text alone:
 * addresses are worked out from the printed operands, over a file of random registers.
 */
#ifndef HWBP_UNIT_OBJDUMP_H
#define HWBP_UNIT_OBJDUMP_H

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#include "decoder.h"

#define OPERANDS_MAX	10
#define ZVA_SIZE	64
#define HASH_FACTOR	0x9e3779b97f4a7c15UL

struct line {
	const struct pt_regs *regs;	/* its pc is the line's address */
	const char *mnemonic;
	u64 hash;			/* of the mnemonic */
	const char *operands[OPERANDS_MAX + 1];	/* split at every comma, and then empty */
	unsigned int count;
	unsigned int address;		/* the operand that starts with a bracket, or @count */
};

/* The first expectation that the line has failed, or NULL. */
static const char *difference;

#define EXPECT(condition)	expect_that(condition, #condition)

static bool expect_that(bool holds, const char *condition)
{
	if (!holds && !difference)
		difference = condition;
	return holds;
}

/* Does the mnemonic match this extended glob? fnmatch() is far too slow to ask twice. */
static bool named(const struct line *line, const char *pattern)
{
	static struct answer {
		const char *pattern;
		u64 mnemonic;
		bool matches;
	} answers[1 << 16];
	struct answer *answer = &answers[(line->hash ^ (uintptr_t)pattern) * HASH_FACTOR >> 48];

	if (answer->pattern != pattern || answer->mnemonic != line->hash) {
		answer->pattern = pattern;
		answer->mnemonic = line->hash;
		answer->matches = !fnmatch(pattern, line->mnemonic, FNM_EXTMATCH);
	}
	return answer->matches;
}

static void split_line(char *words, struct line *line)
{
	char *operand;

	words[strcspn(words, "/;\n")] = '\0';
	line->mnemonic = strsep(&words, "\t");
	line->hash = 0;
	for (const char *c = line->mnemonic; *c; c++)
		line->hash = (line->hash + *c) * HASH_FACTOR;

	for (line->count = 0; (operand = strsep(&words, ",")) && line->count < OPERANDS_MAX;)
		line->operands[line->count++] = operand + strspn(operand, " ");
	for (unsigned int i = line->count; i <= OPERANDS_MAX; i++)
		line->operands[i] = "";

	line->address = 0;
	while (line->address < line->count && line->operands[line->address][0] != '[')
		line->address++;
}

static unsigned int register_number(const char *operand)
{
	operand += strspn(operand, "[{");
	return isdigit(operand[1]) ? strtoul(operand + 1, NULL, 10) : 31;
}

static unsigned int register_width(const char *operand)
{
	static const char prefixes[] = "bhsdq";

	if (*operand == 'w' || *operand == 'x')
		return *operand == 'w' ? 4 : 8;
	return 1U << (strchr(prefixes, *operand) - prefixes);
}

/* As a bit of hwbp_insn.writes. */
static u32 register_bit(const char *operand)
{
	operand += *operand == '[';
	if (!strncmp(operand + (*operand == 'w'), "sp", 2))
		return 1U << 31;
	if ((*operand != 'w' && *operand != 'x') || !isdigit(operand[1]))
		return 0;
	return 1U << register_number(operand);
}

static long immediate(const char *operand)
{
	const char *hash = strchr(operand, '#');

	return hash ? strtol(hash + 1, NULL, 0) : 0;
}

/* objdump's addresses are 64 bits wide, like ours. */
static u64 last_address(const struct line *line)
{
	return strtoull(line->operands[line->count - 1], NULL, 16);
}

static bool is_post_indexed(const struct line *line)
{
	return strchr(line->operands[line->address], ']') && line->address + 1 < line->count;
}

static bool writes_back(const struct line *line)
{
	return is_post_indexed(line) || strchr(line->operands[line->count - 1], '!');
}

static u64 effective_address(const struct line *line)
{
	const char *const *operand = &line->operands[line->address];
	u64 base, index;

	if (line->address == line->count)
		return last_address(line);

	base = strstr(*operand, "sp") ? line->regs->sp :
					line->regs->regs[register_number(*operand)];
	if (strchr(*operand, ']'))
		return base;
	if (operand[1][0] == '#')
		return base + immediate(operand[1]);

	index = pt_regs_read_reg(line->regs, (int)register_number(operand[1]));
	if (operand[1][0] == 'w')
		index = strstr(operand[2], "sxtw") ? (u64)(s32)index : (u32)index;
	return base + (index << immediate(operand[2]));
}

/* Of a list such as {v1.4s-v3.4s}, {v1.s, v2.s}[1] or, for LD2R, {v1.4s, v2.4s}. */
static unsigned int structure_size(const struct line *line)
{
	const char *first = line->operands[0], *range = strchr(first, '-');
	unsigned int count = line->address, lanes;
	char *element;

	if (range)
		count = (register_number(range + 1) - register_number(first)) % 32 + 1;
	lanes = strtoul(strchr(first, '.') + 1, &element, 10);
	return count * register_width(element) * (lanes && !named(line, "ld?r") ? lanes : 1);
}

static unsigned int access_size(const struct line *line)
{
	const char *data = line->operands[named(line, "st?(l)x[rp]*") ? 1 : 0];

	if (*data == '{')
		return structure_size(line);
	if (named(line, "stz?(2)g"))
		return named(line, "stzg") ? 16 : 32;
	if (named(line, "ldpsw"))
		return 8;
	if (named(line, "*sw"))
		return 4;
	if (named(line, "*[bh]"))
		return named(line, "*b") ? 1 : 2;
	return register_width(data) * (named(line, "@(casp*|@(ld|st)*p)") ? 2 : 1);
}

#define LSE_OPERATION	"@(add|clr|eor|set|[su]max|[su]min)"

static enum hwbp_insn_form expected_form(const struct line *line)
{
	if (named(line, "stz*g*") || named(line, "stgp"))
		return HWBP_FORM_TAG;
	if (strchr("{bhsdq", line->operands[0][0]))
		return HWBP_FORM_SIMD;
	if (named(line, "cas*"))
		return HWBP_FORM_CAS;
	if (named(line, "@(swp|@(ld|st)" LSE_OPERATION ")*"))
		return HWBP_FORM_ATOMIC;
	if (named(line, "@(ld|st)?([al])x[rp]*"))
		return HWBP_FORM_EXCLUSIVE;
	if (named(line, "@(ld|st)tr*"))
		return HWBP_FORM_UNPRIVILEGED;
	return named(line, "@(ld|st)?(n)p?(sw)") ? HWBP_FORM_PAIR : HWBP_FORM_SINGLE;
}

static enum hwbp_insn_order expected_order(const struct line *line)
{
	if (named(line, "@(cas?(p)|swp|@(ld|st)" LSE_OPERATION ")*")) {
		/* With no register to load, an atomic has nothing to acquire. */
		bool acquire = named(line, "*a?(l)?([bh])") &&
			       (named(line, "cas*") || register_number(line->operands[1]) != 31);

		if (named(line, "*l?([bh])"))
			return acquire ? HWBP_ORDER_ACQ_REL : HWBP_ORDER_RELEASE;
		return acquire ? HWBP_ORDER_ACQUIRE : HWBP_ORDER_RELAXED;
	}
	if (named(line, "ldap*"))
		return HWBP_ORDER_ACQUIRE_PC;
	if (named(line, "ld?(l)a*"))
		return HWBP_ORDER_ACQUIRE;
	return named(line, "stl*") ? HWBP_ORDER_RELEASE : HWBP_ORDER_RELAXED;
}

static void check_atomic(const struct line *line, const struct hwbp_insn *insn, u32 *writes)
{
	static const char *const names[] = {
		[HWBP_OP_ADD] = "??add*", [HWBP_OP_CLR] = "??clr*", [HWBP_OP_EOR] = "??eor*",
		[HWBP_OP_SET] = "??set*", [HWBP_OP_SMAX] = "??smax*", [HWBP_OP_SMIN] = "??smin*",
		[HWBP_OP_UMAX] = "??umax*", [HWBP_OP_UMIN] = "??umin*", [HWBP_OP_SWP] = "swp*",
		[HWBP_OP_CAS] = "cas*",
	};
	const char *const *operand = line->operands;

	EXPECT(insn->op >= HWBP_OP_ADD && insn->op <= HWBP_OP_CAS && named(line, names[insn->op]));
	EXPECT(insn->access == HWBP_ACCESS_RW);
	EXPECT(insn->rs == register_number(operand[0]));

	if (named(line, "casp*")) {
		EXPECT(insn->rt == register_number(operand[2]));
		EXPECT(insn->rt2 == register_number(operand[3]));
		*writes = register_bit(operand[0]) | register_bit(operand[1]);
	} else if (named(line, "st*")) {
		EXPECT(insn->rt == 31);
	} else {
		EXPECT(insn->rt == register_number(operand[1]));
		*writes = register_bit(operand[named(line, "cas*") ? 0 : 1]);
	}
}

static void check_transfer(const struct line *line, const struct hwbp_insn *insn, u32 *writes)
{
	const char *const *operand = line->operands;
	bool load = named(line, "ld*");

	EXPECT(insn->access == (load ? HWBP_ACCESS_R : HWBP_ACCESS_W));
	EXPECT((insn->op == HWBP_OP_LOAD) == load);
	EXPECT(insn->signed_to == (named(line, "ld*s[bhw]") ? register_width(*operand) : 0));

	if (named(line, "st?(l)x[rp]*")) {
		EXPECT(insn->rs == register_number(*operand));
		*writes = register_bit(*operand++);
	}
	EXPECT(insn->rt == register_number(operand[0]));
	if (load)
		*writes = register_bit(operand[0]);

	if (named(line, "*p?(sw)")) {
		EXPECT(insn->rt2 == register_number(operand[1]));
		*writes |= load ? register_bit(operand[1]) : 0;
	}
}

static void check_memory(const struct line *line, const struct hwbp_insn *insn)
{
	const char *base = line->operands[line->address];
	struct hwbp_span spans[HWBP_SPANS_MAX];
	u32 writes = 0;

	if (!EXPECT(insn->class == HWBP_INSN_MEMORY))
		return;
	EXPECT(insn->form == expected_form(line));
	EXPECT(insn->order == expected_order(line));
	EXPECT(insn->rn == (*base ? register_number(base) : HWBP_REG_PC));

	EXPECT(hwbp_insn_spans(insn, line->regs, ZVA_SIZE, spans) == 1);
	if (named(line, "stzgm")) {
		EXPECT(spans[0].addr == effective_address(line) / ZVA_SIZE * ZVA_SIZE);
		EXPECT(spans[0].size == ZVA_SIZE);
	} else {
		EXPECT(spans[0].addr == effective_address(line));
		EXPECT(spans[0].size == access_size(line));
	}

	if (insn->form == HWBP_FORM_ATOMIC || insn->form == HWBP_FORM_CAS)
		check_atomic(line, insn, &writes);
	else
		check_transfer(line, insn, &writes);

	if (writes_back(line)) {
		EXPECT(insn->writeback == immediate(line->operands[line->count - 1]));
		writes |= register_bit(base);
	} else {
		EXPECT(!insn->writeback);
	}
	EXPECT(insn->writes == writes);
}

static void check_mops(const struct line *line, const struct hwbp_insn *insn)
{
	bool copy = named(line, "cpy*");
	char stage = line->mnemonic[named(line, "@(cpyf|setg)*") ? 4 : 3];

	if (!EXPECT(insn->class == HWBP_INSN_MEMORY && insn->form == HWBP_FORM_MOPS))
		return;
	EXPECT((insn->op == HWBP_OP_FILL) == !copy);
	EXPECT((insn->op == HWBP_OP_COPY_FORWARD) == named(line, "cpyf*"));
	EXPECT("pme"[insn->stage] == stage);
	EXPECT(insn->rt == register_number(line->operands[0]));
	EXPECT(insn->rs == register_number(line->operands[copy ? 1 : 2]));
	EXPECT(insn->rn == register_number(line->operands[copy ? 2 : 1]));
}

static void check_branch(const struct line *line, const struct hwbp_insn *insn)
{
	static const char *const names[] = {
		[HWBP_OP_B] = "b", [HWBP_OP_BL] = "bl", [HWBP_OP_B_COND] = "b?(c).*",
		[HWBP_OP_CBZ] = "cbz", [HWBP_OP_CBNZ] = "cbnz", [HWBP_OP_TBZ] = "tbz",
		[HWBP_OP_TBNZ] = "tbnz", [HWBP_OP_BR] = "br", [HWBP_OP_BLR] = "blr",
		[HWBP_OP_RET] = "ret",
	};
	static const char conditions[] = "eqnecsccmiplvsvchilsgeltgtlealnv";
	const char *first = line->operands[0];

	if (!EXPECT(insn->class == HWBP_INSN_BRANCH && named(line, names[insn->op])))
		return;
	EXPECT(insn->writes == (named(line, "bl?(r)") ? 1U << 30 : 0));

	if (named(line, "@(br|blr|ret)")) {
		EXPECT(insn->rn == (*first ? register_number(first) : 30));
		return;
	}

	EXPECT(line->regs->pc + insn->offset == last_address(line));
	if (named(line, "*.*"))
		EXPECT(!strncmp(strchr(line->mnemonic, '.') + 1, &conditions[2UL * insn->cond], 2));
	if (named(line, "cb*"))
		EXPECT(insn->rt == register_number(first) && insn->width == register_width(first));
	if (named(line, "tb*"))
		EXPECT(insn->rt == register_number(first) &&
		       insn->bit == immediate(line->operands[1]));
}

static void check_other(const struct line *line, const struct hwbp_insn *insn)
{
	const char *first = line->operands[0];

	if (named(line, "dc") && !fnmatch("@(?(g)zva|i?(gd)vac)", first, FNM_EXTMATCH) &&
	    register_bit(line->operands[1])) {
		EXPECT(insn->class == HWBP_INSN_MEMORY && insn->form == HWBP_FORM_CACHE);
		EXPECT(insn->rn == register_number(line->operands[1]));
		return;
	}

	EXPECT(insn->class != HWBP_INSN_MEMORY && insn->class != HWBP_INSN_BRANCH);
	EXPECT((insn->class == HWBP_INSN_NOP) == named(line, "@(nop|bti)"));
	if (insn->class != HWBP_INSN_PLAIN)
		return;

	EXPECT(!named(line, "@(brk|hlt|udf|svc|hvc|smc|eret*|wf[ei]*)"));
	EXPECT(!named(line, "@(b?(l)ra*|reta*|sys*|at|[di]c|tlbi)"));
	EXPECT(!named(line, "@(mrs|msr)") ||
	       (!strstr(first, "daif") && !strstr(line->operands[1], "daif")));
	if (named(line, "@(adds|subs|ands|bics|adcs|sbcs|negs|ngcs|?(c)cm[pn]|tst|f?(c)cmp*)"))
		EXPECT(insn->sets_flags);

	if (named(line, "@(pac|aut)i[ab]@(sp|z)") || named(line, "xpaclri"))
		EXPECT(insn->writes == 1U << 30);
	else if (named(line, "*1716"))
		EXPECT(insn->writes == 1U << 17);
	else if (named(line, "@(?(c)cm[pn]|tst)"))
		EXPECT(!insn->writes);
	else
		EXPECT(insn->writes == register_bit(first));
}

static bool is_left_opaque(const struct line *line)
{
	/* SVE and SME, authenticated loads, tags without data, and 64-byte device accesses. */
	for (unsigned int i = 0; i < line->address; i++) {
		const char *name = line->operands[i] + (line->operands[i][0] == '{');

		if ((*name == 'z' || *name == 'p') && isdigit(name[1]))
			return true;
		if (!strncmp(name, "za", 2) || !strncmp(name, "zt", 2))
			return true;
	}
	return named(line, "@(ldra[ab]|ldg?(m)|stg?(m)|st2g|??64b*)");
}

static void check_line(const struct line *line, const struct hwbp_insn *insn)
{
	difference = NULL;
	if (named(line, ".inst")) {
		EXPECT(insn->class != HWBP_INSN_BRANCH);
		EXPECT(insn->class != HWBP_INSN_MEMORY || insn->unpredictable);
	} else if (is_left_opaque(line)) {
		EXPECT(insn->class == HWBP_INSN_OPAQUE);
	} else if (named(line, "prf?(u)m")) {
		EXPECT(insn->class == HWBP_INSN_PLAIN && !insn->writes);
	} else if (named(line, "@(cpy*|set?(g)[pme]*)") && line->address < line->count) {
		check_mops(line, insn);
	} else if (named(line, "@(ld|st|cas|swp)*")) {
		check_memory(line, insn);
	} else if (named(line, "@(b|bl|b?(c).*|[ct]b?(n)z|br|blr|ret)")) {
		check_branch(line, insn);
	} else {
		check_other(line, insn);
	}
}

#endif
