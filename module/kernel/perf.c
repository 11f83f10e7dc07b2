// SPDX-License-Identifier: GPL-2.0
/* Ways into perf's private structures. */
#include <linux/uaccess.h>

#include "perf.h"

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
struct pmu *hwbp_breakpoint_pmu(void)
{
	struct pmu *pmu, *found = ERR_PTR(-ENODEV);
	struct perf_event *dummy = hwbp_dummy_event_create();

	if (IS_ERR(dummy))
		return ERR_CAST(dummy);

	rcu_read_lock();
	list_for_each_entry_rcu(pmu, &dummy->pmu->entry, entry)
		if (is_breakpoint_pmu(pmu))
			found = pmu;
	rcu_read_unlock();

	perf_event_release_kernel(dummy);
	return found;
}
