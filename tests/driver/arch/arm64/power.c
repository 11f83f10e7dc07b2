// SPDX-License-Identifier: GPL-2.0
/*
 * What a core's power-down does to its debug registers. QEMU keeps them. A real core loses them,
 * and the kernel restores them from perf's copy, which has no address mask.
 */
#include <linux/cpu_pm.h>
#include <linux/hw_breakpoint.h>
#include <linux/kallsyms.h>

#include "driver.h"

#define WCR_MASK	GENMASK(28, 24)

#define FOR_SIX_SLOTS(each) do {				\
	each(0); each(1); each(2); each(3); each(4); each(5);	\
} while (0)

#define DROP_MASK(n) do {								\
	if ((n) < get_num_wrps())							\
		write_sysreg(read_sysreg(dbgwcr##n##_el1) & ~WCR_MASK, dbgwcr##n##_el1);\
} while (0)

static int hwbp_test_unmask(const struct hwbp_test_batch *batch)
{
	FOR_SIX_SLOTS(DROP_MASK);
	isb();
	return 0;
}

#ifdef CONFIG_CPU_PM
#define CLEAR_SLOT(n) do {				\
	if ((n) < get_num_wrps()) {			\
		write_sysreg(0, dbgwcr##n##_el1);	\
		write_sysreg(0, dbgwvr##n##_el1);	\
	}						\
	if ((n) < get_num_brps()) {			\
		write_sysreg(0, dbgbcr##n##_el1);	\
		write_sysreg(0, dbgbvr##n##_el1);	\
	}						\
} while (0)

/* The kernel restores the registers in a function that it does not export. */
static int hwbp_test_power_down(const struct hwbp_test_batch *batch)
{
	int (*restore)(unsigned int cpu) = (void *)batch->value;
	char name[KSYM_SYMBOL_LEN];
	unsigned long flags;
	int ret;

	sprint_symbol(name, batch->value);
	if (!strstarts(name, "hw_breakpoint_reset+0x0/"))
		return -EINVAL;

	local_irq_save(flags);
	ret = cpu_pm_enter();
	if (!ret) {
		FOR_SIX_SLOTS(CLEAR_SLOT);
		isb();
		restore(smp_processor_id());
		cpu_pm_exit();
	}
	local_irq_restore(flags);
	return ret;
}
#endif

static const struct hwbp_test_scenario scenarios[] = {
	{ "unmask", "clear the address masks of this CPU's watchpoints", hwbp_test_unmask },
#ifdef CONFIG_CPU_PM
	{ "power-down", "clear its debug registers as idle does; VALUE is &hw_breakpoint_reset",
	  hwbp_test_power_down, .sleeps = true },
#endif
	{}
};

HWBP_TEST_PART(.scenarios = scenarios);
