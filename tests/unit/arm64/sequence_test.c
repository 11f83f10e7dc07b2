// SPDX-License-Identifier: GPL-2.0
/* Which load-exclusive loops are proved, and what their registers tell afterwards. */
#include <unit.h>

#include "decoder.h"

#define UNKNOWN		0xdeadUL

static struct hwbp_sequence found;

/* @finding holds from instruction @first to @last, and no other is in a sequence. */
static void assert_finding(size_t first, size_t last, enum hwbp_sequence_finding finding)
{
	for (size_t i = 0; i < text_words; i++)
		assert_int_equal(hwbp_sequence_find(pc_of(i), fetch_text, &found),
				 i >= first && i <= last ? finding : HWBP_SEQUENCE_NONE);
}

static void assert_proved(size_t load, size_t store, size_t end, bool may_skip_store)
{
	assert_finding(load, store, HWBP_SEQUENCE_PROVED);
	assert_int_equal(found.start, pc_of(load));
	assert_int_equal(found.end, pc_of(end));
	assert_int_equal(found.may_skip_store, may_skip_store);
}

/* The arguments after @new initialise the registers at the end. */
#define assert_result(stored, old, new, ...) \
	check_result(stored, old, new, &(struct pt_regs){ __VA_ARGS__ })

static void check_result(bool stored, u64 old, u64 new, const struct pt_regs *regs)
{
	struct hwbp_sequence_result result;

	hwbp_sequence_result(&found, regs, &result);
	assert_int_equal(result.stored, stored);
	assert_int_equal(result.old_known ? result.old[0] : UNKNOWN, old);
	assert_int_equal(result.new_known ? result.new[0] : UNKNOWN, new);
}

static void an_addition_is_undone(void **state)
{
	SET_TEXT(0xf9800011,	/*    prfm pstl1strm, [x0] */
		 0x885f7c01,	/* 1: ldxr w1, [x0] */
		 0x0b030021,	/*    add w1, w1, w3 */
		 0x88027c01,	/*    stxr w2, w1, [x0] */
		 0x35ffffa2,	/*    cbnz w2, 1b */
		 0xd65f03c0);	/*    ret */
	assert_proved(1, 3, 5, false);
	assert_result(true, 0xfffffffe, 3, .regs = { [1] = 3, [3] = 5 });
}

static void a_mask_loses_the_old_value(void **state)
{
	SET_TEXT(0xc85f7c01,	/* 1: ldxr x1, [x0] */
		 0xaa030021,	/*    orr x1, x1, x3 */
		 0xc8027c01,	/*    stxr w2, x1, [x0] */
		 0x35ffffa2);	/*    cbnz w2, 1b */
	assert_proved(0, 2, 4, false);
	assert_result(true, UNKNOWN, 7, .regs = { [1] = 7, [3] = 1 });
}

static void a_fetch_ends_before_its_barrier(void **state)
{
	SET_TEXT(0xc85f7c01,	/* 1: ldxr x1, [x0] */
		 0x8a230024,	/*    bic x4, x1, x3 */
		 0xc802fc04,	/*    stlxr w2, x4, [x0] */
		 0x35ffffa2,	/*    cbnz w2, 1b */
		 0xd5033bbf);	/*    dmb ish */
	assert_proved(0, 2, 4, false);
	assert_result(true, 7, 6, .regs = { [1] = 7, [3] = 1, [4] = 6 });
}

static void cmpxchg_may_only_read(void **state)
{
	SET_TEXT(0x085f7c01,	/* 1: ldxrb w1, [x0] */
		 0x4a030022,	/*    eor w2, w1, w3 */
		 0x35000082,	/*    cbnz w2, 2f */
		 0x0802fc04,	/*    stlxrb w2, w4, [x0] */
		 0x35ffff82,	/*    cbnz w2, 1b */
		 0xd5033bbf,	/*    dmb ish */
		 0xd65f03c0);	/* 2: ret */
	assert_proved(0, 3, 6, true);
	assert_result(true, 7, 9, .regs = { [1] = 7, [2] = 0, [3] = 7, [4] = 0x109 });
	assert_result(false, 6, 6, .regs = { [1] = 6, [2] = 1, [3] = 7, [4] = 0x109 });
}

static void cmpxchg128_tells_by_the_flags(void **state)
{
	SET_TEXT(0xc87f0801,	/* 1: ldxp x1, x2, [x0] */
		 0xeb04003f,	/*    cmp x1, x4 */
		 0xfa450040,	/*    ccmp x2, x5, #0, eq */
		 0x54000061,	/*    b.ne 2f */
		 0xc8231c06,	/*    stxp w3, x6, x7, [x0] */
		 0x35ffff63,	/*    cbnz w3, 1b */
		 0xd65f03c0);	/* 2: ret */
	assert_proved(0, 4, 6, true);
	assert_result(true, 1, 6, .regs = { [1] = 1, [6] = 6 }, .pstate = PSR_Z_BIT);
	assert_result(false, 1, 1, .regs = { [1] = 1, [6] = 6 });
}

