// SPDX-License-Identifier: GPL-2.0
/*
 * Standing in for the breakpoint PMU's add() and del(). perf installs all of a CPU's breakpoints
 * again whenever it enables one, under new numbers, and from a copy that has no room for a mask.
 * So we note each number, and put the mask back. Idle and suspend restore from the same copy.
 * This is also where the guard's proxies come and go.
 *
 * What was installed before we came is installed again when our first event is enabled, unless
 * it is in the group of another PMU's event.
 */
#include <linux/cpu_pm.h>

#include "kernel/perf.h"
#include "installed.h"
#include "neighbours.h"
#include "proxy.h"
#include "trap.h"

struct hwbp_installed __percpu *hwbp_installed __ro_after_init;

static struct pmu *breakpoint_pmu __ro_after_init;
static int (*real_add)(struct perf_event *event, int flags) __ro_after_init;
static void (*real_del)(struct perf_event *event, int flags) __ro_after_init;

void hwbp_watchpoint_changed(struct perf_event *event)
{
	struct hwbp_installed *installed = this_cpu_ptr(hwbp_installed);

	installed->masked &= ~hwbp_slots_of(event);
	if (hwbp_ctrl_order(counter_arch_bp(event)->ctrl))
		installed->masked |= hwbp_slots_of(event);
	hwbp_neighbours_review(installed);
}

#define WRITE_AND_RETURN_IF(n, reg) do {						\
	if (slots & BIT(n)) {								\
		write_sysreg(value, dbg##reg##n##_el1);					\
		isb();									\
		return true;								\
	}										\
} while (0)

bool hwbp_arch_shift(struct perf_event *event, unsigned long addr)
{
	const bool is_code = hwbp_type_of(event) == HWBP_SLOT_CODE;
	const unsigned long slots = hwbp_slots_of(event);
	unsigned long value = addr;

	if (!addr) {
		value = hwbp_parking_of(event);
	} else if (is_code) {
		event->attr.bp_addr = addr;
	} else {
		if ((addr ^ event->attr.bp_addr) % HWBP_WATCH_GRANULE)
			return false;
		event->attr.bp_addr = addr;
		value = round_down(addr, HWBP_WATCH_GRANULE);
	}

	counter_arch_bp(event)->address = value;
	if (is_code) {
		HWBP_EACH_SLOT(WRITE_AND_RETURN_IF, bvr);
	} else {
		raw_cpu_inc(hwbp_installed->changes);
		HWBP_EACH_SLOT(WRITE_AND_RETURN_IF, wvr);
	}
	/* perf has yet to install it. */
	return true;
}

/* Returns true if it had to be written. */
static bool installed_restore_mask(struct perf_event *event, unsigned int slot)
{
	u32 ctrl = hwbp_read_wcr(slot), wrong = (ctrl ^ hwbp_ctrl_of(event)) & HWBP_CTRL_MASK;

	if (wrong)
		hwbp_write_wcr(slot, ctrl ^ wrong);
	return wrong;
}

bool hwbp_slot_mend(struct perf_event *event, unsigned int slot)
{
	enum hwbp_slot_type type = hwbp_type_of(event);
	bool was_off = hwbp_set_enabled(type, slot, true);

	if (type == HWBP_SLOT_CODE || hwbp_slots_of(event) != BIT(slot))
		return was_off;
	return installed_restore_mask(event, slot) || was_off;
}

static void installed_note(struct perf_event *event, enum hwbp_slot_type type, unsigned int slot)
{
	struct hwbp_installed *installed = this_cpu_ptr(hwbp_installed);

	installed->changes++;
	installed->events[type][slot] = event;
	event->pmu_private = (void *)BIT(slot);
	if (event->overflow_handler == hwbp_watchpoint_handler ||
	    event->overflow_handler == hwbp_breakpoint_handler)
		installed->ours[type] |= BIT(slot);
	else if (event->overflow_handler == hwbp_watchpoint_proxy_handler ||
		 event->overflow_handler == hwbp_breakpoint_proxy_handler)
		installed->guarded[type] |= BIT(slot);
	else if (event->overflow_handler != hwbp_step_handler)
		installed->foreign[type] |= BIT(slot);

	if (type == HWBP_SLOT_DATA) {
		installed_restore_mask(event, slot);
		hwbp_watchpoint_changed(event);
	}
}

