// SPDX-License-Identifier: GPL-2.0
/* Finding the addresses in Thumb code. */
#include <unit.h>

#include "module/arch/arm/insn.h"

static void movw_and_movt_make_an_address(void **state)
{
	u16 low[16] = {};

	/* movw r3, #0x9abc; movw ip, #4; movt r3, #0xc123; movt ip, #0xbf00 */
	assert_int_equal(hwbp_thumb_constant(0x23bcf649, low), 0);
	assert_int_equal(hwbp_thumb_constant(0x0c04f240, low), 0);
	assert_int_equal(hwbp_thumb_constant(0x1323f2cc, low), 0xc1239abc);
	assert_int_equal(hwbp_thumb_constant(0x7c00f6cb, low), 0xbf000004);
}

static void a_call_is_no_movt(void **state)
{
	u16 low[16] = {};

	assert_int_equal(hwbp_thumb_constant(0xf923f2cc, low), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(movw_and_movt_make_an_address),
		cmocka_unit_test(a_call_is_no_movt),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
