// SPDX-License-Identifier: GPL-2.0
/* Accesses that are made with the kernel's own primitives, whichever instructions those pick. */
#include <linux/io.h>
#include <linux/of.h>
#include <linux/of_address.h>

#include "driver.h"

/*
 * QEMU's fw_cfg device shows any read too many: its data register moves on to the next byte, and
 * its selector cannot be read at all.
 */
#define FW_CFG_DATA		0
#define FW_CFG_SELECTOR		8
#define FW_CFG_SIGNATURE	0

static void __iomem *fw_cfg;

static int hwbp_test_read_device(const struct hwbp_test_batch *batch)
{
	unsigned int left;
	const char *c;

	if (!fw_cfg)
		return -ENODEV;

	for (left = batch->count; left; left--) {
		writew(FW_CFG_SIGNATURE, fw_cfg + FW_CFG_SELECTOR);
		for (c = "QEMU"; *c; c++)
			if (readb(fw_cfg + FW_CFG_DATA) != *c)
				return -EILSEQ;
	}
	return 0;
}

static int hwbp_test_fail_cmpxchg(const struct hwbp_test_batch *batch)
{
	unsigned int left;

	for (left = batch->count; left; left--)
		if (cmpxchg(&hwbp_test_word, U32_MAX, 0) == U32_MAX)
			return -EILSEQ;
	return 0;
}

/* If the word holds the value, this waits for an event, which the timer's event stream sends. */
static int hwbp_test_cmpwait(const struct hwbp_test_batch *batch)
{
	unsigned int left;

	for (left = batch->count; left; left--)
		__cmpwait_relaxed(&hwbp_test_word, batch->value);
	return 0;
}

static int device_show(struct seq_file *m, void *unused)
{
	if (fw_cfg)
		seq_printf(m, "data: 0x%lx\nselector: 0x%lx\n",
			   (__force unsigned long)fw_cfg + FW_CFG_DATA,
			   (__force unsigned long)fw_cfg + FW_CFG_SELECTOR);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(device);

static int map_device(struct dentry *dir)
{
	struct device_node *node = of_find_compatible_node(NULL, NULL, "qemu,fw-cfg-mmio");

	if (node)
		fw_cfg = of_iomap(node, 0);
	of_node_put(node);
	debugfs_create_file("device", 0400, dir, NULL, &device_fops);
	return 0;
}

static void unmap_device(void)
{
	if (fw_cfg)
		iounmap(fw_cfg);
}

static const struct hwbp_test_scenario scenarios[] = {
	{ "device", "read the signature of QEMU's fw_cfg device", hwbp_test_read_device },
	{ "cmpxchg-fail", "fail a cmpxchg() on hwbp_test_word", hwbp_test_fail_cmpxchg },
	{ "cmpwait", "__cmpwait() for hwbp_test_word to differ from the value", hwbp_test_cmpwait },
	{}
};

HWBP_TEST_PART(.scenarios = scenarios, .init = map_device, .exit = unmap_device);
