/* SPDX-License-Identifier: GPL-2.0 */
/* The decoder's sources, and a stretch of text for it to fetch from. */
#ifndef HWBP_UNIT_DECODER_H
#define HWBP_UNIT_DECODER_H

#include <stddef.h>

#include "module/arch/arm64/insn/decode.c"
#include "module/arch/arm64/insn/decode_compute.c"
#include "module/arch/arm64/insn/decode_memory.c"
#include "module/arch/arm64/insn/decode_system.c"
#include "module/arch/arm64/insn/frame.c"
#include "module/arch/arm64/insn/insn.c"
#include "module/arch/arm64/insn/prologue.c"
#include "module/arch/arm64/insn/sequence.c"

#define TEXT_BASE	0xffff800080000000UL

static const u32 *text;
static size_t text_words;

#define SET_TEXT(...)							\
do {									\
	static const u32 opcodes[] = { __VA_ARGS__ };			\
									\
	text = opcodes;							\
	text_words = ARRAY_SIZE(opcodes);				\
} while (0)

static inline unsigned long pc_of(size_t index)
{
	return TEXT_BASE + index * HWBP_INSN_SIZE;
}

static inline bool fetch_text(unsigned long pc, u32 *opcode)
{
	size_t index = (pc - TEXT_BASE) / HWBP_INSN_SIZE;

	if (index >= text_words)
		return false;
	*opcode = text[index];
	return true;
}

static inline struct hwbp_insn decoded(u32 opcode)
{
	struct hwbp_insn insn;

	hwbp_insn_decode(opcode, &insn);
	return insn;
}

#endif
