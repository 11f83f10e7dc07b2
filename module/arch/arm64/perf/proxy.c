// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel steps, with interrupts open, for an event that has perf's default handler. A handler
 * of ours on that event would not do: perf calls none for an event that only counts, or between
 * samples. So a proxy takes the event's register. It is a copy of the step slot's event, which has
 * a period of 1 and no exclusions, and perf knows nothing of it.
 *
 * There are proxies only while the step slot is installed, since only it gets past their hits. It
 * has a proxy too, whose handler we may change: the kernel steps if that is perf's default.
 */
#include "perf.h"

perf_overflow_handler_t hwbp_default_handler __read_mostly;

static bool is_proxy(const struct hwbp_installed *installed, const struct perf_event *event)
{
	return installed->proxies && event >= installed->proxies &&
	       event < installed->proxies + hwbp_proxies_per_cpu();
}

/* A proxy that is free has no context. */
struct perf_event *hwbp_behind_proxy(struct perf_event *event)
{
	return is_proxy(this_cpu_ptr(hwbp_installed), event) ? event->overflow_handler_context :
							       event;
}

/*
 * All that the kernel itself has made have the same owner. Of those, one with a handler of its own
 * gets past its hits in its own way, and may rely on being in the kernel's table for that.
 */
static bool needs_proxy(const struct perf_event *event, const struct perf_event *step)
{
	return event->owner != step->owner || event->overflow_handler == hwbp_default_handler;
}

void hwbp_step_proxy_reclaim(unsigned int slot)
{
	struct hwbp_installed *installed = this_cpu_ptr(hwbp_installed);
	struct perf_event *event = installed->events[HWBP_SLOT_CODE][slot];

	if (is_proxy(installed, event))
		event->overflow_handler = hwbp_handlers->step;
}

/* Take @old out of the kernel's table, and put @new in. It may get a lower register. */
static void proxy_swap(struct perf_event *old, struct perf_event *new)
{
	hwbp_installed_del(old, 0);
	hwbp_installed_add(new, PERF_EF_START);
	/* The kernel takes the enable bit from the task that we happen to interrupt. */
	hwbp_set_enabled(hwbp_type_of(new), __ffs(hwbp_slots_of(new)), true);
	isb();
}

static void proxy_install(struct hwbp_installed *installed, struct perf_event *event,
			  perf_overflow_handler_t handler)
{
	struct perf_event *proxy = installed->proxies;

	while (proxy->overflow_handler_context)
		proxy++;
	*proxy = *installed->step_event;
	proxy->hw.info = event->hw.info;
	proxy->hw.info.address = hwbp_arch_untag(event->hw.info.address);
	proxy->attr.bp_type = hwbp_trapped_access(event->hw.info.ctrl.type ?: HWBP_ACCESS_X);
	proxy->overflow_handler = handler;
	proxy->overflow_handler_context = event;
	proxy_swap(event, proxy);
}

void hwbp_proxies_install(void)
{
	struct hwbp_installed *installed = this_cpu_ptr(hwbp_installed);
	struct perf_event *step = installed->step_event;
	unsigned int type, slot;

	if (!installed->proxies || !step)
		return;
	if (hwbp_slots_of(step))
		proxy_install(installed, step, hwbp_handlers->step);
	/* A proxy gets its event's register or a lower one, so none that is yet to come changes. */
	for (type = 0; type < HWBP_SLOT_TYPES; type++)
		hwbp_for_each_slot(slot, installed->foreign[type])
			if (needs_proxy(installed->events[type][slot], step))
				proxy_install(installed, installed->events[type][slot],
					      hwbp_handlers->proxy[type]);
}

void hwbp_proxies_withdraw(const struct perf_event *event)
{
	struct hwbp_installed *installed = this_cpu_ptr(hwbp_installed);
	unsigned int i;

	for (i = 0; installed->proxies && i < hwbp_proxies_per_cpu(); i++) {
		struct perf_event *proxy = &installed->proxies[i];
		struct perf_event *behind = proxy->overflow_handler_context;

		if (!behind || (event && behind != event))
			continue;
		proxy_swap(proxy, behind);
		proxy->overflow_handler_context = NULL;
	}
}
