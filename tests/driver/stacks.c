// SPDX-License-Identifier: GPL-2.0
/* Accesses whose callers are known, to check call stacks against. */
#include <linux/string.h>

#include "driver.h"

#define COPY_SIZE	32
#define PATH_DEPTH	12

enum accessor { ORDINARY, LEAF, MEMCPY, MEMSET };

static __visible_frame void hwbp_test_nothing(void)
{
	barrier();
}

/* The calls around the store give it a frame record, and leave no caller in the link register. */
static __visible_frame void hwbp_test_ordinary(u32 value)
{
	hwbp_test_nothing();
	WRITE_ONCE(hwbp_test_word, value);
	hwbp_test_nothing();
	keep_frame();
}

static __visible_frame void hwbp_test_leaf(u32 value)
{
	WRITE_ONCE(hwbp_test_word, value);
}

static __visible_frame void hwbp_test_middle(enum accessor accessor, u32 value)
{
	u8 source[COPY_SIZE], *from = source, *to = hwbp_test_buffer;
	size_t size = COPY_SIZE;

	/* Knowing any of these, the compiler would expand the string functions in place. */
	OPTIMIZER_HIDE_VAR(from);
	OPTIMIZER_HIDE_VAR(to);
	OPTIMIZER_HIDE_VAR(size);

	switch (accessor) {
	case ORDINARY:
		hwbp_test_ordinary(value);
		break;
	case LEAF:
		hwbp_test_leaf(value);
		break;
	case MEMCPY:
		memset(from, value, size);
		/* Or the two become one memset(). */
		barrier_data(from);
		memcpy(to, from, size);
		break;
	case MEMSET:
		memset(to, value, size);
		break;
	}
	keep_frame();
}

static __visible_frame int hwbp_test_outer(enum accessor accessor,
					   const struct hwbp_test_batch *batch)
{
	u64 value;

	for_each_value(value, batch)
		hwbp_test_middle(accessor, value);
	return 0;
}

#define DEFINE_ENTRY(name, accessor)						\
	static int hwbp_test_via_##name(const struct hwbp_test_batch *batch)	\
	{									\
		int err = hwbp_test_outer(accessor, batch);			\
										\
		keep_frame();							\
		return err;							\
	}

DEFINE_ENTRY(ordinary, ORDINARY)
DEFINE_ENTRY(leaf, LEAF)
DEFINE_ENTRY(memcpy, MEMCPY)
DEFINE_ENTRY(memset, MEMSET)

static void hwbp_test_left(u32 value, u32 bit, u32 end);
static void hwbp_test_right(u32 value, u32 bit, u32 end);

/* Each bit of @value, from @bit to before @end, chooses one frame of the stack. */
static __always_inline void descend(u32 value, u32 bit, u32 end)
{
	if (bit == end)
		hwbp_test_leaf(value);
	else if (value & bit)
		hwbp_test_right(value, bit << 1, end);
	else
		hwbp_test_left(value, bit << 1, end);
	keep_frame();
}

static __visible_frame void hwbp_test_left(u32 value, u32 bit, u32 end)
{
	descend(value, bit, end);
}

static __visible_frame void hwbp_test_right(u32 value, u32 bit, u32 end)
{
	descend(value, bit, end);
	/* Identical functions would be merged. */
	hwbp_test_nothing();
	keep_frame();
}

static int hwbp_test_paths(const struct hwbp_test_batch *batch)
{
	const unsigned int depth = batch->size ?: PATH_DEPTH;
	u64 value;

	if (depth >= BITS_PER_TYPE(u32))
		return -EINVAL;
	for_each_value(value, batch)
		descend(value, 1, BIT(depth));
	return 0;
}

static const struct hwbp_test_scenario scenarios[] = {
	{ "ordinary", "store in hwbp_test_word from an ordinary function", hwbp_test_via_ordinary },
	{ "leaf", "store in hwbp_test_word from a leaf function", hwbp_test_via_leaf },
	{ "memcpy", "memcpy() 32 bytes to hwbp_test_buffer", hwbp_test_via_memcpy },
	{ "memset", "memset() 32 bytes of hwbp_test_buffer", hwbp_test_via_memset },
	{ "paths", "store in hwbp_test_word by 4,096 different call stacks, or 2 to the SIZE",
	  hwbp_test_paths },
	{}
};

HWBP_TEST_PART(.scenarios = scenarios);
