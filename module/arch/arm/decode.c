// SPDX-License-Identifier: GPL-2.0
/* The A32 decoder. Coprocessor and NEON transfers, SWP and user-mode accesses stay opaque. */
#include <linux/bitops.h>
#include "insn.h"

#define COND_NONE	15	/* marks the unconditional instructions */

#define IS_LOAD		BIT(20)
#define SETS_FLAGS	BIT(20)
#define WRITES_BACK	BIT(21)
#define ADDS_OFFSET	BIT(23)
#define PRE_INDEXED	BIT(24)

enum alu_op {
	ALU_SUB = 2,
	ALU_ADD = 4,
	ALU_ADC,
	ALU_SBC,
	ALU_RSC,
	ALU_TST,
	ALU_CMN = 11,
	ALU_MOV = 13,
	ALU_MVN = 15,
};

static u32 field(const struct hwbp_insn *insn, unsigned int high, unsigned int low)
{
	return (insn->opcode & GENMASK(high, low)) >> low;
}

static bool matches(const struct hwbp_insn *insn, u32 mask, u32 value)
{
	return (insn->opcode & mask) == value;
}

/* The set that has the register whose number starts at bit @low. */
static u32 reg_at(const struct hwbp_insn *insn, unsigned int low)
{
	return BIT(field(insn, low + 3, low));
}

static void decode_plain(struct hwbp_insn *insn, u32 reads, u32 writes)
{
	if (writes & BIT(HWBP_REG_PC))
		return;
	insn->class = HWBP_INSN_PLAIN;
	insn->reads |= reads;
	insn->writes |= writes;
}

/* For the groups in which any field may name an operand. */
static void decode_arithmetic(struct hwbp_insn *insn, u32 writes)
{
	decode_plain(insn, reg_at(insn, 0) | reg_at(insn, 8) | reg_at(insn, 12) | reg_at(insn, 16),
		     writes);
}

static void decode_branch(struct hwbp_insn *insn, enum hwbp_insn_op op, bool links)
{
	if (op == HWBP_OP_JUMP_REG && insn->rm == HWBP_REG_PC)
		return;
	insn->class = HWBP_INSN_BRANCH;
	insn->op = op;
	insn->writes = BIT(HWBP_REG_PC) | (links ? BIT(HWBP_REG_LR) : 0);
	if (op == HWBP_OP_JUMP)
		insn->offset = sign_extend32(insn->opcode, 23) * HWBP_INSN_SIZE + HWBP_PC_AHEAD;
	else
		insn->reads |= BIT(insn->rm);
}

static void decode_alu(struct hwbp_insn *insn)
{
	bool immediate = insn->opcode & BIT(25);
	enum alu_op op = field(insn, 24, 21);
	u32 reads = 0, writes = 0;

	if (matches(insn, 0x0ffffff0, 0x01a0f000)) {	/* MOV PC, Rm */
		decode_branch(insn, HWBP_OP_JUMP_REG, false);
		return;
	}
	if (op != ALU_MOV && op != ALU_MVN)
		reads |= BIT(insn->rn);
	if (!immediate)
		reads |= BIT(insn->rm) | (insn->opcode & BIT(4) ? reg_at(insn, 8) : 0);
	if ((op >= ALU_ADC && op <= ALU_RSC) || matches(insn, 0x02000ff0, 0x00000060))	/* RRX */
		reads |= BIT(HWBP_REG_PSR);
	if (op < ALU_TST || op > ALU_CMN)
		writes |= BIT(insn->rt);
	if (insn->opcode & SETS_FLAGS)
		writes |= BIT(HWBP_REG_PSR);
	decode_plain(insn, reads, writes);
	if (op != ALU_ADD && op != ALU_SUB)
		return;
	if (immediate) {
		u32 byte = field(insn, 7, 0), rotation = 2 * field(insn, 11, 8);
		u32 value = byte >> rotation | byte << (-rotation & 31);

		insn->op = HWBP_OP_ADD_IMM;
		insn->offset = op == ALU_ADD ? value : -value;
	} else if (!field(insn, 11, 4)) {
		insn->op = op == ALU_ADD ? HWBP_OP_ADD_REG : HWBP_OP_SUB_REG;
	}
}

static void decode_transfer(struct hwbp_insn *insn, enum hwbp_insn_op op, bool load, u16 list,
			    unsigned int size)
{
	insn->class = HWBP_INSN_MEMORY;
	insn->op = op;
	insn->access = load ? HWBP_ACCESS_R : HWBP_ACCESS_W;
	insn->list = list;
	insn->size = size;
	insn->reads |= BIT(insn->rn) | (load ? 0 : list);
	insn->writes |= (load ? list : 0) | (insn->writeback ? BIT(insn->rn) : 0);
}

