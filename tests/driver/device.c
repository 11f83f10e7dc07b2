// SPDX-License-Identifier: GPL-2.0
/* Writes to a device, at the physical address that the user has put in `phys`. */
#include <linux/io.h>

#include "driver.h"

#define HUGE_SIZE	(IS_ENABLED(CONFIG_64BIT) ? 0x80000000UL : 0)

static u64 device;
static u8 __iomem *huge_mapping, *huge;

static __visible_frame int hwbp_test_ioremap(const struct hwbp_test_batch *batch)
{
	void __iomem *reg = device ? ioremap(device, sizeof(u32)) : NULL;
	u64 value;

	if (!reg)
		return -ENXIO;
	for_each_value(value, batch)
		writel(value, reg);
	iounmap(reg);
	return 0;
}

static __visible_frame int hwbp_test_huge_store(const struct hwbp_test_batch *batch)
{
	u64 value;

	if (!huge)
		return -ENXIO;
	for_each_value(value, batch) {
		writeb(value, huge - 1);
		writeb(value, huge);
		writeb(value, huge + HUGE_SIZE - 1);
		writeb(value, huge + HUGE_SIZE);
	}
	return 0;
}

/* Reading it maps so much that an aligned HUGE_SIZE lies within. */
static int huge_show(struct seq_file *m, void *unused)
{
	if (!huge_mapping && device && HUGE_SIZE > 0)
		huge_mapping = ioremap(device, 3 * HUGE_SIZE);
	if (!huge_mapping)
		return -ENXIO;
	huge = huge_mapping + HUGE_SIZE - ((__force unsigned long)huge_mapping & (HUGE_SIZE - 1));
	seq_printf(m, "0x%lx\n", (__force unsigned long)huge);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(huge);

static int device_init(struct dentry *dir)
{
	debugfs_create_x64("phys", 0600, dir, &device);
	debugfs_create_file("huge", 0400, dir, NULL, &huge_fops);
	return 0;
}

static void device_exit(void)
{
	if (huge_mapping)
		iounmap(huge_mapping);
}

static const struct hwbp_test_scenario scenarios[] = {
	{ "ioremap", "map the register at `phys`, write to it, and unmap it", hwbp_test_ioremap,
	  .sleeps = true },
	{ "huge-store", "store at both ends of the 2 GiB in `huge`, and just outside",
	  hwbp_test_huge_store },
	{}
};

HWBP_TEST_PART(.scenarios = scenarios, .init = device_init, .exit = device_exit);
