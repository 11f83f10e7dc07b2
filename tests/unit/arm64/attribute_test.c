// SPDX-License-Identifier: GPL-2.0
/* Which watch an access is a hit on, wherever in it the CPU says that the hit was. */
#include <unit.h>

#include "module/arch/arm64/insn/insn.h"

#define BASE	0xffff800080001000UL

static bool hit(struct hwbp_span watched, const struct hwbp_span *access)
{
	watched.access = hwbp_trapped_access(watched.access);
	return hwbp_spans_meet(access, 1, &watched);
}

/*
 * A real core may report the start of a DC ZVA block, and the kernel then names only the watch
 * that is nearest to that: here the one outside the block.
 */
static void a_wide_access_hits_what_it_covers_and_not_what_is_nearest(void **state)
{
	const struct hwbp_span block = { BASE, 64, HWBP_ACCESS_W };

	assert_false(hit((struct hwbp_span) { BASE - 1, 1, HWBP_ACCESS_W }, &block));
	assert_true(hit((struct hwbp_span) { BASE + 40, 4, HWBP_ACCESS_W }, &block));
	assert_true(hit((struct hwbp_span) { BASE + 63, 8, HWBP_ACCESS_RW }, &block));
	assert_false(hit((struct hwbp_span) { BASE + 64, 8, HWBP_ACCESS_W }, &block));
}

static void every_placement_agrees_with_a_count_of_bytes(void **state)
{
	for (unsigned long len = 1; len <= HWBP_VALUE_MAX; len++) {
		for (unsigned long size = 0; size <= 64; size++) {
			for (unsigned long addr = BASE - 70; addr < BASE + 40; addr++) {
				const struct hwbp_span watched = { BASE, len, HWBP_ACCESS_RW };
				const struct hwbp_span access = { addr, size, HWBP_ACCESS_R };
				bool shared = false;

				for (unsigned long byte = addr; byte < addr + size; byte++)
					shared |= byte >= BASE && byte < BASE + len;
				assert_int_equal(hit(watched, &access), shared);
			}
		}
	}
}

static void a_write_traps_a_read_watch_but_a_read_no_write_watch(void **state)
{
	const struct hwbp_span load = { BASE, 8, HWBP_ACCESS_R };
	const struct hwbp_span store = { BASE, 8, HWBP_ACCESS_W };

	assert_true(hit(load, &store));
	assert_false(hit(store, &load));
}

static void a_copy_reads_one_side_and_writes_the_other(void **state)
{
	const struct hwbp_span copy[] = {
		{ BASE, 32, HWBP_ACCESS_W }, { BASE + 8, 32, HWBP_ACCESS_R }
	};
	const struct hwbp_span reads = { BASE + 36, 4, HWBP_ACCESS_R };
	const struct hwbp_span writes = { BASE + 36, 4, HWBP_ACCESS_W };

	assert_true(hwbp_spans_meet(copy, 2, &reads));
	assert_false(hwbp_spans_meet(copy, 2, &writes));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_wide_access_hits_what_it_covers_and_not_what_is_nearest),
		cmocka_unit_test(every_placement_agrees_with_a_count_of_bytes),
		cmocka_unit_test(a_write_traps_a_read_watch_but_a_read_no_write_watch),
		cmocka_unit_test(a_copy_reads_one_side_and_writes_the_other),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
