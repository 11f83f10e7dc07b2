// SPDX-License-Identifier: GPL-2.0
/*
 * To enable a pinned breakpoint, perf reinstalls all on that CPU. It leaves the watchpoints
 * disabled if the task that it runs in is stepping over one of its own, as this one pretends to.
 */
#include <linux/hw_breakpoint.h>

#include "driver.h"

static u64 untouched;

static int hwbp_test_silence(const struct hwbp_test_batch *batch)
{
	struct perf_event_attr attr;
	struct perf_event *event;

	hw_breakpoint_init(&attr);
	attr.bp_addr = (unsigned long)&untouched;
	attr.bp_len = sizeof(untouched);
	attr.bp_type = HW_BREAKPOINT_W;

	current->thread.debug.wps_disabled = 1;
	event = perf_event_create_kernel_counter(&attr, raw_smp_processor_id(), NULL, NULL, NULL);
	current->thread.debug.wps_disabled = 0;
	if (IS_ERR(event))
		return PTR_ERR(event);
	unregister_hw_breakpoint(event);
	return 0;
}

static const struct hwbp_test_scenario scenarios[] = {
	{ "silence", "make perf leave this CPU's watchpoints disabled; give --cpus",
	  hwbp_test_silence, .sleeps = true },
	{}
};

HWBP_TEST_PART(.scenarios = scenarios);
