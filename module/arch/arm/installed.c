// SPDX-License-Identifier: GPL-2.0
/* perf renumbers the slots whenever it reschedules, so they are found by what they hold. */
#include "installed.h"

unsigned long hwbp_slots_of(struct perf_event *event)
{
	if (!hwbp_event_is_installed(event))
		return 0;
	return hwbp_slots_like(event, counter_arch_bp(event)->address);
}

static void reinstall(struct perf_event *event)
{
	event->pmu->del(event, 0);
	event->pmu->add(event, PERF_EF_START);
}

void hwbp_slots_write(struct perf_event *event, unsigned long slots)
{
	const struct arch_hw_breakpoint *info = counter_arch_bp(event);

	/* Only the kernel knows which of several twins is this event's. */
	if (!is_power_of_2(slots))
		return reinstall(event);
	hwbp_write_value(hwbp_type_of(event), __ffs(slots), info->address);
	hwbp_write_ctrl(hwbp_type_of(event), __ffs(slots),
			encode_ctrl_reg(info->ctrl) | HWBP_CTRL_ENABLE);
}

/* If a slot is parked already, one at its former place is a twin's. */
void hwbp_park_again(const struct hwbp_cpu_binding *binding)
{
	unsigned int i;

	for (i = 0; i < binding->nr_events; i++) {
		struct perf_event *event = binding->events[i];
		unsigned long former = round_down(event->attr.bp_addr, hwbp_granule_of(event));

		if (hwbp_event_is_installed(event) && !hwbp_slots_of(event) &&
		    hwbp_slots_like(event, former))
			reinstall(event);
	}
}