/* Returns false for the unprivileged forms, and for a write-back to the pc. */
static bool decode_addressing(struct hwbp_insn *insn, bool indexed, s32 amount)
{
	bool pre = insn->opcode & PRE_INDEXED, back = insn->opcode & WRITES_BACK;

	if ((!pre && back) || ((!pre || back) && insn->rn == HWBP_REG_PC))
		return false;
	if (indexed) {
		insn->indexed = true;
		insn->reads |= BIT(insn->rm);
		amount = 1;
	}
	if (!(insn->opcode & ADDS_OFFSET))
		amount = -amount;
	insn->offset = pre ? amount : 0;
	insn->writeback = !pre || back ? amount : 0;
	return true;
}

static void decode_word_or_byte(struct hwbp_insn *insn)
{
	if (!decode_addressing(insn, insn->opcode & BIT(25), field(insn, 11, 0)))
		return;
	insn->shift_type = field(insn, 6, 5);
	insn->shift = field(insn, 11, 7);
	decode_transfer(insn, HWBP_OP_SINGLE, insn->opcode & IS_LOAD, BIT(insn->rt),
			insn->opcode & BIT(22) ? 1 : 4);
}

static bool starts_pair(unsigned int reg)
{
	return reg % 2 == 0 && reg != HWBP_REG_LR;
}

/* Halfwords, signed loads and doublewords. */
static void decode_extra(struct hwbp_insn *insn)
{
	bool load = insn->opcode & IS_LOAD;
	bool high = insn->opcode & BIT(6), low = insn->opcode & BIT(5);

	if (!decode_addressing(insn, !(insn->opcode & BIT(22)),
			       field(insn, 11, 8) << 4 | field(insn, 3, 0)))
		return;
	if (load || !high) {
		insn->is_signed = high;
		decode_transfer(insn, HWBP_OP_SINGLE, load, BIT(insn->rt), low ? 2 : 1);
	} else if (starts_pair(insn->rt)) {
		decode_transfer(insn, HWBP_OP_DUAL, !low, 3 << insn->rt, 8);
	}
}

static void decode_synchronising(struct hwbp_insn *insn)
{
	static const u8 sizes[] = { 4, 8, 1, 2 };
	bool load = insn->opcode & IS_LOAD, exclusive = insn->opcode & BIT(9);
	unsigned int size = sizes[field(insn, 22, 21)];

	/* A store has its data register where a load has none. */
	if (!load) {
		insn->rt = field(insn, 3, 0);
		insn->rm = field(insn, 15, 12);
	}
	if (insn->rt == HWBP_REG_PC || insn->rn == HWBP_REG_PC ||
	    (size == 8 && (!exclusive || !starts_pair(insn->rt))))
		return;
	decode_transfer(insn, exclusive ? HWBP_OP_EXCLUSIVE : HWBP_OP_ORDERED, load,
			(size == 8 ? 3 : 1) << insn->rt, size);
	if (exclusive && !load)
		insn->writes |= BIT(insn->rm);
}

static void decode_multiple(struct hwbp_insn *insn)
{
	u16 list = field(insn, 15, 0);
	s32 size = hweight32(list) * sizeof(u32);
	bool before = insn->opcode & PRE_INDEXED, up = insn->opcode & ADDS_OFFSET;

	/* Bit 22 stands for the user's registers, or an exception return. */
	if (insn->opcode & BIT(22) || !list || insn->rn == HWBP_REG_PC)
		return;
	insn->offset = (up ? 0 : -size) + (before == up ? 4 : 0);
	if (insn->opcode & WRITES_BACK)
		insn->writeback = up ? size : -size;
	decode_transfer(insn, HWBP_OP_MULTIPLE, insn->opcode & IS_LOAD, list, size);
}

static void decode_media(struct hwbp_insn *insn)
{
	if (matches(insn, 0x0ff000f0, 0x07f000f0))		/* UDF */
		return;
	if (matches(insn, 0x0ff00000, 0x07400000))		/* SMLALD, SMLSLD */
		decode_arithmetic(insn, reg_at(insn, 16) | reg_at(insn, 12));
	else if (matches(insn, 0x0f800000, 0x07000000) ||	/* multiplication, division */
		 matches(insn, 0x0ff00000, 0x07800000))		/* USAD8 */
		decode_arithmetic(insn, reg_at(insn, 16));
	else
		decode_arithmetic(insn, reg_at(insn, 12));
}

