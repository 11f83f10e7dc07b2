// SPDX-License-Identifier: GPL-2.0
/* A way into perf's private structures. */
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
