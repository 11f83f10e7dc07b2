// SPDX-License-Identifier: GPL-2.0
/* The A32 decoder, and what is built on it. The opcodes are those that GNU as makes. */
#include <linux/kernel.h>
#include <unit.h>

#include "module/arch/arm/decode.c"
#include "module/arch/arm/frame.c"
#include "module/arch/arm/operands.c"
#include "module/arch/arm/sequence.c"

#define TEXT_BASE	0xc0300000U
#define AT(index)	(TEXT_BASE + (index) * HWBP_INSN_SIZE)

#define R	HWBP_ACCESS_R
#define W	HWBP_ACCESS_W

static const u32 *text;
static size_t text_words;

#define SET_TEXT(...)							\
do {									\
	static const u32 opcodes[] = { __VA_ARGS__ };			\
									\
	text = opcodes;							\
	text_words = ARRAY_SIZE(opcodes);				\
} while (0)

static bool fetch(u32 pc, u32 *opcode)
{
	u32 index = (pc - TEXT_BASE) / HWBP_INSN_SIZE;

	if (index >= text_words)
		return false;
	*opcode = text[index];
	return true;
}

static struct hwbp_insn decoded(u32 opcode)
{
	struct hwbp_insn insn;

	hwbp_insn_decode(opcode, &insn);
	return insn;
}

