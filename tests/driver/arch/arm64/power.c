// SPDX-License-Identifier: GPL-2.0
/*
 * What a core's power-down does to the address masks. QEMU keeps its debug registers. A real core
 * loses them, and the kernel restores them from perf's copy, which has no mask.
 */
#include <linux/cpu_pm.h>
#include <linux/hw_breakpoint.h>

#include "driver.h"

#define WCR_MASK	GENMASK(28, 24)

#define DROP_MASK(n) do {								\
	if ((n) < get_num_wrps())							\
		write_sysreg(read_sysreg(dbgwcr##n##_el1) & ~WCR_MASK, dbgwcr##n##_el1);\
} while (0)

static int hwbp_test_unmask(const struct hwbp_test_batch *batch)
{
	DROP_MASK(0);
	DROP_MASK(1);
	DROP_MASK(2);
	DROP_MASK(3);
	isb();
	return 0;
}

#ifdef CONFIG_CPU_PM
static int hwbp_test_power_down(const struct hwbp_test_batch *batch)
{
	unsigned long flags;
	int ret;

	local_irq_save(flags);
	ret = cpu_pm_enter();
	if (!ret) {
		hwbp_test_unmask(batch);
		cpu_pm_exit();
	}
	local_irq_restore(flags);
	return ret;
}
#endif

static const struct hwbp_test_scenario scenarios[] = {
	{ "unmask", "clear the address masks of this CPU's first four watchpoints",
	  hwbp_test_unmask },
#ifdef CONFIG_CPU_PM
	{ "power-down", "the same, between the notifiers that idle and suspend call",
	  hwbp_test_power_down, .sleeps = true },
#endif
	{}
};

HWBP_TEST_PART(.scenarios = scenarios);
