// SPDX-License-Identifier: GPL-2.0
/*
 * perf creates every breakpoint through its PMU's event_init(), so we stand in for that pointer.
 *
 * A return probe would be less forward, but on arm64 the page that a kprobe leaves behind lies far
 * from the modules, and then `perf record --kcore` fails until the next boot.
 */
#include <linux/delay.h>

#include "kernel/perf.h"
#include "pmu_hook.h"

/* Set before the stand-in is in place. */
static struct pmu *breakpoint_pmu;
static int (*real_event_init)(struct perf_event *event);
static void (*on_refusal)(const struct perf_event *event);

static atomic_t calls_begun, calls_ended;

static int hooked_event_init(struct perf_event *event)
{
	int ret;

	atomic_inc(&calls_begun);
	ret = real_event_init(event);
	if (ret == -ENOSPC)
		on_refusal(event);
	atomic_inc_return_release(&calls_ended);
	return ret;
}

void hwbp_await_stragglers(void)
{
	if (IS_ENABLED(CONFIG_PREEMPTION))
		synchronize_rcu_tasks();
	else
		synchronize_rcu();
}

int hwbp_pmu_hook_start(void (*refused)(const struct perf_event *event))
{
	struct pmu *pmu;

	/* Nothing could tell when a preempted task has left the stand-in. */
	if (IS_ENABLED(CONFIG_PREEMPTION) && !IS_ENABLED(CONFIG_TASKS_RCU))
		return -EOPNOTSUPP;

	pmu = hwbp_breakpoint_pmu();
	if (IS_ERR(pmu))
		return PTR_ERR(pmu);

	breakpoint_pmu = pmu;
	real_event_init = pmu->event_init;
	on_refusal = refused;
	/* perf calls through the pointer with no barrier, so have every CPU see the rest first. */
	kick_all_cpus_sync();
	WRITE_ONCE(pmu->event_init, hooked_event_init);
	return 0;
}

void hwbp_pmu_hook_stop(void)
{
	WRITE_ONCE(breakpoint_pmu->event_init, real_event_init);

	/*
	 * After the wait, whoever read the old pointer has begun, and whoever had ended before it
	 * has left our text. Between the two a call can sleep, which the wait does not cover.
	 */
	for (;;) {
		int ended = atomic_read_acquire(&calls_ended);

		hwbp_await_stragglers();
		if (atomic_read(&calls_begun) == ended)
			return;
		msleep(20);
	}
}