static void test_accesses(void **state)
{
	static const u32 regs[HWBP_REGS] = {
		0x1000, 0x10, -0x10, [HWBP_REG_SP] = 0x2000, [HWBP_REG_PC] = 0x3000, FLAG_C,
	};
	static const struct {
		u32 opcode;
		enum hwbp_access access;
		u32 addr, size, new_base;
	} cases[] = {
		{ 0xe5903fff /* ldr r3, [r0, #4095] */, R, 0x1fff, 4, 0x1000 },
		{ 0xe5203004 /* str r3, [r0, #-4]! */, W, 0xffc, 4, 0xffc },
		{ 0xe4c03001 /* strb r3, [r0], #1 */, W, 0x1000, 1, 0x1001 },
		{ 0xe7903101 /* ldr r3, [r0, r1, lsl #2] */, R, 0x1040, 4, 0x1000 },
		{ 0xe73030a1 /* ldr r3, [r0, -r1, lsr #1]! */, R, 0xff8, 4, 0xff8 },
		{ 0xe7903022 /* ldr r3, [r0, r2, lsr #32] */, R, 0x1000, 4, 0x1000 },
		{ 0xe7903042 /* ldr r3, [r0, r2, asr #32] */, R, 0xfff, 4, 0x1000 },
		{ 0xe7903461 /* ldr r3, [r0, r1, ror #8] */, R, 0x10001000, 4, 0x1000 },
		{ 0xe7903061 /* ldr r3, [r0, r1, rrx] */, R, 0x80001008, 4, 0x1000 },
		{ 0xe59f3008 /* ldr r3, [pc, #8] */, R, 0x3010, 4, 0x3000 },
		{ 0xe1c03fbe /* strh r3, [r0, #0xfe] */, W, 0x10fe, 2, 0x1000 },
		{ 0xe01030d1 /* ldrsb r3, [r0], -r1 */, R, 0x1000, 1, 0xff0 },
		{ 0xe19030f1 /* ldrsh r3, [r0, r1] */, R, 0x1010, 2, 0x1000 },
		{ 0xe14040d8 /* ldrd r4, r5, [r0, #-8] */, R, 0xff8, 8, 0x1000 },
		{ 0xe1a040f1 /* strd r4, r5, [r0, r1]! */, W, 0x1010, 8, 0x1010 },
		{ 0xe8b00038 /* ldmia r0!, {r3-r5} */, R, 0x1000, 12, 0x100c },
		{ 0xe9800038 /* stmib r0, {r3-r5} */, W, 0x1004, 12, 0x1000 },
		{ 0xe8300038 /* ldmda r0!, {r3-r5} */, R, 0xff8, 12, 0xff4 },
		{ 0xe92d4010 /* push {r4, lr} */, W, 0x1ff8, 8, 0x1ff8 },
		{ 0xe1d03f9f /* ldrexb r3, [r0] */, R, 0x1000, 1, 0x1000 },
		{ 0xe1e03f94 /* strexh r3, r4, [r0] */, W, 0x1000, 2, 0x1000 },
		{ 0xe1b04f9f /* ldrexd r4, r5, [r0] */, R, 0x1000, 8, 0x1000 },
		{ 0xe180fc93 /* stl r3, [r0] */, W, 0x1000, 4, 0x1000 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct hwbp_insn insn = decoded(cases[i].opcode);
		struct hwbp_span span = hwbp_insn_span(&insn, regs);

		assert_int_equal(insn.class, HWBP_INSN_MEMORY);
		assert_int_equal(span.access, cases[i].access);
		assert_int_equal(span.addr, cases[i].addr);
		assert_int_equal(span.size, cases[i].size);
		assert_int_equal(hwbp_insn_new_base(&insn, regs), cases[i].new_base);
	}
}

static void test_what_is_unsafe_to_step_is_opaque(void **state)
{
	static const u32 opcodes[] = {
		0xe10f0000 /* mrs r0, cpsr */,
		0xe121f000 /* msr cpsr_c, r0 */,
		0xe321f013 /* msr cpsr_c, #0x13 */,
		0xf1080080 /* cpsie i */,
		0xe320f003 /* wfi */,
		0x1320f002 /* wfene */,
		0xef000000 /* svc #0 */,
		0xe1200070 /* bkpt #0 */,
		0xe7f001f2 /* udf #0x12 */,
		0xf57ff01f /* clrex */,
		0xe1b0f00e /* movs pc, lr */,
		0xe08ff00c /* add pc, pc, ip */,
		0xe8ddffff /* ldm sp, {r0-pc}^ */,
		0xe4b10000 /* ldrt r0, [r1] */,
		0xe0e100b0 /* strht r0, [r1] */,
		0xed900b00 /* vldr d0, [r0] */,
		0xf400070f /* vst1.8 {d0}, [r0] */,
		0xee0d0f90 /* mcr p15, 0, r0, c13, c0, 4 */,
		0xe1020091 /* swp r0, r1, [r2] */,
	};

	for (size_t i = 0; i < ARRAY_SIZE(opcodes); i++)
		assert_int_equal(decoded(opcodes[i]).class, HWBP_INSN_OPAQUE);
}

static void test_plain_instructions(void **state)
{
	static const u32 cases[][2] = {
		{ 0xe0921003 /* adds r1, r2, r3 */, BIT(1) | BIT(HWBP_REG_PSR) },
		{ 0xe3310000 /* teq r1, #0 */, BIT(HWBP_REG_PSR) },
		{ 0xe34f4fff /* movt r4, #0xffff */, BIT(4) },
		{ 0xe0214392 /* mla r1, r2, r3, r4 */, BIT(1) },
		{ 0xe0821493 /* umull r1, r2, r3, r4 */, BIT(1) | BIT(2) },
		{ 0xe1610382 /* smulbb r1, r2, r3 */, BIT(1) },
		{ 0xe731f312 /* udiv r1, r2, r3 */, BIT(1) },
		{ 0xe6ef1072 /* uxtb r1, r2 */, BIT(1) },
		{ 0xe7ed1052 /* ubfx r1, r2, #0, #14 */, BIT(1) },
		{ 0xe16f1f12 /* clz r1, r2 */, BIT(1) },
		{ 0xee1d1f70 /* mrc p15, 0, r1, c13, c0, 3 */, BIT(1) },
		{ 0xf57ff05b /* dmb ish */, 0 },
		{ 0xf5d0f000 /* pld [r0] */, 0 },
		{ 0xe320f000 /* nop */, 0 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		assert_int_equal(decoded(cases[i][0]).class, HWBP_INSN_PLAIN);
		assert_int_equal(decoded(cases[i][0]).writes, cases[i][1]);
	}
}

static void test_conditions(void **state)
{
	/* For each condition, a bit for each value of NZCV under which it holds. */
	static const u16 truth[] = {
		0xf0f0, 0x0f0f, 0xcccc, 0x3333, 0xff00, 0x00ff, 0xaaaa, 0x5555,
		0x0c0c, 0xf3f3, 0xaa55, 0x55aa, 0x0a05, 0xf5fa, 0xffff,
	};

	for (u32 cond = 0; cond < ARRAY_SIZE(truth); cond++) {
		for (u32 flags = 0; flags < 16; flags++) {
			const u32 regs[HWBP_REGS] = { [HWBP_REG_PSR] = flags << 28 };
			struct hwbp_insn insn = decoded(cond << 28);

			assert_int_equal(hwbp_insn_runs(&insn, regs), truth[cond] >> flags & 1);
		}
	}
}

static void test_branches(void **state)
{
	u32 regs[HWBP_REGS] = { [HWBP_REG_PC] = AT(4) };
	struct hwbp_insn insn = decoded(0xebfffffa /* bl .-16 */);

	hwbp_insn_follow(&insn, regs);
	assert_int_equal(regs[HWBP_REG_PC], AT(0));
	assert_int_equal(regs[HWBP_REG_LR], AT(5));

	regs[HWBP_REG_LR] |= 1;
	insn = decoded(0xe12fff3e /* blx lr */);
	hwbp_insn_follow(&insn, regs);
	assert_int_equal(regs[HWBP_REG_PC], AT(5));
	assert_int_equal(regs[HWBP_REG_LR], AT(1));
	assert_int_equal(regs[HWBP_REG_PSR], STATE_THUMB);
}

static struct hwbp_sequence proved(unsigned int index, unsigned int start, unsigned int end)
{
	struct hwbp_sequence sequence;

	assert_int_equal(hwbp_sequence_find(AT(index), fetch, &sequence), HWBP_SEQUENCE_PROVED);
	assert_int_equal(sequence.start, AT(start));
	assert_int_equal(sequence.end, AT(end));
	return sequence;
}

static enum hwbp_sequence_finding finding(unsigned int index)
{
	struct hwbp_sequence sequence;

	return hwbp_sequence_find(AT(index), fetch, &sequence);
}

static void test_sequence_that_adds(void **state)
{
	u32 regs[HWBP_REGS] = { [1] = 5, [2] = 12, [HWBP_REG_PC] = AT(3) }, old[HWBP_DATA_WORDS];
	struct hwbp_sequence sequence;

	SET_TEXT(0xe320f000 /* nop */,
		 0xe1902f9f /* 1: ldrex r2, [r0] */,
		 0xe0822001 /* add r2, r2, r1 */,
		 0xe1803f92 /* strex r3, r2, [r0] */,
		 0xe3330000 /* teq r3, #0 */,
		 0x1afffffa /* bne 1b */);
	assert_int_equal(finding(0), HWBP_SEQUENCE_NONE);
	assert_int_equal(finding(4), HWBP_SEQUENCE_NONE);
	proved(1, 1, 4);
	proved(2, 1, 4);
	sequence = proved(3, 1, 4);

	hwbp_sequence_enter(&sequence, regs);
	assert_int_equal(regs[HWBP_REG_PC], AT(1));
	assert_int_equal(hwbp_sequence_leave(&sequence, regs, 0), HWBP_SEQUENCE_STORED);
	assert_true(hwbp_sequence_old(&sequence, regs, old));
	assert_int_equal(old[0], 7);
	regs[3] = 1;
	assert_int_equal(hwbp_sequence_leave(&sequence, regs, 0), HWBP_SEQUENCE_SPOILT);
}

static void test_sequences_that_may_not_store(void **state)
{
	u32 regs[HWBP_REGS] = { [3] = 0x33 }, saved;
	struct hwbp_sequence sequence;

	SET_TEXT(0xe1902f9f /* 1: ldrex r2, [r0] */,
		 0xe1320001 /* teq r2, r1 */,
		 0x0a000003 /* beq 2f */,
		 0xe2824001 /* add r4, r2, #1 */,
		 0xe1803f94 /* strex r3, r4, [r0] */,
		 0xe3330000 /* teq r3, #0 */,
		 0x1afffff8 /* bne 1b */,
		 0xe320f000 /* 2: nop */);
	sequence = proved(4, 0, 7);
	saved = hwbp_sequence_enter(&sequence, regs);
	assert_int_equal(hwbp_sequence_leave(&sequence, regs, saved), HWBP_SEQUENCE_LOADED);
	assert_int_equal(regs[3], 0x33);
	regs[3] = 0;
	assert_int_equal(hwbp_sequence_leave(&sequence, regs, saved), HWBP_SEQUENCE_STORED);

	SET_TEXT(0xe1902f9f /* ldrex r2, [r0] */,
		 0xe3a03000 /* mov r3, #0 */,
		 0xe1320001 /* teq r2, r1 */,
		 0x01803f94 /* strexeq r3, r4, [r0] */);
	sequence = proved(0, 0, 4);
	assert_int_equal(hwbp_sequence_leave(&sequence, regs, 0), HWBP_SEQUENCE_LOADED);
	regs[HWBP_REG_PSR] = FLAG_Z;
	assert_int_equal(hwbp_sequence_leave(&sequence, regs, 0), HWBP_SEQUENCE_STORED);
}

static void test_sequences_without_a_proof(void **state)
{
	/* It changes an input, and so cannot be started again. */
	SET_TEXT(0xe1902f9f /* ldrex r2, [r0] */,
		 0xe0811002 /* add r1, r1, r2 */,
		 0xe1803f91 /* strex r3, r1, [r0] */);
	assert_int_equal(finding(2), HWBP_SEQUENCE_UNPROVED);

	SET_TEXT(0xe1902f9f /* ldrex r2, [r0] */,
		 0xe3320000 /* teq r2, #0 */,
		 0x1320f002 /* wfene */,
		 0x01802f91 /* strexeq r2, r1, [r0] */);
	assert_int_equal(finding(0), HWBP_SEQUENCE_UNPROVED);

	SET_TEXT(0xe1902f9f /* ldrex r2, [r0] */,
		 0xe5914000 /* ldr r4, [r1] */,
		 0xe1803f94 /* strex r3, r4, [r0] */);
	assert_int_equal(finding(0), HWBP_SEQUENCE_UNPROVED);

	SET_TEXT(0xe1803f94 /* strex r3, r4, [r0] */);
	assert_int_equal(finding(0), HWBP_SEQUENCE_UNPROVED);

	/* The first load has no store. */
	SET_TEXT(0xe1b02f9f /* ldrexd r2, r3, [r0] */,
		 0xe1912f9f /* ldrex r2, [r1] */,
		 0xe1813f92 /* strex r3, r2, [r1] */);
	assert_int_equal(finding(0), HWBP_SEQUENCE_NONE);
}

static void assert_frame(unsigned int index, enum hwbp_frame_state expected, s32 expected_offset)
{
	s32 offset;

	assert_int_equal(hwbp_frame_state(AT(index), fetch, &offset), expected);
	assert_int_equal(offset, expected_offset);
}

static void test_frames(void **state)
{
	SET_TEXT(0x012fff1e /* bxeq lr */,
		 0xe92d4010 /* push {r4, lr} */,
		 0xe24dd010 /* sub sp, sp, #16 */,
		 0xe52de004 /* push {lr} */,
		 0xe28dd004 /* add sp, sp, #4 */,
		 0xebfffffe /* bl . */,
		 0xe28dd010 /* add sp, sp, #16 */,
		 0xe8bd8010 /* pop {r4, pc} */);
	assert_frame(0, HWBP_FRAME_IN_LR, 0);
	assert_frame(2, HWBP_FRAME_BEFORE_CALL, -16);
	assert_frame(3, HWBP_FRAME_BEFORE_CALL, 0);
	assert_frame(4, HWBP_FRAME_BEFORE_CALL, 4);
	assert_frame(6, HWBP_FRAME_ON_STACK, 24);
	assert_frame(7, HWBP_FRAME_ON_STACK, 8);

	SET_TEXT(0xe8bd4010 /* pop {r4, lr} */,
		 0xea000000 /* b 1f */,
		 0xe7f000f0 /* udf #0 */,
		 0xe12fff1e /* 1: bx lr */);
	assert_frame(0, HWBP_FRAME_ON_STACK, 8);
	assert_frame(1, HWBP_FRAME_IN_LR, 0);
	assert_frame(2, HWBP_FRAME_UNKNOWN, 0);
}

/* What the handler relies on, for any opcode. */
static void test_random_opcodes(void **state)
{
	srandom(1);
	for (unsigned int i = 0; i < 500000; i++) {
		struct hwbp_insn insn = decoded(random() << 16 ^ random());
		u32 regs[HWBP_REGS] = {}, data[HWBP_DATA_WORDS];

		assert_true(insn.cond <= HWBP_COND_ALWAYS);
		if (insn.class == HWBP_INSN_PLAIN)
			assert_false(insn.writes & BIT(HWBP_REG_PC));
		if (insn.class != HWBP_INSN_MEMORY)
			continue;

		assert_int_equal(hweight32(insn.list), (insn.size + 3) / 4);
		assert_int_equal(hwbp_insn_span(&insn, regs).size, insn.size);
		hwbp_insn_data(&insn, regs, data);
		hwbp_insn_retire(&insn, regs, data);
		for (unsigned int reg = 0; reg < HWBP_REG_PC; reg++)
			assert_true(!regs[reg] || insn.writes & BIT(reg));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_accesses),
		cmocka_unit_test(test_what_is_unsafe_to_step_is_opaque),
		cmocka_unit_test(test_plain_instructions),
		cmocka_unit_test(test_conditions),
		cmocka_unit_test(test_branches),
		cmocka_unit_test(test_sequence_that_adds),
		cmocka_unit_test(test_sequences_that_may_not_store),
		cmocka_unit_test(test_sequences_without_a_proof),
		cmocka_unit_test(test_frames),
		cmocka_unit_test(test_random_opcodes),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
