// SPDX-License-Identifier: GPL-2.0
/* Register values that real cores may give, and that QEMU never does. */
#include <unit.h>

#include "module/arch/arm64/cpu/cores.h"

#define BAS_RES1	0x000001e0
#define LBN_UNKNOWN	0x000f0000
#define BREAKPOINT	0x000001e3	/* enabled, at EL1 */

static void a_free_breakpoint_need_not_read_as_zero(void **state)
{
	assert_false(hwbp_ctrl_is_in_use(BAS_RES1));
	assert_false(hwbp_ctrl_is_in_use(BAS_RES1 | LBN_UNKNOWN));
	assert_true(hwbp_ctrl_is_in_use(BREAKPOINT));
	assert_true(hwbp_ctrl_is_in_use(BREAKPOINT & ~1));
}

static void a_register_need_not_read_as_it_was_written(void **state)
{
	assert_true(hwbp_ctrls_are_alike(BREAKPOINT | LBN_UNKNOWN, BREAKPOINT & ~1));
	assert_false(hwbp_ctrls_are_alike(BAS_RES1, BREAKPOINT));
	assert_false(hwbp_ctrls_are_alike(0x1ff3, 0x01f3));	/* other bytes */
	assert_false(hwbp_ctrls_are_alike(0x1ff3, 0x1ffb));	/* loads too */
}

static void ram_is_told_by_its_type(void **state)
{
	static const u8 ram[] = { 0xff, 0xf0, 0xee, 0xdd, 0xcc, 0x77, 0x4f, 0xbf };
	/* The four kinds of device, non-cacheable, write-through, and only an outer cache. */
	static const u8 others[] = { 0x00, 0x04, 0x08, 0x0c, 0x0d, 0x44, 0x40, 0xbb, 0xa0, 0xf4 };

	for (size_t i = 0; i < sizeof(ram); i++)
		assert_true(hwbp_attr_is_ram(ram[i]));
	for (size_t i = 0; i < sizeof(others); i++)
		assert_false(hwbp_attr_is_ram(others[i]));
}

static void uncached_memory_is_no_device(void **state)
{
	static const u8 devices[] = { 0x00, 0x04, 0x08, 0x0c, 0x0d };
	static const u8 normal[] = { 0x44, 0x40, 0xbb, 0xa0, 0xf4, 0xff };

	for (size_t i = 0; i < sizeof(devices); i++)
		assert_true(hwbp_attr_is_device(devices[i]));
	for (size_t i = 0; i < sizeof(normal); i++)
		assert_false(hwbp_attr_is_device(normal[i]));
}

static void a_line_and_a_zeroed_block_have_sizes_of_their_own(void **state)
{
	assert_int_equal(hwbp_zero_block_size(0x04), 64);
	assert_int_equal(hwbp_zero_block_size(0x17), 512);
	assert_int_equal(hwbp_cache_line_size(0x8444c004), 64);
	assert_int_equal(hwbp_cache_line_size(0x84458004), 128);
}

static void a_tag_faults_only_in_a_synchronous_mode(void **state)
{
	const u64 tagged = 0xf3ff000004a00000, tco = 1 << 25;

	assert_false(hwbp_tag_can_fault(tagged, 0, 0));
	assert_true(hwbp_tag_can_fault(tagged, 0, 1ULL << 40));
	assert_false(hwbp_tag_can_fault(tagged, 0, 2ULL << 40));
	assert_true(hwbp_tag_can_fault(tagged, 0, 3ULL << 40));
	assert_false(hwbp_tag_can_fault(tagged, tco, 1ULL << 40));
	assert_false(hwbp_tag_can_fault(0xffff000004a00000, 0, 1ULL << 40));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_free_breakpoint_need_not_read_as_zero),
		cmocka_unit_test(a_register_need_not_read_as_it_was_written),
		cmocka_unit_test(ram_is_told_by_its_type),
		cmocka_unit_test(uncached_memory_is_no_device),
		cmocka_unit_test(a_tag_faults_only_in_a_synchronous_mode),
		cmocka_unit_test(a_line_and_a_zeroed_block_have_sizes_of_their_own),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
