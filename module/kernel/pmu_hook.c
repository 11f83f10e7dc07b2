// SPDX-License-Identifier: GPL-2.0
/*
 * The one place that writes to perf's breakpoint PMU. perf creates every breakpoint through its
 * event_init(), and installs it through add() and del(), so we stand in for those pointers. It
 * calls through them with no barrier, so every CPU gets an IPI before each is written.
 *
 * A return probe would be less forward, but on arm64 the page that a kprobe leaves behind lies far
 * from the modules, and then `perf record --kcore` fails until the next boot.
 */
#include <linux/delay.h>
#include <linux/uaccess.h>
#include "pmu_hook.h"

/* A way into perf's private structures. */
struct perf_event *hwbp_dummy_event_create(void)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_DUMMY,
		.size = sizeof(attr),
		.disabled = 1,
	};
	struct perf_event *event = ERR_PTR(-ENODEV);
	unsigned int cpu;

	/* Making the event takes the hotplug lock, so the CPU can go away first. */
	for_each_online_cpu(cpu) {
		event = perf_event_create_kernel_counter(&attr, cpu, NULL, NULL, NULL);
		if (event != ERR_PTR(-ENODEV))
			break;
	}
	return event;
}

/* Set before a stand-in is in place. */
struct hwbp_pmu_ops hwbp_pmu_real __ro_after_init;
static struct pmu *breakpoint_pmu __ro_after_init;
static void (*on_refusal)(const struct perf_event *event);
static atomic_t calls_begun, calls_ended;

/* One node of the list is its head, which is in no PMU: so nothing here may fault. */
static bool is_breakpoint_pmu(const struct pmu *pmu)
{
	static const char wanted[] = "breakpoint";
	char name[sizeof(wanted)];
	const char *text;
	int type;

	return !copy_from_kernel_nofault(&type, &pmu->type, sizeof(type)) &&
	       type == PERF_TYPE_BREAKPOINT &&
	       !copy_from_kernel_nofault(&text, &pmu->name, sizeof(text)) &&
	       !copy_from_kernel_nofault(name, text, sizeof(name)) &&
	       !memcmp(name, wanted, sizeof(name));
}

/* From a dummy event's PMU, since there may be no slot for a breakpoint. */
static int pmu_find(void)
{
	struct perf_event *dummy;
	struct pmu *pmu;

	if (breakpoint_pmu)
		return 0;
	dummy = hwbp_dummy_event_create();
	if (IS_ERR(dummy))
		return PTR_ERR(dummy);
	rcu_read_lock();
	list_for_each_entry_rcu(pmu, &dummy->pmu->entry, entry) {
		if (!is_breakpoint_pmu(pmu))
			continue;
		breakpoint_pmu = pmu;
		hwbp_pmu_real = (struct hwbp_pmu_ops) { pmu->event_init, pmu->add, pmu->del };
	}
	rcu_read_unlock();
	perf_event_release_kernel(dummy);
	return breakpoint_pmu ? 0 : -ENODEV;
}

int hwbp_pmu_hook_slots(typeof(hwbp_pmu_real.add) add, typeof(hwbp_pmu_real.del) del)
{
	int ret = pmu_find();

	if (ret)
		return ret;
	/* @del comes first and goes last, so that it sees every event that @add has seen. */
	kick_all_cpus_sync();
	WRITE_ONCE(breakpoint_pmu->del, del);
	kick_all_cpus_sync();
	WRITE_ONCE(breakpoint_pmu->add, add);
	return 0;
}

void hwbp_pmu_unhook_slots(void)
{
	WRITE_ONCE(breakpoint_pmu->add, hwbp_pmu_real.add);
	kick_all_cpus_sync();
	WRITE_ONCE(breakpoint_pmu->del, hwbp_pmu_real.del);
	/* For the last callers of either. */
	synchronize_rcu();
}

static int hooked_event_init(struct perf_event *event)
{
	int ret;

	atomic_inc(&calls_begun);
	ret = hwbp_pmu_real.event_init(event);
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
	int ret;

	/* Nothing could tell when a preempted task has left the stand-in. */
	if (IS_ENABLED(CONFIG_PREEMPTION) && !IS_ENABLED(CONFIG_TASKS_RCU))
		return -EOPNOTSUPP;
	ret = pmu_find();
	if (ret)
		return ret;
	on_refusal = refused;
	kick_all_cpus_sync();
	WRITE_ONCE(breakpoint_pmu->event_init, hooked_event_init);
	return 0;
}

void hwbp_pmu_hook_stop(void)
{
	WRITE_ONCE(breakpoint_pmu->event_init, hwbp_pmu_real.event_init);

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
