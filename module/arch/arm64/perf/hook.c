// SPDX-License-Identifier: GPL-2.0
/* What runs in place of the breakpoint PMU's add() and del(). perf.h says why. */
#include <linux/cpu_pm.h>
#include "hit/gap.h"
#include "kernel/compat/uaccess.h"
#include "kernel/pmu_hook.h"
#include "perf.h"

bool hwbp_user_traps_are_seen;

static bool hook_watches_kernel(struct perf_event *event)
{
	return counter_arch_bp(event)->ctrl.privilege == AARCH64_BREAKPOINT_EL1;
}

/* With debug exceptions masked, no handler finds a register in use that the table lacks. */
static int hook_add(struct perf_event *event, int flags)
{
	int ret;

	if (!hook_watches_kernel(event))
		return hwbp_pmu_real.add(event, flags);
	guard(hwbp_exceptions)();
	ret = hwbp_installed_add(event, flags);
	if (!ret && event->overflow_handler == hwbp_handlers->step)
		__this_cpu_write(hwbp_installed->step_event, event);
	hwbp_proxies_install();
	return ret;
}

/* A user's watchpoint that has fired may have hidden a hit of ours: see trap/taps.c. */
static void hook_del_user(struct perf_event *event, int flags)
{
	struct hwbp_cpu_binding *binding;

	hwbp_pmu_real.del(event, flags);
	if (!hwbp_uaccess_has_mops() || READ_ONCE(hwbp_user_traps_are_seen) ||
	    hwbp_type_of(event) != HWBP_SLOT_DATA || !counter_arch_bp(event)->trigger)
		return;
	counter_arch_bp(event)->trigger = 0;
	guard(hwbp_exceptions)();
	hwbp_for_each_binding(binding)
		if (binding->live && binding->access != HWBP_ACCESS_X)
			hwbp_gap_found(binding->account);
}

static void hook_del(struct perf_event *event, int flags)
{
	const bool is_step = event->overflow_handler == hwbp_handlers->step;

	if (!hook_watches_kernel(event))
		return hook_del_user(event, flags);
	guard(hwbp_exceptions)();
	hwbp_proxies_withdraw(is_step ? NULL : event);
	if (is_step)
		__this_cpu_write(hwbp_installed->step_event, NULL);
	hwbp_installed_del(event, flags);
}

/* After idle or suspend the kernel has restored the registers, but not their masks. */
static int hook_wake(struct notifier_block *nb, unsigned long action, void *unused)
{
	const struct hwbp_installed *installed = this_cpu_ptr(hwbp_installed);
	unsigned int slot;

	if (action != CPU_PM_EXIT && action != CPU_PM_ENTER_FAILED)
		return NOTIFY_DONE;
	guard(hwbp_exceptions)();
	hwbp_for_each_slot(slot, installed->ours[HWBP_SLOT_DATA])
		hwbp_slot_restore_mask(installed->events[HWBP_SLOT_DATA][slot], slot);
	isb();
	return NOTIFY_OK;
}

/* First, since the others may touch a range. */
static struct notifier_block hook_pm_notifier = {
	.notifier_call = hook_wake,
	.priority = INT_MAX,
};

int hwbp_perf_hook(const struct hwbp_handlers *handlers)
{
	int ret = cpu_pm_register_notifier(&hook_pm_notifier);

	if (ret)
		return ret;
	hwbp_handlers = handlers;
	hwbp_step_slot_found = hwbp_step_proxy_reclaim;
	ret = hwbp_pmu_hook_slots(hook_add, hook_del);
	if (ret)
		cpu_pm_unregister_notifier(&hook_pm_notifier);
	return ret;
}

/* Our last mask has gone, and so nobody is hidden. */
void hwbp_perf_unhook(void)
{
	cpu_pm_unregister_notifier(&hook_pm_notifier);
	hwbp_pmu_unhook_slots();
}