static void dec_if_positive_stops_at_zero(void **state)
{
	SET_TEXT(0xc85f7c01,	/* 1: ldxr x1, [x0] */
		 0xf1000421,	/*    subs x1, x1, #1 */
		 0x5400008b,	/*    b.lt 2f */
		 0xc802fc01,	/*    stlxr w2, x1, [x0] */
		 0x35ffff82,	/*    cbnz w2, 1b */
		 0xd5033bbf,	/*    dmb ish */
		 0xd65f03c0);	/* 2: ret */
	assert_proved(0, 3, 6, true);
	assert_result(true, 5, 4, .regs = { [1] = 4 });
	assert_result(false, 0, 0, .regs = { [1] = -1UL }, .pstate = PSR_N_BIT);
}

static void a_futex_loop_may_give_up(void **state)
{
	SET_TEXT(0x885f7c01,	/* 1: ldxr w1, [x0] */
		 0x0b030024,	/*    add w4, w1, w3 */
		 0x8802fc04,	/*    stlxr w2, w4, [x0] */
		 0x34000082,	/*    cbz w2, 3f */
		 0x4b0200a5,	/*    sub w5, w5, w2 */
		 0x35ffff65,	/*    cbnz w5, 1b */
		 0x12800142,	/*    mov w2, #-11 */
		 0xd5033bbf);	/* 3: dmb ish */
	assert_proved(0, 2, 7, true);
	assert_result(true, 1, UNKNOWN, .regs = { [1] = 1, [4] = 2 });
}

static void cmpwait_is_no_sequence(void **state)
{
	SET_TEXT(0xd50320bf,	/*    sevl */
		 0xd503205f,	/*    wfe */
		 0x885f7c01,	/*    ldxr w1, [x0] */
		 0x4a020021,	/*    eor w1, w1, w2 */
		 0x35000041,	/*    cbnz w1, 1f */
		 0xd503205f,	/*    wfe */
		 0x885f7c01,	/* 1: ldxr w1, [x0] */
		 0x88027c03,	/*    stxr w2, w3, [x0] */
		 0x35ffffc2);	/*    cbnz w2, 1b */
	assert_proved(6, 7, 9, false);
}

static void a_wait_for_another_cpu_is_not_proved(void **state)
{
	SET_TEXT(0x885ffc01,	/* 1: ldaxr w1, [x0] */
		 0x35ffffe1,	/*    cbnz w1, 1b */
		 0x88027c03,	/*    stxr w2, w3, [x0] */
		 0x35ffffa2);	/*    cbnz w2, 1b */
	assert_finding(0, 2, HWBP_SEQUENCE_UNPROVED);
}

static void a_store_that_is_not_retried_is_not_proved(void **state)
{
	SET_TEXT(0x885f7c01,	/*    ldxr w1, [x0] */
		 0x88027c03,	/*    stxr w2, w3, [x0] */
		 0x34000042,	/*    cbz w2, 1f */
		 0x52800020,	/*    mov w0, #1 */
		 0xd65f03c0);	/* 1: ret */
	assert_finding(0, 1, HWBP_SEQUENCE_UNPROVED);
}

static void a_store_out_of_line_is_not_proved(void **state)
{
	SET_TEXT(0x88027c03,	/* 2: stxr w2, w3, [x0] */
		 0x34000062,	/*    cbz w2, 3f */
		 0x885f7c01,	/* 1: ldxr w1, [x0] */
		 0x34ffffa1,	/*    cbz w1, 2b */
		 0xd65f03c0);	/* 3: ret */
	assert_int_equal(hwbp_sequence_find(pc_of(0), fetch_text, &found), HWBP_SEQUENCE_UNPROVED);
	assert_int_equal(hwbp_sequence_find(pc_of(2), fetch_text, &found), HWBP_SEQUENCE_UNPROVED);
}

static void one_wrong_instruction_spoils_the_proof(void **state)
{
	static const u32 spoilers[] = {
		0xb9400083,	/* ldr w3, [x4] */
		0x91001000,	/* add x0, x0, #4 */
		0xd53b4223,	/* mrs x3, daif */
		0xd503205f,	/* wfe */
		0x94000001,	/* bl .+4 */
		0xd61f0060,	/* br x3 */
		0x14000000,	/* b . */
		0x34008001,	/* cbz w1, .+4096 */
	};
	static u32 loop[] = {
		0x885f7c01,	/* ldxr w1, [x0] */
		0xd503201f,	/* nop */
		0x88027c03,	/* stxr w2, w3, [x0] */
		0x35ffffa2,	/* cbnz w2, .-12 */
	};

	text = loop;
	text_words = ARRAY_SIZE(loop);
	assert_proved(0, 2, 4, false);
	for (size_t i = 0; i < ARRAY_SIZE(spoilers); i++) {
		loop[1] = spoilers[i];
		assert_finding(0, 2, HWBP_SEQUENCE_UNPROVED);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(an_addition_is_undone),
		cmocka_unit_test(a_mask_loses_the_old_value),
		cmocka_unit_test(a_fetch_ends_before_its_barrier),
		cmocka_unit_test(cmpxchg_may_only_read),
		cmocka_unit_test(cmpxchg128_tells_by_the_flags),
		cmocka_unit_test(dec_if_positive_stops_at_zero),
		cmocka_unit_test(a_futex_loop_may_give_up),
		cmocka_unit_test(cmpwait_is_no_sequence),
		cmocka_unit_test(a_wait_for_another_cpu_is_not_proved),
		cmocka_unit_test(a_store_that_is_not_retried_is_not_proved),
		cmocka_unit_test(a_store_out_of_line_is_not_proved),
		cmocka_unit_test(one_wrong_instruction_spoils_the_proof),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
