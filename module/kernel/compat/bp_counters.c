// SPDX-License-Identifier: GPL-2.0
/*
 * The counters of kernel/events/hw_breakpoint.c, as they are since 6.1. They are private, so they
 * need KALLSYMS_ALL, and in case a kernel has changed them they are read without faulting and
 * checked for sense. tsk_pinned_all came with this layout, so older kernels are not misread.
 */
#include <linux/uaccess.h>
#include "kernel/symbol.h"
#include "bp_counters.h"

/* count[n] is the number of tasks that have n + 1 breakpoints. */
struct histogram {
#ifdef hw_breakpoint_slots
	int count[hw_breakpoint_slots(0)];
#else
	int *count;
#endif
};

struct cpu_counters {
	unsigned int cpu_wide;
	struct histogram bound_tasks;
};

static bool add_histogram(struct hwbp_bp_counts *counts, const struct histogram *from,
			  unsigned int capacity)
{
	struct histogram histogram;
	unsigned int i;
	int tasks;

	if (copy_from_kernel_nofault(&histogram, from, sizeof(histogram)))
		return false;
	for (i = 0; i < capacity; i++) {
		if (copy_from_kernel_nofault(&tasks, &histogram.count[i], sizeof(tasks)) ||
		    tasks < 0 || tasks > PID_MAX_LIMIT)
			return false;
		if (tasks)
			counts->busiest = max(counts->busiest, i + 1);
		counts->all_tasks += tasks * (i + 1);
	}
	return true;
}

bool hwbp_bp_counts_read(enum bp_type_idx type, unsigned int capacity, unsigned int cpu,
			 struct hwbp_bp_counts *counts)
{
	const struct cpu_counters *counters;
	const struct histogram *unbound_tasks;
	unsigned long percpu;

	*counts = (struct hwbp_bp_counts){};
	if (!IS_ENABLED(CONFIG_KALLSYMS_ALL))
		return false;
	/* Both have TYPE_MAX entries. */
	percpu = hwbp_kernel_symbol_once("bp_cpuinfo");
	unbound_tasks = (const struct histogram *)hwbp_kernel_symbol_once("tsk_pinned_all");
	if (!percpu || !unbound_tasks)
		return false;
	counters = per_cpu_ptr((struct cpu_counters __percpu *)percpu + type, cpu);
	return !copy_from_kernel_nofault(&counts->cpu_wide, &counters->cpu_wide,
					 sizeof(counts->cpu_wide)) &&
	       counts->cpu_wide <= capacity &&
	       add_histogram(counts, &counters->bound_tasks, capacity) &&
	       add_histogram(counts, &unbound_tasks[type], capacity);
}
