/* SPDX-License-Identifier: GPL-2.0 */
/* What the parts of the A64 decoder share. Pure code. */
#ifndef HWBP_ARM64_DECODE_H
#define HWBP_ARM64_DECODE_H

#include "opcode.h"

/* Bits @high to @low of @opcode, numbered as in the Arm ARM's encoding diagrams. */
static inline u32 a64_field(u32 opcode, unsigned int high, unsigned int low)
{
	return (opcode << (31 - high)) >> (31 - high + low);
}

static inline s32 a64_signed_field(u32 opcode, unsigned int high, unsigned int low)
{
	return (s32)(opcode << (31 - high)) >> (31 - high + low);
}

static inline bool a64_bit(u32 opcode, unsigned int bit)
{
	return opcode >> bit & 1;
}

static inline bool a64_matches(u32 opcode, u32 mask, u32 value)
{
	return (opcode & mask) == value;
}

static inline u8 a64_rt(u32 opcode)
{
	return a64_field(opcode, 4, 0);
}

static inline u8 a64_rn(u32 opcode)
{
	return a64_field(opcode, 9, 5);
}

static inline u8 a64_rt2(u32 opcode)
{
	return a64_field(opcode, 14, 10);
}

static inline u8 a64_rs(u32 opcode)
{
	return a64_field(opcode, 20, 16);
}

static inline bool a64_is_branch_or_system(u32 opcode)
{
	return a64_matches(opcode, 0x1c000000, 0x14000000);
}

static inline s64 a64_sign_extend(u64 value, unsigned int width)
{
	return (s64)(value << (64 - 8 * width)) >> (64 - 8 * width);
}

/* The bit of hwbp_insn.writes for a register field in which 31 is SP. */
static inline u32 a64_base_mask(unsigned int reg)
{
	return 1U << reg;
}

/* The same for a field in which 31 is the zero register. */
static inline u32 a64_data_mask(unsigned int reg)
{
	return reg == HWBP_REG_ZR ? 0 : 1U << reg;
}

static inline bool hwbp_insn_is_pair(const struct hwbp_insn *insn)
{
	return insn->size != insn->width;
}

static inline bool hwbp_branch_is_call(const struct hwbp_insn *insn)
{
	return insn->op == HWBP_OP_BL || insn->op == HWBP_OP_BLR;
}

static inline bool hwbp_branch_is_indirect(const struct hwbp_insn *insn)
{
	return insn->op == HWBP_OP_BR || insn->op == HWBP_OP_BLR || insn->op == HWBP_OP_RET;
}

static inline bool hwbp_branch_is_conditional(const struct hwbp_insn *insn)
{
	return insn->op >= HWBP_OP_B_COND && insn->op <= HWBP_OP_TBNZ;
}

/* Two registers of @width bytes each, as the bytes that a pair instruction transfers. */
static inline void hwbp_pack_pair(u64 first, u64 second, unsigned int width, u64 data[2])
{
	data[0] = width == 8 ? first : (u32)first | second << 32;
	data[1] = width == 8 ? second : 0;
}

static inline bool hwbp_fetch_insn(unsigned long pc, hwbp_fetch_t fetch, struct hwbp_insn *insn)
{
	u32 opcode;

	if (!fetch(pc, &opcode))
		return false;
	hwbp_insn_decode(opcode, insn);
	return true;
}

/* Each fills in @insn from its opcode, and returns false if it does not know the encoding. */
bool hwbp_decode_compute(struct hwbp_insn *insn);
bool hwbp_decode_memory(struct hwbp_insn *insn);
bool hwbp_decode_system(struct hwbp_insn *insn);

#endif
