/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's own count of reservations, which shows those that no walk can find. */
#ifndef HWBP_KERNEL_COMPAT_BP_COUNTERS_H
#define HWBP_KERNEL_COMPAT_BP_COUNTERS_H

#include <linux/hw_breakpoint.h>

/* For one type of slot on one CPU. */
struct hwbp_bp_counts {
	unsigned int cpu_wide;
	unsigned int busiest;		/* the most that one task has */
	unsigned int all_tasks;		/* at least so many in all */
};

/* Sleeps. A CPU has @capacity such slots. False if the counters are hidden, or make no sense. */
bool hwbp_bp_counts_read(enum bp_type_idx type, unsigned int capacity, unsigned int cpu,
			 struct hwbp_bp_counts *counts);

#endif
