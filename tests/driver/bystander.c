// SPDX-License-Identifier: GPL-2.0
/* What another module does beside hwbp_acme.ko: it frees that one's objects, and has its own. */
#include <linux/slab.h>

#include "acme/bystander.h"
#include "driver.h"

void hwbp_test_kfree(void *object)
{
	kfree(object);
	keep_frame();
}
EXPORT_SYMBOL_GPL(hwbp_test_kfree);

void hwbp_test_churn(size_t size)
{
	u8 *object = kmalloc(size, GFP_KERNEL);

	if (object)
		WRITE_ONCE(object[size - 1], 1);
	kfree(object);
}
EXPORT_SYMBOL_GPL(hwbp_test_churn);

static LIST_HEAD(adopted);
static size_t adopted_offset;

void hwbp_test_adopt(struct list_head *node, size_t offset)
{
	list_move(node, &adopted);
	adopted_offset = offset;
}
EXPORT_SYMBOL_GPL(hwbp_test_adopt);

static void bystander_exit(void)
{
	struct list_head *node, *next;

	list_for_each_safe(node, next, &adopted)
		kfree((void *)node - adopted_offset);
}

/* As a driver that is not watched does. The bulk free has no tracepoint. */
static int hwbp_test_kmalloc(const struct hwbp_test_batch *batch)
{
	unsigned int left;

	for (left = batch->count; left; left--) {
		void *object = kmalloc(batch->size ?: HWBP_TEST_BUFFER_SIZE, GFP_KERNEL);

		if (!object)
			return -ENOMEM;
		kfree_bulk(1, &object);
	}
	return 0;
}

static const struct hwbp_test_scenario scenarios[] = {
	{ "kmalloc", "kmalloc(), and free with no tracepoint", hwbp_test_kmalloc, .sleeps = true },
	{}
};

HWBP_TEST_PART(.scenarios = scenarios, .exit = bystander_exit);
