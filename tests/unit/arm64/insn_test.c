// SPDX-License-Identifier: GPL-2.0
/* What objdump cannot check of single instructions: policy, data, MOPS and branch outcomes. */
#include <unit.h>

#include "decoder.h"

static void assert_class(u32 opcode, enum hwbp_insn_class class)
{
	assert_int_equal(decoded(opcode).class, class);
}

static void interrupts_are_never_masked_across_these(void **state)
{
	static const u32 opcodes[] = {
		0xd53b4220,	/* mrs x0, daif */
		0xd51b4220,	/* msr daif, x0 */
		0xd50343ff,	/* msr daifclr, #3 */
		0xd50343df,	/* msr daifset, #3 */
		0xd5100240,	/* msr mdscr_el1, x0 */
		0xd53000e0,	/* mrs x0, dbgwcr0_el1 */
		0xd5184100,	/* msr sp_el0, x0 */
		0xd69f03e0,	/* eret */
		0xd4210000,	/* brk #0x800 */
		0xd4000001,	/* svc #0 */
		0xd4000002,	/* hvc #0 */
		0xd4000003,	/* smc #0 */
		0xd503207f,	/* wfi */
		0xd503205f,	/* wfe */
		0xd5031000,	/* wfet x0 */
		0xd65f0bff,	/* retaa */
		0xd73f0801,	/* blraa x0, x1 */
		0xf8200420,	/* ldraa x0, [x1] */
		0xd50b7e20,	/* dc civac, x0 */
		0xd50b7520,	/* ic ivau, x0 */
		0xd9200800,	/* stg x0, [x0] */
		0xa400a000,	/* ld1b z0.b, p0/z, [x0] */
		0x00000000,	/* udf #0 */
	};

	for (size_t i = 0; i < ARRAY_SIZE(opcodes); i++)
		assert_class(opcodes[i], HWBP_INSN_OPAQUE);
}

static void harmless_instructions_are_plain(void **state)
{
	static const u32 opcodes[] = {
		0xd5384100,	/* mrs x0, sp_el0 */
		0xd538d080,	/* mrs x0, tpidr_el1 */
		0xd53cd040,	/* mrs x0, tpidr_el2 */
		0xd503233f,	/* paciasp */
		0xd50323bf,	/* autiasp */
		0xd5033bbf,	/* dmb ish */
		0xd5033f9f,	/* dsb sy */
		0xd5033fdf,	/* isb */
		0xd503203f,	/* yield */
		0xd500419f,	/* msr pan, #1 */
		0xf9800011,	/* prfm pstl1strm, [x0] */
		0xd10083ff,	/* sub sp, sp, #32 */
		0x9ac20820,	/* udiv x0, x1, x2 */
		0x90000000,	/* adrp x0, . */
	};

	for (size_t i = 0; i < ARRAY_SIZE(opcodes); i++)
		assert_class(opcodes[i], HWBP_INSN_PLAIN);
}

static void assert_emulable(u32 opcode, bool emulable)
{
	assert_class(opcode, HWBP_INSN_MEMORY);
	assert_int_equal(decoded(opcode).emulable, emulable);
}

static void only_safe_forms_are_emulable(void **state)
{
	assert_emulable(0xf9400000, true);	/* ldr x0, [x0] */
	assert_emulable(0xf90007ff, true);	/* str xzr, [sp, #8] */
	assert_emulable(0xa8810401, true);	/* stp x1, x1, [x0], #16 */
	assert_emulable(0xf8200000, true);	/* ldadd x0, x0, [x0] */

	assert_emulable(0xa9bf7bfd, false);	/* stp x29, x30, [sp, #-16]! */
	assert_emulable(0xf84107e0, false);	/* ldr x0, [sp], #16 */
	assert_emulable(0xf8408400, false);	/* ldr x0, [x0], #8 */
	assert_emulable(0xf8008c00, false);	/* str x0, [x0, #8]! */
	assert_emulable(0xa9400401, false);	/* ldp x1, x1, [x0] */
	assert_emulable(0xa8c10001, false);	/* ldp x1, x0, [x0], #16 */
	assert_emulable(0xc85f7c01, false);	/* ldxr x1, [x0] */
	assert_emulable(0xf8400801, false);	/* ldtr x1, [x0] */
	assert_emulable(0xc8df7c01, false);	/* ldlar x1, [x0] */
	assert_emulable(0x3dc00000, false);	/* ldr q0, [x0] */
	assert_emulable(0xd50b7420, false);	/* dc zva, x0 */
	assert_emulable(0x69000801, false);	/* stgp x1, x2, [x0] */
}

