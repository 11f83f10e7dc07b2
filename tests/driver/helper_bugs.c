// SPDX-License-Identifier: GPL-2.0
/* Planted bugs in which the good and the bad code share the instruction that writes. */
#include "driver.h"

/* One caller of a helper in MISTUNE_PERIOD is the wrong one. */

#define MISTUNE_PERIOD	20000
#define MISTUNED	0xbad00000
#define DEEP_FRAMES	140

u32 hwbp_test_level ____cacheline_aligned;
EXPORT_SYMBOL_GPL(hwbp_test_level);

static __visible_frame void hwbp_test_set_level(u32 level)
{
	WRITE_ONCE(hwbp_test_level, level);
}

static __visible_frame void hwbp_test_tune(u32 level)
{
	hwbp_test_set_level(level);
	keep_frame();
}

static __visible_frame void hwbp_test_mistune(u32 level)
{
	hwbp_test_set_level(level | MISTUNED);
	keep_frame();
}

static int hwbp_test_bug_helper(const struct hwbp_test_batch *batch)
{
	u64 value;

	for_each_value(value, batch) {
		hwbp_test_tune(value);
		if ((u32)value % MISTUNE_PERIOD == 0)
			hwbp_test_mistune(value);
	}
	return 0;
}

static __visible_frame void hwbp_test_descend(unsigned int frames, u32 level)
{
	if (frames)
		hwbp_test_descend(frames - 1, level);
	else
		hwbp_test_set_level(level);
	keep_frame();
}

static int hwbp_test_deep(const struct hwbp_test_batch *batch)
{
	u64 value;

	for_each_value(value, batch)
		hwbp_test_descend(DEEP_FRAMES, value);
	return 0;
}

/* A leaked reference: one lookup in MISS_PERIOD fails, and returns without its put. */

#define MISS_PERIOD	50

atomic_t hwbp_test_refs ____cacheline_aligned;
EXPORT_SYMBOL_GPL(hwbp_test_refs);

static __visible_frame void hwbp_test_ref_get(void)
{
	atomic_inc(&hwbp_test_refs);
}

static __visible_frame void hwbp_test_ref_put(void)
{
	atomic_dec(&hwbp_test_refs);
}

static __visible_frame void hwbp_test_open(void)
{
	hwbp_test_ref_get();
	keep_frame();
}

static __visible_frame void hwbp_test_close(void)
{
	hwbp_test_ref_put();
	keep_frame();
}

static __visible_frame void hwbp_test_lookup(u32 key)
{
	hwbp_test_ref_get();
	if (key % MISS_PERIOD)
		hwbp_test_ref_put();
	keep_frame();
}

static int hwbp_test_bug_leak(const struct hwbp_test_batch *batch)
{
	u64 value;

	for_each_value(value, batch) {
		hwbp_test_open();
		hwbp_test_lookup(value);
		hwbp_test_close();
	}
	return 0;
}

static const struct hwbp_test_scenario scenarios[] = {
	{ "bug-helper", "set hwbp_test_level, and once in 20,000 times also from the wrong caller",
	  hwbp_test_bug_helper },
	{ "deep", "set hwbp_test_level under 140 frames", hwbp_test_deep },
	{ "bug-leak", "get and put hwbp_test_refs twice, and leak one in 50 times",
	  hwbp_test_bug_leak },
	{}
};

static const struct hwbp_test_target targets[] = {
	HWBP_TEST_DATA(hwbp_test_level),
	HWBP_TEST_DATA(hwbp_test_refs),
	{}
};

HWBP_TEST_PART(.scenarios = scenarios, .targets = targets);