static void installed_forget(struct perf_event *event, enum hwbp_slot_type type)
{
	struct hwbp_installed *installed = this_cpu_ptr(hwbp_installed);
	unsigned long slots = hwbp_slots_of(event);

	event->pmu_private = NULL;
	/* The number may be from an earlier load of hwbp. */
	if (!slots || installed->events[type][__ffs(slots)] != event)
		return;

	installed->events[type][__ffs(slots)] = NULL;
	installed->ours[type] &= ~slots;
	installed->foreign[type] &= ~slots;
	installed->guarded[type] &= ~slots;
	if (type == HWBP_SLOT_DATA) {
		hwbp_neighbour_reveal(event);
		installed->masked &= ~slots;
		hwbp_neighbours_review(installed);
	}
}

static bool installed_watches_kernel(struct perf_event *event)
{
	return counter_arch_bp(event)->ctrl.privilege == AARCH64_BREAKPOINT_EL1;
}

static int installed_put(struct perf_event *event, int flags)
{
	const enum hwbp_slot_type type = hwbp_type_of(event);
	unsigned long slots = hwbp_slots_within(type, 0, ULONG_MAX);
	int ret = real_add(event, flags);

	isb();
	slots = hwbp_slots_within(type, 0, ULONG_MAX) & ~slots;
	if (slots)
		installed_note(event, type, __ffs(slots));
	isb();
	return ret;
}

static void installed_take(struct perf_event *event, int flags)
{
	installed_forget(event, hwbp_type_of(event));
	real_del(event, flags);
	isb();
}

void hwbp_installed_swap(struct perf_event *old, struct perf_event *new)
{
	installed_take(old, 0);
	installed_put(new, PERF_EF_START);
	/* The kernel takes the enable bit from the task that we happen to interrupt. */
	hwbp_set_enabled(hwbp_type_of(new), __ffs(hwbp_slots_of(new)), true);
	isb();
}

/* Quiet, so that no handler finds a register in use that the table lacks. */
static int installed_add(struct perf_event *event, int flags)
{
	struct hwbp_quiet quiet;
	int ret;

	if (!installed_watches_kernel(event))
		return real_add(event, flags);

	hwbp_arch_quiet_begin(&quiet);
	ret = installed_put(event, flags);
	if (!ret && event->overflow_handler == hwbp_step_handler)
		__this_cpu_write(hwbp_installed->step_event, event);
	hwbp_proxies_install();
	hwbp_arch_quiet_end(&quiet);
	return ret;
}

static void installed_del(struct perf_event *event, int flags)
{
	const bool is_step = event->overflow_handler == hwbp_step_handler;
	struct hwbp_quiet quiet;

	if (!installed_watches_kernel(event))
		return real_del(event, flags);

	hwbp_arch_quiet_begin(&quiet);
	hwbp_proxies_withdraw(is_step ? NULL : event);
	if (is_step)
		__this_cpu_write(hwbp_installed->step_event, NULL);
	installed_take(event, flags);
	hwbp_arch_quiet_end(&quiet);
}

/* The kernel has restored the registers by now, and interrupts are still off. */
static int installed_wake(struct notifier_block *nb, unsigned long action, void *unused)
{
	const struct hwbp_installed *installed = this_cpu_ptr(hwbp_installed);
	struct hwbp_quiet quiet;
	unsigned int slot;

	if (action != CPU_PM_EXIT && action != CPU_PM_ENTER_FAILED)
		return NOTIFY_DONE;

	hwbp_arch_quiet_begin(&quiet);
	hwbp_for_each_slot(slot, installed->masked)
		installed_restore_mask(installed->events[HWBP_SLOT_DATA][slot], slot);
	isb();
	hwbp_arch_quiet_end(&quiet);
	return NOTIFY_OK;
}

/* First, since the others may touch a range. */
static struct notifier_block installed_pm_notifier = {
	.notifier_call = installed_wake,
	.priority = INT_MAX,
};

int hwbp_installed_init(void)
{
	struct pmu *pmu = hwbp_breakpoint_pmu();
	int ret;

	hwbp_installed = &hwbp_traps->installed;
	ret = PTR_ERR_OR_ZERO(pmu) ?: cpu_pm_register_notifier(&installed_pm_notifier);
	if (ret)
		return ret;

	breakpoint_pmu = pmu;
	real_add = pmu->add;
	real_del = pmu->del;
	/* perf calls with interrupts off, and with no barrier. Whatever we note, we must forget. */
	kick_all_cpus_sync();
	WRITE_ONCE(pmu->del, installed_del);
	kick_all_cpus_sync();
	WRITE_ONCE(pmu->add, installed_add);
	return 0;
}

/* With our last mask, the last neighbour has been revealed. */
void hwbp_installed_exit(void)
{
	WRITE_ONCE(breakpoint_pmu->add, real_add);
	kick_all_cpus_sync();
	WRITE_ONCE(breakpoint_pmu->del, real_del);
	cpu_pm_unregister_notifier(&installed_pm_notifier);
	/* For the last callers of either. */
	synchronize_rcu();
}