static void assert_data(u32 opcode, u64 low, u64 high)
{
	const struct pt_regs regs = { .regs = { 0, 0x1122334455667788, 0x99aabbccddeeff00, 3 } };
	struct hwbp_insn insn = decoded(opcode);
	u64 data[2];

	assert_true(hwbp_insn_data(&insn, &regs, data));
	assert_int_equal(data[0], low);
	assert_int_equal(data[1], high);
}

static void assert_no_data(u32 opcode)
{
	struct hwbp_insn insn = decoded(opcode);
	const struct pt_regs regs = {};
	u64 data[2];

	assert_false(hwbp_insn_data(&insn, &regs, data));
}

static void data_is_in_memory_order(void **state)
{
	assert_data(0x39000001, 0x88, 0);	/* strb w1, [x0] */
	assert_data(0x79800001, 0x7788, 0);	/* ldrsh x1, [x0] */
	assert_data(0xf90003ff, 0, 0);	/* str xzr, [sp] */
	assert_data(0x29000801, 0xddeeff0055667788, 0);	/* stp w1, w2, [x0] */
	assert_data(0xc8240403, 3, 0x1122334455667788);	/* stxp w4, x3, x1, [x0] */
	assert_data(0x78228001, 0x7788, 0);	/* swph w2, w1, [x0] */
	assert_data(0x08227c04, 0x3ddeeff00, 0);	/* casp w2, w3, w4, w5, [x0] */

	assert_no_data(0xf940001f);	/* ldr xzr, [x0] */
	assert_no_data(0xa9407c01);	/* ldp x1, xzr, [x0] */
	assert_no_data(0xf821001f);	/* stadd x1, [x0] */
	assert_no_data(0xfd000001);	/* str d1, [x0] */
	assert_no_data(0xd50b7421);	/* dc zva, x1 */
	assert_no_data(0xd9600801);	/* stzg x1, [x0] */
}

static u64 atomic_result(u32 opcode, u64 old, u64 operand)
{
	struct hwbp_insn insn = decoded(opcode);

	return hwbp_atomic_result(&insn, old, operand);
}

static void atomics_keep_to_their_width(void **state)
{
	assert_int_equal(atomic_result(0x38210002, 0xff, 2), 1);	/* ldaddb w1, w2, [x0] */
	assert_int_equal(atomic_result(0xb8211002, 0xff, 0xf), 0xf0);	/* ldclr w1, w2, [x0] */
	assert_int_equal(atomic_result(0x38214002, 0x80, 1), 1);	/* ldsmaxb w1, w2, [x0] */
	assert_int_equal(atomic_result(0x78214002, 0x80, 1), 0x80);	/* ldsmaxh w1, w2, [x0] */
	assert_int_equal(atomic_result(0x38215002, 0x80, 1), 0x80);	/* ldsminb w1, w2, [x0] */
	assert_int_equal(atomic_result(0x38217002, 0x80, 1), 1);	/* lduminb w1, w2, [x0] */
}

static void dc_zva_covers_its_block(void **state)
{
	struct hwbp_insn insn = decoded(0xd50b7421);	/* dc zva, x1 */
	const struct pt_regs regs = { .regs = { 0, 0xf3ff0000000010b7 } };
	struct hwbp_span spans[HWBP_SPANS_MAX];

	assert_int_equal(hwbp_insn_spans(&insn, &regs, 128, spans), 1);
	assert_int_equal(spans[0].addr, 0xf3ff000000001080);
	assert_int_equal(spans[0].size, 128);
	assert_int_equal(spans[0].access, HWBP_ACCESS_W);
}

/* Whatever the format, 0x30 bytes are left to copy from 0x2000 to 0x1000. */
static void assert_copy_left(size_t stage, u64 flags, u64 past, long size)
{
	const struct pt_regs regs = {
		.regs = { 0x1000 + past, 0x2000 + past, size }, .pstate = flags,
	};
	struct hwbp_insn insn = decoded(text[stage]);
	struct hwbp_span spans[HWBP_SPANS_MAX];

	assert_int_equal(hwbp_insn_spans(&insn, &regs, 64, spans), 2);
	for (size_t i = 0; i < 2; i++) {
		assert_int_equal(spans[i].addr, i ? 0x2000 : 0x1000);
		assert_int_equal(spans[i].size, 0x30);
		assert_int_equal(spans[i].access, i ? HWBP_ACCESS_R : HWBP_ACCESS_W);
	}
}

