/* SPDX-License-Identifier: GPL-2.0 */
/* A watch's binding on one CPU. All of it needs the watches lock, and no hotplug but its own. */
#ifndef HWBP_WATCH_ON_CPU_H
#define HWBP_WATCH_ON_CPU_H

#include "watch.h"

struct hwbp_reading {
	struct hwbp_counts counts;	/* with the gap that is still open */
	u64 late_ns, beside;
	u32 rate;			/* 0 if it has never been there */
	enum hwbp_off off;
};

/*
 * Does nothing if it is on @cpu already. On failure it has no slot there, and a gap until
 * the next start or stop. -EPERM means HWBP_HEALTH_DEAD.
 */
int hwbp_start_on_cpu(struct hwbp_binding *shared, unsigned int cpu);
void hwbp_stop_on_cpu(struct hwbp_binding *shared, unsigned int cpu);

void hwbp_reset_on_cpu(struct hwbp_binding *shared, unsigned int cpu, bool only_limit);
void hwbp_read_on_cpu(struct hwbp_binding *shared, unsigned int cpu, struct hwbp_reading *reading);

#endif
