// SPDX-License-Identifier: GPL-2.0
#include <linux/kernel_stat.h>
#include <linux/sizes.h>

#include "percpu.h"
#include "symbol.h"

struct hwbp_span hwbp_kernel_percpu __ro_after_init;

bool hwbp_covers_percpu(const struct hwbp_span *span, unsigned long pointer, unsigned long size)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		if (hwbp_span_covers(span, hwbp_copy_on_cpu(pointer, cpu), size))
			return true;
	}
	return false;
}

bool hwbp_covers_kernel_percpu(const struct hwbp_span *span)
{
	return hwbp_covers_percpu(span, hwbp_kernel_percpu.addr, hwbp_kernel_percpu.size);
}

/* Only KALLSYMS_ALL would name the section's ends, so feel for them from a variable inside. */
int hwbp_percpu_init(void)
{
	bool (*is_inside)(unsigned long addr) = hwbp_needed_function("is_kernel_percpu_address");
	const unsigned long known = (__force unsigned long)&kernel_cpustat;
	const unsigned long copy = hwbp_copy_on_cpu(known, cpumask_first(cpu_possible_mask));
	unsigned long below = 0, above = 0, step;

	if (!is_inside)
		return -ENOENT;

	/* More than a step lies between two CPUs' copies: the room for modules' variables. */
	for (step = SZ_4K; step; step /= 2) {
		while (is_inside(copy - below - step))
			below += step;
		while (is_inside(copy + above + step))
			above += step;
	}
	hwbp_kernel_percpu.addr = known - below;
	hwbp_kernel_percpu.size = is_inside(copy) ? below + above + 1 : 0;
	return 0;
}