static void mops_has_two_register_formats(void **state)
{
	SET_TEXT(0x1d010440,	/* cpyp [x0]!, [x1]!, x2! */
		 0x1d410440,	/* cpym [x0]!, [x1]!, x2! */
		 0x1d810440);	/* cpye [x0]!, [x1]!, x2! */

	assert_copy_left(0, PSR_C_BIT | PSR_N_BIT, 0, 0x30);
	for (size_t stage = 1; stage < 3; stage++) {
		assert_copy_left(stage, 0, 0x30, -0x30);
		assert_copy_left(stage, 0, 0, 0x30);
		assert_copy_left(stage, PSR_C_BIT, 0, 0x30);
		assert_copy_left(stage, PSR_C_BIT | PSR_N_BIT, 0x30, 0x30);
	}
}

static void mops_ends_after_its_epilogue(void **state)
{
	SET_TEXT(0x19df0420,	/* setp [x0]!, x1!, xzr */
		 0x19df4420,	/* setm [x0]!, x1!, xzr */
		 0x19df8420,	/* sete [x0]!, x1!, xzr */
		 0x19011440,	/* cpyfpwt [x0]!, [x1]!, x2! */
		 0x19411440,	/* cpyfmwt [x0]!, [x1]!, x2! */
		 0xd503201f);	/* nop */

	for (size_t i = 0; i < text_words; i++)
		assert_int_equal(hwbp_mops_end(pc_of(i), fetch_text), i < 3 ? pc_of(3) : 0);
}

static void conditions_follow_the_comparison(void **state)
{
	static const s64 values[] = { 0, 1, -1, 2, INT64_MAX, INT64_MIN };

	for (size_t i = 0; i < ARRAY_SIZE(values) * ARRAY_SIZE(values); i++) {
		s64 a = values[i / ARRAY_SIZE(values)], b = values[i % ARRAY_SIZE(values)], diff;
		bool overflow = __builtin_sub_overflow(a, b, &diff);
		const bool holds[] = {
			a == b, (u64)a >= (u64)b, diff < 0, overflow,
			(u64)a > (u64)b, a >= b, a > b,
		};
		struct pt_regs regs = {
			.pstate = (holds[0] ? PSR_Z_BIT : 0) | (holds[1] ? PSR_C_BIT : 0) |
				  (holds[2] ? PSR_N_BIT : 0) | (holds[3] ? PSR_V_BIT : 0),
		};

		for (u32 cond = 0; cond < 16; cond++) {
			struct hwbp_insn insn = decoded(0x54000000 | cond);

			assert_int_equal(hwbp_branch_taken(&insn, &regs),
					 cond >= 14 || holds[cond / 2] != cond % 2);
		}
	}
}

static void assert_follows(u32 opcode, u64 pc, u64 lr)
{
	struct pt_regs regs = {
		.regs = { [1] = 1UL << 32, [30] = 0x3000 }, .sp = 1, .pc = 0x1000,
		.pstate = PSR_BTYPE_MASK | PSR_I_BIT,
	};
	struct hwbp_insn insn = decoded(opcode);

	hwbp_insn_follow(&insn, &regs);
	assert_int_equal(regs.pc, pc);
	assert_int_equal(regs.regs[30], lr);
	assert_int_equal(regs.pstate, PSR_I_BIT);
}

static void branches_are_followed(void **state)
{
	assert_follows(0xd503245f, 0x1004, 0x3000);	/* bti c */
	assert_follows(0x17fffffe, 0xff8, 0x3000);	/* b .-8 */
	assert_follows(0x94000002, 0x1008, 0x1004);	/* bl .+8 */
	assert_follows(0xd63f03c0, 0x3000, 0x1004);	/* blr x30 */
	assert_follows(0xd65f03c0, 0x3000, 0x3000);	/* ret */
	assert_follows(0x34000041, 0x1008, 0x3000);	/* cbz w1, .+8 */
	assert_follows(0xb4000041, 0x1004, 0x3000);	/* cbz x1, .+8 */
	assert_follows(0xb500005f, 0x1004, 0x3000);	/* cbnz xzr, .+8 */
	assert_follows(0xb7000041, 0x1008, 0x3000);	/* tbnz x1, #32, .+8 */
	assert_follows(0x37000041, 0x1004, 0x3000);	/* tbnz x1, #0, .+8 */
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(interrupts_are_never_masked_across_these),
		cmocka_unit_test(harmless_instructions_are_plain),
		cmocka_unit_test(only_safe_forms_are_emulable),
		cmocka_unit_test(data_is_in_memory_order),
		cmocka_unit_test(atomics_keep_to_their_width),
		cmocka_unit_test(dc_zva_covers_its_block),
		cmocka_unit_test(mops_has_two_register_formats),
		cmocka_unit_test(mops_ends_after_its_epilogue),
		cmocka_unit_test(conditions_follow_the_comparison),
		cmocka_unit_test(branches_are_followed),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
