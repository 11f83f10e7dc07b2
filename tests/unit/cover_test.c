// SPDX-License-Identifier: GPL-2.0
/* The choice of cover, against a search of every choice that there is. */
#include <stdlib.h>
#include <unit.h>

#include "module/slot/cover.c"

#define BASE	0xffff000000000000UL
#define SPACE	512

/* The fewest bytes in which @most pieces cover [@first, @last], trying each piece for @first. */
static unsigned long least_bytes(unsigned long first, unsigned long last, unsigned int most)
{
	unsigned long least = 4 * SPACE, end = first | 7;

	if (first > last)
		return 0;
	if (!most)
		return least;

	end = end < last ? end : last;
	least = end - first + 1 + least_bytes(end + 1, last, most - 1);
	for (unsigned long size = 16; size <= SPACE; size *= 2) {
		unsigned long bytes = size + least_bytes((first | (size - 1)) + 1, last, most - 1);

		if (bytes < least)
			least = bytes;
	}
	return least;
}

/* Returns their bytes. */
static unsigned long assert_covers(const struct hwbp_span *range, const struct hwbp_span *pieces,
				   unsigned int count)
{
	assert_true(count);
	assert_true(pieces[0].addr <= range->addr);
	assert_true(pieces[count - 1].addr + pieces[count - 1].size >= range->addr + range->size);
	for (unsigned int i = 0; i < count; i++) {
		const unsigned long addr = pieces[i].addr, size = pieces[i].size;

		assert_in_range(size, 1, HWBP_LEN_MAX);
		assert_true(addr % 8 + size <= 8 || (!(size & (size - 1)) && !(addr % size)));
		assert_int_equal(pieces[i].access, range->access);
		if (i)
			assert_int_equal(addr, pieces[i - 1].addr + pieces[i - 1].size);
	}
	return pieces[count - 1].addr + pieces[count - 1].size - pieces->addr;
}

static void none_wastes_less(void **state)
{
	struct hwbp_span pieces[HWBP_COVER_PIECES_MAX];

	srandom(17);
	for (int round = 0; round < 20000; round++) {
		const unsigned long first = random() % SPACE, size = 1 + random() % (SPACE - first);
		const struct hwbp_span range = { BASE + first, size, HWBP_ACCESS_W };
		const unsigned int most = 1 + random() % HWBP_COVER_PIECES_MAX;
		const unsigned int count = hwbp_cover(&range, most, pieces);
		const unsigned long bytes = assert_covers(&range, pieces, count);

		assert_in_range(count, 1, most);
		assert_int_equal(bytes, least_bytes(first, first + size - 1, most));
		assert_true(bytes < least_bytes(first, first + size - 1, count - 1));
	}
}

static void two_slots_cover_any_range_with_less_than_its_size_to_spare(void **state)
{
	struct hwbp_span pieces[HWBP_COVER_PIECES_MAX];

	srandom(18);
	for (int round = 0; round < 100000; round++) {
		const unsigned long size = 1 + random() % (HWBP_LEN_MAX >> random() % 31);
		const struct hwbp_span range = { BASE + 5 * random(), size, HWBP_ACCESS_RW };

		assert_in_range(assert_covers(&range, pieces, hwbp_cover(&range, 2, pieces)), size,
				2 * size - 1);
	}
}

static void one_slot_ends_at_2_gib(void **state)
{
	struct hwbp_span range = { BASE, HWBP_LEN_MAX, HWBP_ACCESS_W }, pieces[1];

	assert_int_equal(assert_covers(&range, pieces, hwbp_cover(&range, 1, pieces)),
			 HWBP_LEN_MAX);
	range = (struct hwbp_span) { BASE + HWBP_LEN_MAX - 1, 2, HWBP_ACCESS_W };
	assert_int_equal(hwbp_cover(&range, 1, pieces), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(none_wastes_less),
		cmocka_unit_test(two_slots_cover_any_range_with_less_than_its_size_to_spare),
		cmocka_unit_test(one_slot_ends_at_2_gib),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
