/* SPDX-License-Identifier: GPL-2.0 */
/* Standing in for the functions of perf's breakpoint PMU. Loading and unloading only. */
#ifndef HWBP_KERNEL_PMU_HOOK_H
#define HWBP_KERNEL_PMU_HOOK_H

#include <linux/perf_event.h>

/* The PMU's own functions. Valid once anything is hooked. */
extern struct hwbp_pmu_ops {
	int (*event_init)(struct perf_event *event);
	int (*add)(struct perf_event *event, int flags);
	void (*del)(struct perf_event *event, int flags);
} hwbp_pmu_real;

/* perf calls @add and @del, with interrupts off, to put an event in a register and take it out. */
int hwbp_pmu_hook_slots(typeof(hwbp_pmu_real.add) add, typeof(hwbp_pmu_real.del) del);
void hwbp_pmu_unhook_slots(void);

/* @refused runs in the task that got ENOSPC, which may hold the hotplug lock and perf's mutexes. */
int hwbp_pmu_hook_start(void (*refused)(const struct perf_event *event));
void hwbp_pmu_hook_stop(void);

/* Wait until every task that had let go of the module has also left its text. */
void hwbp_await_stragglers(void);

/* A way into perf's private structures. It takes the hotplug lock, and may give an ERR_PTR. */

/* An event on some CPU that counts nothing and takes no slot. */
struct perf_event *hwbp_dummy_event_create(void);

#endif
