// SPDX-License-Identifier: GPL-2.0
/* Stores between two hints that do nothing, and by which tests/profile/plugin.c knows them. */
#include <linux/irqflags.h>

#include "driver.h"

static int hwbp_test_marked(const struct hwbp_test_batch *batch)
{
	unsigned long flags;
	u64 value;

	local_irq_save(flags);
	for_each_value(value, batch)
		asm volatile("hint #0x7e; str %w1, %0; hint #0x7f"
			     : "=Q" (hwbp_test_word) : "r" ((u32)value));
	local_irq_restore(flags);
	return 0;
}

static const struct hwbp_test_scenario scenarios[] = {
	{ "marked", "store to hwbp_test_word, for the profiler", hwbp_test_marked },
	{}
};

HWBP_TEST_PART(.scenarios = scenarios);
