// SPDX-License-Identifier: GPL-2.0
/* Where the return address is, at each instruction of a function. */
#include <unit.h>

#include "decoder.h"

/* A letter for each instruction: the caller is in the link Register or in the Frame record. */
static void assert_states(const char *expected)
{
	static const char letters[] = {
		[HWBP_FRAME_UNKNOWN] = '?', [HWBP_FRAME_LINKED] = 'F', [HWBP_FRAME_IN_LR] = 'R',
	};
	char states[32] = "";

	for (size_t i = 0; i < text_words; i++)
		states[i] = letters[hwbp_frame_state(pc_of(i), fetch_text)];
	assert_string_equal(states, expected);
}

static void a_traced_and_signed_function(void **state)
{
	SET_TEXT(0xaa1e03e9,	/* mov x9, x30 */
		 0x94000400,	/* bl .+4096 */
		 0xd503233f,	/* paciasp */
		 0xa9be7bfd,	/* stp x29, x30, [sp, #-32]! */
		 0xf9000020,	/* str x0, [x1] */
		 0x910003fd,	/* mov x29, sp */
		 0xf9000020,	/* str x0, [x1] */
		 0xd63f0040,	/* blr x2 */
		 0xf940003e,	/* ldr x30, [x1] */
		 0xa8c27bfd,	/* ldp x29, x30, [sp], #32 */
		 0xf9000020,	/* str x0, [x1] */
		 0xd50323bf,	/* autiasp */
		 0xd65f03c0);	/* ret */
	assert_states("RRRRRRFFFFRRR");
}

static void a_leaf_with_loops(void **state)
{
	SET_TEXT(0xf8408423,	/* 1: ldr x3, [x1], #8 */
		 0xb4000083,	/*    cbz x3, 3f */
		 0x38001403,	/* 2: strb w3, [x0], #1 */
		 0xb5ffffe4,	/*    cbnz x4, 2b */
		 0x17fffffc,	/*    b 1b */
		 0xd65f03c0);	/* 3: ret */
	assert_states("RRRRRR");
}

static void a_shrink_wrapped_function(void **state)
{
	SET_TEXT(0xf9400001,	/*    ldr x1, [x0] */
		 0xb5000061,	/*    cbnz x1, 1f */
		 0xf9000001,	/*    str x1, [x0] */
		 0xd65f03c0,	/*    ret */
		 0xa9bf7bfd,	/* 1: stp x29, x30, [sp, #-16]! */
		 0x910003fd,	/*    mov x29, sp */
		 0xf9000001,	/*    str x1, [x0] */
		 0x94000400);	/*    bl .+4096 */
	assert_states("RRRRRRFF");
}

static void a_tail_call(void **state)
{
	SET_TEXT(0xf9400002,	/* ldr x2, [x0] */
		 0xa8c17bfd,	/* ldp x29, x30, [sp], #16 */
		 0xf9400050,	/* ldr x16, [x2] */
		 0xd61f0200);	/* br x16 */
	assert_states("FFRR");
}

static void nothing_is_learnt_past_a_bug(void **state)
{
	SET_TEXT(0xb4000060,	/*    cbz x0, 1f */
		 0xa8c17bfd,	/*    ldp x29, x30, [sp], #16 */
		 0xd65f03c0,	/*    ret */
		 0xf9000020,	/* 1: str x0, [x1] */
		 0xd4210000,	/*    brk #0x800 */
		 0xd65f03c0);	/*    ret */
	assert_states("FFR??R");
}

static void a_jump_table_is_no_tail_call(void **state)
{
	SET_TEXT(0x54000088,	/*    b.hi 1f */
		 0x38604820,	/*    ldrb w0, [x1, w0, uxtw] */
		 0x8b208840,	/*    add x0, x2, w0, sxtb #2 */
		 0xd61f0000,	/*    br x0 */
		 0xa8c17bfd);	/* 1: ldp x29, x30, [sp], #16 */
	assert_states("FFFFF");
}

static void an_endless_loop_is_told_by_its_prologue(void **state)
{
	SET_TEXT(0x910003fd,	/*    mov x29, sp */
		 0xf9400020,	/* 1: ldr x0, [x1] */
		 0x17ffffff);	/*    b 1b */
	assert_states("RFF");
}

static void x30_may_be_reused_before_the_link(void **state)
{
	SET_TEXT(0xa9bf7bfd,	/* stp x29, x30, [sp, #-16]! */
		 0xd280003e,	/* mov x30, #1 */
		 0xf9400020,	/* ldr x0, [x1] */
		 0x910003fd,	/* mov x29, sp */
		 0xa8c17bfd);	/* ldp x29, x30, [sp], #16 */
	assert_states("R???F");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_traced_and_signed_function),
		cmocka_unit_test(a_leaf_with_loops),
		cmocka_unit_test(a_shrink_wrapped_function),
		cmocka_unit_test(a_tail_call),
		cmocka_unit_test(nothing_is_learnt_past_a_bug),
		cmocka_unit_test(a_jump_table_is_no_tail_call),
		cmocka_unit_test(an_endless_loop_is_told_by_its_prologue),
		cmocka_unit_test(x30_may_be_reused_before_the_link),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
