// SPDX-License-Identifier: GPL-2.0
/* The input is kernel text. Every part of the A64 decoder is run on each of its instructions. */
#include <stdlib.h>
#include <string.h>

#include "tests/fuzz/fuzzer.h"
#include "tests/unit/arm64/properties.h"

#define WORDS_MAX	48

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	static u32 opcodes[WORDS_MAX];
	struct pt_regs regs;
	u64 seed = 1;

	text = opcodes;
	text_words = min_t(size_t, size / sizeof(u32), WORDS_MAX);
	for (size_t i = 0; i < text_words; i++) {
		memcpy(&opcodes[i], data + i * sizeof(u32), sizeof(u32));
		seed = seed * 0x9e3779b97f4a7c15 + opcodes[i];
	}

	for (size_t i = 0; i < ARRAY_SIZE(regs.regs); i++)
		regs.regs[i] = seed << 2 * i;
	regs.sp = seed;
	regs.pstate = seed;

	for (size_t i = 0; i < text_words; i++) {
		regs.pc = pc_of(i);
		check_opcode(opcodes[i], &regs);
		check_text_at(regs.pc, &regs, seed);
	}
	return 0;
}
