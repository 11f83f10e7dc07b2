// SPDX-License-Identifier: GPL-2.0
#include <linux/smp.h>

#include "masks.h"

bool hwbp_masks_allowed __read_mostly = true;
static DEFINE_PER_CPU(bool, masks_work);
static bool masks_ignored;

const char *hwbp_masks_trouble(void)
{
	if (!HWBP_HAS_MASKS)
		return "ranges are for arm64 only";
	if (!hwbp_masks_allowed)
		return "hwbp was loaded with masks=0";
	return READ_ONCE(masks_ignored) ? "a CPU ignores its watchpoints' address mask" : NULL;
}

static void masks_try(void *event)
{
	if (hwbp_arch_mask_works(event))
		this_cpu_write(masks_work, true);
	else
		WRITE_ONCE(masks_ignored, true);
}

bool hwbp_masks_work_on(unsigned int cpu, struct perf_event *event)
{
	if (HWBP_HAS_MASKS && !per_cpu(masks_work, cpu) && hwbp_masks_are_usable())
		smp_call_function_single(cpu, masks_try, event, true);
	return per_cpu(masks_work, cpu);
}
