// SPDX-License-Identifier: GPL-2.0
/* An array of pointers to objects that lie close together, or far apart. */
#include <linux/mm.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "driver.h"
#include "nic.h"

#define BLOCK_ORDER	get_order(SZ_4M)	/* the most that one slot covers of such an array */
#define BLOCKS_MAX	8
#define NOT_WATCHED	U32_MAX

struct hwbp_test_nic *hwbp_test_ports[HWBP_TEST_PORTS] __aligned(SZ_2K);
EXPORT_SYMBOL_GPL(hwbp_test_ports);

/* Scenarios that change these run one at a time. Each port has two objects, and uses one. */
static struct hwbp_test_nic *objects[2][HWBP_TEST_PORTS];
static struct hwbp_test_nic *blocks[BLOCKS_MAX];

static void ports_free(void)
{
	unsigned int i;

	for (i = 0; i < HWBP_TEST_PORTS; i++)
		if (hwbp_test_ports[i])
			WRITE_ONCE(hwbp_test_ports[i], NULL);
	for (i = 0; i < HWBP_TEST_PORTS && !blocks[0]; i++) {
		kfree(objects[0][i]);
		kfree(objects[1][i]);
	}
	for (i = 0; i < BLOCKS_MAX; i++)
		free_pages((unsigned long)blocks[i], BLOCK_ORDER);
	memset(objects, 0, sizeof(objects));
	memset(blocks, 0, sizeof(blocks));
}

/* The spare ones are in the middle of their block, beyond what covers the others. */
static struct hwbp_test_nic *new_object(unsigned int nr_blocks, unsigned int port, bool is_spare)
{
	struct hwbp_test_nic **block;

	if (!nr_blocks)
		return kmalloc(sizeof(**block), GFP_KERNEL);
	block = &blocks[port % nr_blocks];
	if (!*block)
		*block = (void *)__get_free_pages(GFP_KERNEL, BLOCK_ORDER);
	return *block ? *block + is_spare * (SZ_2M / sizeof(**block) + 1) + port / nr_blocks : NULL;
}

static int ports_make(const struct hwbp_test_batch *batch)
{
	unsigned int set, i;

	if (batch->value > BLOCKS_MAX)
		return -EINVAL;
	ports_free();
	for (set = 0; set < ARRAY_SIZE(objects); set++) {
		for (i = 0; i < HWBP_TEST_PORTS; i++) {
			objects[set][i] = new_object(batch->value, i, set);
			if (!objects[set][i])
				return -ENOMEM;
			hwbp_test_nic_init(objects[set][i], i);
		}
	}
	for (i = 0; i < HWBP_TEST_PORTS; i++)
		WRITE_ONCE(hwbp_test_ports[i], objects[0][i]);
	return 0;
}

static __visible_frame void hwbp_test_set_nic_speed(struct hwbp_test_nic *nic, u32 speed)
{
	WRITE_ONCE(nic->mtu, NOT_WATCHED);
	WRITE_ONCE(nic->speed, speed);
	WRITE_ONCE(nic->duplex, NOT_WATCHED);
}

static int ports_store(const struct hwbp_test_batch *batch)
{
	u64 value;

	for_each_value(value, batch) {
		const unsigned int port = (value - 1) % HWBP_TEST_PORTS;
		struct hwbp_test_nic *nic = READ_ONCE(hwbp_test_ports[port]);

		if (nic)
			hwbp_test_set_nic_speed(nic, value);
	}
	return 0;
}

static int replace(const struct hwbp_test_batch *batch, bool with_null)
{
	const unsigned int port = batch->offset;
	u64 value;

	if (!objects[1][port])
		return -ENOENT;
	for_each_value(value, batch) {
		swap(objects[0][port], objects[1][port]);
		WRITE_ONCE(hwbp_test_ports[port], with_null ? NULL : objects[0][port]);
		hwbp_test_set_nic_speed(objects[0][port], with_null ? NOT_WATCHED : value);
		hwbp_test_set_nic_speed(objects[1][port], NOT_WATCHED);
	}
	return 0;
}

static int port_replace(const struct hwbp_test_batch *batch)
{
	return replace(batch, false);
}

static int port_drop(const struct hwbp_test_batch *batch)
{
	return replace(batch, true);
}

static int ports_show(struct seq_file *m, void *unused)
{
	unsigned int i;

	for (i = 0; i < HWBP_TEST_PORTS; i++)
		seq_printf(m, "%u: 0x%lx\n", i, (unsigned long)READ_ONCE(hwbp_test_ports[i]));
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(ports);

static int ports_init(struct dentry *dir)
{
	debugfs_create_file("ports", 0400, dir, NULL, &ports_fops);
	return 0;
}

static const struct hwbp_test_scenario scenarios[] = {
	{ "ports-make", "fill hwbp_test_ports, from VALUE blocks of 4 MiB, or with 0 by kmalloc()",
	  ports_make, .sleeps = true },
	{ "ports-store", "store 1 in the speed of port 0, 2 in that of port 1... and on both sides",
	  ports_store },
	{ "port-replace", "give port OFFSET another object; store in that, and all ones in the old",
	  port_replace, .reach = HWBP_TEST_PORTS },
	{ "port-drop", "set port OFFSET to NULL, and store all ones in its objects", port_drop,
	  .reach = HWBP_TEST_PORTS },
	{}
};

HWBP_TEST_PART(.scenarios = scenarios, .init = ports_init, .exit = ports_free);