static void decode_multiply(struct hwbp_insn *insn)
{
	bool is_long = insn->opcode & BIT(23) || field(insn, 23, 21) == 2;

	decode_arithmetic(insn, reg_at(insn, 16) | (is_long ? reg_at(insn, 12) : 0) |
				(insn->opcode & SETS_FLAGS ? BIT(HWBP_REG_PSR) : 0));
}

/* The encodings of a comparison that sets no flags. */
static void decode_miscellaneous(struct hwbp_insn *insn)
{
	if (matches(insn, 0x0fb00000, 0x03000000)) {
		bool top = insn->opcode & BIT(22);

		insn->op = top ? HWBP_OP_MOVT : HWBP_OP_MOVW;
		insn->offset = field(insn, 19, 16) << 12 | field(insn, 11, 0);
		decode_plain(insn, top ? BIT(insn->rt) : 0, BIT(insn->rt));
	} else if (matches(insn, 0x0fffffd0, 0x012fff10)) {	/* BX, BLX */
		decode_branch(insn, HWBP_OP_JUMP_REG, insn->opcode & BIT(5));
	} else if (matches(insn, 0x0fff0ff0, 0x016f0f10)) {	/* CLZ */
		decode_plain(insn, BIT(insn->rm), BIT(insn->rt));
	} else if (matches(insn, 0x0f900090, 0x01000080)) {	/* halfword multiplication */
		decode_arithmetic(insn, reg_at(insn, 16) |
					(field(insn, 22, 21) == 2 ? reg_at(insn, 12) : 0));
	} else if (matches(insn, 0x0ffffffe, 0x0320f000) ||	/* NOP, YIELD */
		   matches(insn, 0x0fffffef, 0x0320f004)) {	/* SEV, CSDB */
		decode_plain(insn, 0, 0);
	}
}

static void decode_unconditional(struct hwbp_insn *insn)
{
	insn->cond = HWBP_COND_ALWAYS;
	if (matches(insn, 0xffffffe0, 0xf57ff040) ||		/* DSB, DMB */
	    matches(insn, 0xfffffff0, 0xf57ff060) ||		/* ISB */
	    matches(insn, 0xff30f000, 0xf510f000) ||		/* PLD, PLDW */
	    matches(insn, 0xff30f010, 0xf710f000))
		decode_plain(insn, 0, 0);
}

void hwbp_insn_decode(u32 opcode, struct hwbp_insn *insn)
{
	*insn = (struct hwbp_insn) { .opcode = opcode };
	insn->cond = field(insn, 31, 28);
	insn->rn = field(insn, 19, 16);
	insn->rt = field(insn, 15, 12);
	insn->rm = field(insn, 3, 0);
	if (insn->cond < HWBP_COND_ALWAYS)
		insn->reads = BIT(HWBP_REG_PSR);
	if (insn->cond == COND_NONE)
		decode_unconditional(insn);
	else if (matches(insn, 0x0f0000f0, 0x00000090))
		decode_multiply(insn);
	else if (matches(insn, 0x0f800cf0, 0x01800c90))
		decode_synchronising(insn);
	else if (matches(insn, 0x0f0000f0, 0x01000090))		/* SWP */
		return;
	else if (matches(insn, 0x0e000090, 0x00000090))
		decode_extra(insn);
	else if (matches(insn, 0x0d900000, 0x01000000))
		decode_miscellaneous(insn);
	else if (matches(insn, 0x0c000000, 0x00000000))
		decode_alu(insn);
	else if (matches(insn, 0x0e000010, 0x06000010))
		decode_media(insn);
	else if (matches(insn, 0x0c000000, 0x04000000))
		decode_word_or_byte(insn);
	else if (matches(insn, 0x0e000000, 0x08000000))
		decode_multiple(insn);
	else if (matches(insn, 0x0e000000, 0x0a000000))
		decode_branch(insn, HWBP_OP_JUMP, opcode & BIT(24));
	else if (matches(insn, 0x0fff0f1f, 0x0e1d0f10))		/* current, the per-CPU offset */
		decode_plain(insn, 0, BIT(insn->rt));
}

bool hwbp_insn_read(u32 pc, hwbp_fetch_t fetch, struct hwbp_insn *insn)
{
	u32 opcode;

	if (!fetch(pc, &opcode))
		return false;
	hwbp_insn_decode(opcode, insn);
	return true;
}
