// SPDX-License-Identifier: GPL-2.0
/* Turning the guard on and off. A CPU is guarded while it has proxies that are shown to work. */
#include "kernel/alloc.h"
#include "kernel/locks.h"
#include "kernel/pmu_hook.h"
#include "perf.h"

#define NOT_GUARDED	"the self-test failed, or perf has a breakpoint from before hwbp was " \
			"loaded: stop it, then write 1 here"

/* Every CPU's, or NULL while the guard is off. Under the commands lock and the hotplug lock. */
static struct perf_event *proxies;

static void guard_leave_cpu(void *unused)
{
	guard(hwbp_exceptions)();
	hwbp_proxies_withdraw(NULL);
	__this_cpu_write(hwbp_installed->proxies, NULL);
}

/* perf installs most events again when it enables our first, but not another PMU's group. */
static bool guard_knows_all(const struct hwbp_installed *installed)
{
	unsigned int type, slot;

	for (type = 0; type < HWBP_SLOT_TYPES; type++)
		hwbp_for_each_slot(slot, hwbp_slots_within(type, BIT(55), ULONG_MAX))
			if (!installed->events[type][slot])
				return false;
	return true;
}

/* The step slot must fire through its proxy, and the kernel must step when that asks it to. */
static bool guard_works(const struct perf_event *step)
{
	return step && !hwbp_slots_of(step) && hwbp_step_try(HWBP_STEP_SINGLE) &&
	       hwbp_step_try(HWBP_STEP_KERNEL);
}

static void guard_enter_cpu(void *unused)
{
	struct hwbp_installed *installed = this_cpu_ptr(hwbp_installed);

	if (installed->proxies || !hwbp_step_slot_is(HWBP_STEP_SLOT_READY))
		return;
	scoped_guard(hwbp_exceptions) {
		installed->proxies = proxies + smp_processor_id() * hwbp_proxies_per_cpu();
		hwbp_proxies_install();
	}
	if (!guard_knows_all(installed) || !guard_works(installed->step_event))
		guard_leave_cpu(NULL);
}

void hwbp_guard_cpu_up(unsigned int cpu)
{
	if (proxies)
		smp_call_function_single(cpu, guard_enter_cpu, NULL, true);
}

void hwbp_guard_cpu_down(unsigned int cpu)
{
	smp_call_function_single(cpu, guard_leave_cpu, NULL, true);
}

const char *hwbp_arch_guard_trouble(void)
{
	const char *trouble = hwbp_step_slot_trouble();
	unsigned int cpu;

	guard(hwbp_hotplug)();
	for_each_cpu(cpu, &hwbp_cpus)
		if (!trouble && !per_cpu(hwbp_installed->proxies, cpu))
			trouble = NOT_GUARDED;
	return trouble;
}

/* The kernel exports no name for it. */
static bool guard_find_default_handler(void)
{
	struct perf_event *dummy = hwbp_dummy_event_create();

	if (IS_ERR(dummy))
		return false;
	hwbp_default_handler = dummy->overflow_handler;
	perf_event_release_kernel(dummy);
	return true;
}

const char *hwbp_arch_guard_start(void)
{
	struct perf_event *all = proxies;
	const char *trouble;
	unsigned int cpu;

	lockdep_assert_held(&hwbp_commands_mutex);
	if (!all && guard_find_default_handler())
		all = kvcalloc(nr_cpu_ids * hwbp_proxies_per_cpu(), sizeof(*all), HWBP_GFP);
	if (!all)
		return "there was not enough memory: write 1 here to try again";
	hwbp_step_slots_get();
	cpus_read_lock();
	proxies = all;
	for_each_cpu(cpu, &hwbp_cpus)
		hwbp_guard_cpu_up(cpu);
	cpus_read_unlock();
	trouble = hwbp_arch_guard_trouble();
	if (trouble)
		hwbp_arch_guard_stop();
	return trouble;
}

void hwbp_arch_guard_stop(void)
{
	unsigned int cpu;

	lockdep_assert_held(&hwbp_commands_mutex);
	guard(hwbp_hotplug)();
	for_each_cpu(cpu, &hwbp_cpus)
		hwbp_guard_cpu_down(cpu);
	kvfree(proxies);
	proxies = NULL;
}

void hwbp_arch_guard_count(struct hwbp_guard_counts *sum)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		sum->hits += READ_ONCE(per_cpu(hwbp_guard_counts.hits, cpu));
		sum->unguarded += READ_ONCE(per_cpu(hwbp_guard_counts.unguarded, cpu));
	}
}
