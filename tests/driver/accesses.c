// SPDX-License-Identifier: GPL-2.0
/* The plain scenarios, and the variables that they touch. */
#include <linux/cache.h>
#include <linux/percpu.h>

#include "driver.h"

#define INIT_VALUE	0x1234

/* Exported so that they resolve by name without KALLSYMS_ALL, and aligned to lie apart. */
u32 hwbp_test_word ____cacheline_aligned;
EXPORT_SYMBOL_GPL(hwbp_test_word);

atomic_t hwbp_test_atomic ____cacheline_aligned;
EXPORT_SYMBOL_GPL(hwbp_test_atomic);

u8 hwbp_test_buffer[HWBP_TEST_BUFFER_SIZE] __aligned(HWBP_TEST_BUFFER_SIZE);
EXPORT_SYMBOL_GPL(hwbp_test_buffer);

u32 hwbp_test_init_word ____cacheline_aligned;
EXPORT_SYMBOL_GPL(hwbp_test_init_word);

DECLARE_PER_CPU(u32, hwbp_test_percpu);
DEFINE_PER_CPU(u32, hwbp_test_percpu);
EXPORT_PER_CPU_SYMBOL_GPL(hwbp_test_percpu);

static int hwbp_test_store(const struct hwbp_test_batch *batch)
{
	u32 value = batch->value;
	unsigned int left;

	for (left = batch->count; left; left--)
		WRITE_ONCE(hwbp_test_word, value++);
	return 0;
}

static int hwbp_test_load(const struct hwbp_test_batch *batch)
{
	unsigned int left;

	for (left = batch->count; left; left--)
		READ_ONCE(hwbp_test_word);
	return 0;
}

static int hwbp_test_increment(const struct hwbp_test_batch *batch)
{
	unsigned int left;

	for (left = batch->count; left; left--)
		atomic_inc(&hwbp_test_atomic);
	return 0;
}

static int hwbp_test_store_percpu(const struct hwbp_test_batch *batch)
{
	u64 value;

	for_each_value(value, batch)
		this_cpu_write(hwbp_test_percpu, value);
	return 0;
}

static int hwbp_test_poke(const struct hwbp_test_batch *batch)
{
	void *addr = hwbp_test_buffer + batch->offset;
	unsigned int size = batch->size ?: 1;
	u64 value;

	if (!is_power_of_2(size) || size > sizeof(long) || batch->offset % size)
		return -EINVAL;

	for_each_value(value, batch) {
		if (size == sizeof(u8))
			WRITE_ONCE(*(u8 *)addr, value);
		else if (size == sizeof(u16))
			WRITE_ONCE(*(u16 *)addr, value);
		else if (size == sizeof(u32))
			WRITE_ONCE(*(u32 *)addr, value);
		else
			WRITE_ONCE(*(unsigned long *)addr, value);
	}
	return 0;
}

static int hwbp_test_sweep(const struct hwbp_test_batch *batch)
{
	u64 value;

	for_each_value(value, batch)
		WRITE_ONCE(hwbp_test_buffer[(value - 1) % HWBP_TEST_BUFFER_SIZE], value);
	return 0;
}

static __visible_frame unsigned long hwbp_test_callee(unsigned long a, unsigned long b,
						      unsigned long c, unsigned long d)
{
	return a + b + c + d;
}

static int hwbp_test_call(const struct hwbp_test_batch *batch)
{
	typeof(hwbp_test_callee) *callee = hwbp_test_callee;
	u64 value;

	/* Or the compiler would work out the sum, and drop the call. */
	OPTIMIZER_HIDE_VAR(callee);
	for_each_value(value, batch)
		if (callee(value, 0x11, 0x22, 0x33) != (unsigned long)value + 0x66)
			return -EILSEQ;
	return 0;
}

static int hwbp_test_clear(const struct hwbp_test_batch *batch)
{
	WRITE_ONCE(hwbp_test_word, 0);
	atomic_set(&hwbp_test_atomic, 0);
	memset(hwbp_test_buffer, 0, sizeof(hwbp_test_buffer));
	return 0;
}

static int values_show(struct seq_file *m, void *unused)
{
	unsigned int cpu;

	seq_printf(m, "word: %u\n", READ_ONCE(hwbp_test_word));
	seq_printf(m, "atomic: %d\n", atomic_read(&hwbp_test_atomic));
	for_each_possible_cpu(cpu)
		seq_printf(m, "percpu%u: %u\n", cpu, per_cpu(hwbp_test_percpu, cpu));
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(values);

static int percpu_show(struct seq_file *m, void *unused)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu)
		seq_printf(m, "%u 0x%lx\n", cpu,
			   (unsigned long)per_cpu_ptr(&hwbp_test_percpu, cpu));
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(percpu);

static int hwbp_test_store_at_init(struct dentry *dir)
{
	WRITE_ONCE(hwbp_test_init_word, INIT_VALUE);
	debugfs_create_file("values", 0400, dir, NULL, &values_fops);
	debugfs_create_file("percpu", 0400, dir, NULL, &percpu_fops);
	return 0;
}

static const struct hwbp_test_scenario scenarios[] = {
	{ "store", "store 1, 2, 3... in hwbp_test_word", hwbp_test_store },
	{ "load", "load hwbp_test_word", hwbp_test_load },
	{ "atomic", "atomic_inc() hwbp_test_atomic", hwbp_test_increment },
	{ "percpu", "store in this CPU's hwbp_test_percpu", hwbp_test_store_percpu },
	{ "poke", "store SIZE aligned bytes at OFFSET in hwbp_test_buffer", hwbp_test_poke },
	{ "sweep", "store 1 in byte 0 of hwbp_test_buffer, 2 in byte 1...", hwbp_test_sweep },
	{ "call", "call hwbp_test_callee(VALUE, 0x11, 0x22, 0x33)", hwbp_test_call },
	{ "clear", "zero the word, the atomic and the buffer", hwbp_test_clear },
	{}
};

static const struct hwbp_test_target targets[] = {
	HWBP_TEST_DATA(hwbp_test_word),
	HWBP_TEST_DATA(hwbp_test_atomic),
	HWBP_TEST_DATA(hwbp_test_buffer),
	HWBP_TEST_DATA(hwbp_test_init_word),
	HWBP_TEST_TEXT(hwbp_test_callee),
	{}
};

HWBP_TEST_PART(.scenarios = scenarios, .targets = targets, .init = hwbp_test_store_at_init);
