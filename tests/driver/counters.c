// SPDX-License-Identifier: GPL-2.0
/* Counters from alloc_percpu(), as a network driver keeps them. */
#include <linux/mm.h>
#include <linux/percpu.h>
#include <linux/slab.h>

#include "driver.h"

#define WORDS_MAX	(1 << 18)	/* more than all the holes of the per-CPU areas */

struct hwbp_test_stats {
	u32 bytes;
	u32 packets;
	u32 errors;
};

struct hwbp_test_stats __percpu *hwbp_test_stats;
EXPORT_SYMBOL_GPL(hwbp_test_stats);

/* Plain stores, which every port can watch. */
static __visible_frame int hwbp_test_count_packets(const struct hwbp_test_batch *batch)
{
	struct hwbp_test_stats *stats = get_cpu_ptr(hwbp_test_stats);
	u64 value;

	for_each_value(value, batch) {
		WRITE_ONCE(stats->bytes, U32_MAX);
		WRITE_ONCE(stats->packets, READ_ONCE(stats->packets) + 1);
		WRITE_ONCE(stats->errors, U32_MAX);
	}
	put_cpu_ptr(hwbp_test_stats);
	return 0;
}

/* The allocator may fill other holes first, so take single words until one is the old counter. */
static int renew_counters(const struct hwbp_test_batch *batch)
{
	u32 __percpu *const former = &hwbp_test_stats->packets;
	u32 __percpu **words = kvcalloc(WORDS_MAX, sizeof(*words), GFP_KERNEL);
	struct hwbp_test_stats __percpu *stats = alloc_percpu(struct hwbp_test_stats);
	unsigned int count = 0;
	int ret = -ENOMEM;

	if (words && stats) {
		swap(stats, hwbp_test_stats);
		free_percpu(stats);
		stats = NULL;
		do
			words[count] = alloc_percpu(u32);
		while (words[count++] != former && count < WORDS_MAX);
		if (words[count - 1] == former)
			this_cpu_inc(*former);
		ret = 0;
	}
	while (count--)
		free_percpu(words[count]);
	free_percpu(stats);
	kvfree(words);
	return ret;
}

static int counters_show(struct seq_file *m, void *unused)
{
	unsigned int cpu;

	seq_printf(m, "pointer: 0x%lx\n", (__force unsigned long)hwbp_test_stats);
	for_each_possible_cpu(cpu)
		seq_printf(m, "packets%u: 0x%lx\n", cpu,
			   (unsigned long)&per_cpu_ptr(hwbp_test_stats, cpu)->packets);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(counters);

static int counters_init(struct dentry *dir)
{
	hwbp_test_stats = alloc_percpu(struct hwbp_test_stats);
	if (!hwbp_test_stats)
		return -ENOMEM;
	debugfs_create_file("counters", 0400, dir, NULL, &counters_fops);
	return 0;
}

static void counters_exit(void)
{
	free_percpu(hwbp_test_stats);
}

static const struct hwbp_test_scenario scenarios[] = {
	{ "count", "add 1 to this CPU's hwbp_test_stats->packets, and store on both sides of it",
	  hwbp_test_count_packets },
	{ "count-anew", "replace hwbp_test_stats, and add 1 to its old packets as their next owner",
	  renew_counters, .sleeps = true },
	{}
};

HWBP_TEST_PART(.scenarios = scenarios, .init = counters_init, .exit = counters_exit);
