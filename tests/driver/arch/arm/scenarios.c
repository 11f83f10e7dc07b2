// SPDX-License-Identifier: GPL-2.0
/* The scenarios that need a particular instruction, or one of 32-bit ARM's exclusive sequences. */
#include <linux/cpu_pm.h>
#include <linux/string.h>

#include "code.h"
#include "driver.h"

#define LIMIT	2

static int hwbp_test_exclusive(const struct hwbp_test_batch *batch)
{
	unsigned int left;
	u32 value, failed;

	for (left = batch->count; left; left--)
		asm volatile("1:	ldrex	%0, %2\n"
			     "	add	%0, %0, #1\n"
			     "	strex	%1, %0, %2\n"
			     "	teq	%1, #0\n"
			     "	bne	1b"
			     : "=&r" (value), "=&r" (failed), "+Q" (hwbp_test_atomic.counter)
			     : : "cc");
	return 0;
}

static int hwbp_test_cmpxchg(const struct hwbp_test_batch *batch)
{
	u64 value;

	for_each_value(value, batch)
		atomic_cmpxchg(&hwbp_test_atomic, value - 1, value);
	return 0;
}

static int hwbp_test_add_unless(const struct hwbp_test_batch *batch)
{
	unsigned int left;

	for (left = batch->count; left; left--)
		atomic_add_unless(&hwbp_test_atomic, 1, LIMIT);
	return 0;
}

static int hwbp_test_atomic64(const struct hwbp_test_batch *batch)
{
	u64 value;

	for_each_value(value, batch)
		atomic64_add(value, (atomic64_t *)hwbp_test_buffer);
	return 0;
}

static int hwbp_test_set_bit(const struct hwbp_test_batch *batch)
{
	u64 value;

	for_each_value(value, batch)
		set_bit(value % BITS_PER_LONG, (unsigned long *)hwbp_test_buffer);
	return 0;
}

static int hwbp_test_call_branch(const struct hwbp_test_batch *batch)
{
	u64 value;

	for_each_value(value, batch)
		if (hwbp_test_branch(value) != (value & 1))
			return -EILSEQ;
	return 0;
}

static int hwbp_test_call_stores(const struct hwbp_test_batch *batch)
{
	return hwbp_test_stores(hwbp_test_buffer) == hwbp_test_buffer + 4 ? 0 : -EILSEQ;
}

static int hwbp_test_call_loads(const struct hwbp_test_batch *batch)
{
	static const u32 words[] = { 0x11223344, 0x8899aabb };
	static const u32 expected[HWBP_TEST_LOADED_WORDS] = {
		0x88, 0xffffff88, 0x8899, 0xffff8899, 0xbb112233, 0x8899aabb,
		0x11223344, 0x8899aabb, 0x11223344, 0x8899aabb,
	};
	u32 loaded[HWBP_TEST_LOADED_WORDS];

	memcpy(hwbp_test_buffer, words, sizeof(words));
	hwbp_test_loads(hwbp_test_buffer, loaded);
	return memcmp(loaded, expected, sizeof(loaded)) ? -EILSEQ : 0;
}

static int hwbp_test_call_frame(const struct hwbp_test_batch *batch)
{
	return hwbp_test_frame(41) == 42 ? 0 : -EILSEQ;
}

static int hwbp_test_call_thumb(const struct hwbp_test_batch *batch)
{
	typeof(hwbp_test_thumb) *thumb = hwbp_test_thumb;

	/* The module loader may refuse a direct call into the other instruction set. */
	OPTIMIZER_HIDE_VAR(thumb);
	return thumb(&hwbp_test_word, batch->value) == 1 ? 0 : -EILSEQ;
}

/* What cpuidle does around a state that loses the CPU's registers. */
static int hwbp_test_deep_idle(const struct hwbp_test_batch *batch)
{
	unsigned long flags;
	int err;

	local_irq_save(flags);
	err = cpu_pm_enter() ?: cpu_pm_exit();
	local_irq_restore(flags);
	return err;
}

static int stack_show(struct seq_file *m, void *unused)
{
	seq_printf(m, "0x%lx\n", current_stack_pointer);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(stack);

static int hwbp_test_arm_init(struct dentry *dir)
{
	debugfs_create_file("stack", 0400, dir, NULL, &stack_fops);
	return 0;
}

static const struct hwbp_test_scenario scenarios[] = {
	{ "exclusive", "increment hwbp_test_atomic with LDREX and STREX", hwbp_test_exclusive },
	{ "cmpxchg", "change hwbp_test_atomic to VALUE if it is VALUE - 1", hwbp_test_cmpxchg },
	{ "add_unless", "increment hwbp_test_atomic unless it is 2", hwbp_test_add_unless },
	{ "atomic64", "atomic64_add() VALUE to hwbp_test_buffer", hwbp_test_atomic64 },
	{ "set_bit", "set_bit() VALUE in hwbp_test_buffer", hwbp_test_set_bit },
	{ "branch", "call hwbp_test_branch(), which starts with a branch", hwbp_test_call_branch },
	{ "stores", "make each form of store in hwbp_test_buffer, once", hwbp_test_call_stores },
	{ "loads", "make each form of load from hwbp_test_buffer, once", hwbp_test_call_loads },
	{ "frame", "call hwbp_test_frame(), once", hwbp_test_call_frame },
	{ "thumb", "store in hwbp_test_word from Thumb code, once", hwbp_test_call_thumb },
	{ "deep_idle", "run the notifiers of a deep idle state, once", hwbp_test_deep_idle },
	{}
};

static const struct hwbp_test_target targets[] = {
	HWBP_TEST_TEXT(hwbp_test_branch),
	{}
};

HWBP_TEST_PART(.scenarios = scenarios, .targets = targets, .init = hwbp_test_arm_init);
