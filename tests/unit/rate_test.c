// SPDX-License-Identifier: GPL-2.0
/* The default rate, with times that real cores may give. */
#include <unit.h>

#include "module/hit/rate.h"

static u32 rate_after(u32 trap_ns, u64 hit_ns, unsigned int batches)
{
	u32 cost = hwbp_cost_guess(trap_ns);

	while (batches--)
		cost = hwbp_cost_blend(cost, hit_ns);
	return hwbp_rate_for_cost(cost);
}

static void a_little_core_gets_a_rate_of_its_own(void **state)
{
	assert_int_equal(rate_after(250, 0, 0), 15625);
	assert_int_equal(rate_after(1000, 0, 0), 3906);
}

static void the_rate_follows_what_hits_cost(void **state)
{
	assert_int_equal(rate_after(250, 12500, 64), 1250);
	/* The blend rounds up, and so ends 3 ns above. */
	assert_int_equal(rate_after(250, 247, 64), 62500);
}

static void one_stall_takes_a_fifth(void **state)
{
	assert_int_equal(rate_after(250, 5000000000, 1), 12500);
}

static void the_rate_has_limits(void **state)
{
	assert_int_equal(rate_after(20, 20, 64), HWBP_RATE_MOST);
	assert_int_equal(rate_after(250, ~0ULL, 1000), HWBP_RATE_LEAST);
	assert_int_equal(rate_after(0, 1000, 64), HWBP_RATE_UNTIMED);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_little_core_gets_a_rate_of_its_own),
		cmocka_unit_test(the_rate_follows_what_hits_cost),
		cmocka_unit_test(one_stall_takes_a_fifth),
		cmocka_unit_test(the_rate_has_limits),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
