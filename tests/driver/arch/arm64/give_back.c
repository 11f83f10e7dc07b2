// SPDX-License-Identifier: GPL-2.0
/* A block of 4 MiB that is freed, and from which the kernel then takes all that it needs. */
#include <linux/io.h>
#include <linux/mm.h>
#include <linux/sizes.h>

#include "driver.h"

#define BLOCK_ORDER	get_order(SZ_4M)

/* Scenarios run one at a time, and share these. */
static u64 block;
static bool is_ours;
static LIST_HEAD(hoard);

static int block_take(const struct hwbp_test_batch *batch)
{
	if (block)
		return -EBUSY;
	block = __get_free_pages(GFP_KERNEL, BLOCK_ORDER);
	is_ours = block;
	return block ? 0 : -ENOMEM;
}

/* The allocator uses up its small pieces before it splits a block, so take those out of its way. */
static int block_give_back(const struct hwbp_test_batch *batch)
{
	struct page *page;
	int order;

	if (!is_ours)
		return -ENOENT;
	is_ours = false;
	free_pages(block, BLOCK_ORDER);
	for (order = PAGE_ALLOC_COSTLY_ORDER; order >= 0; order--) {
		do {
			page = alloc_pages(GFP_NOWAIT | __GFP_NOWARN | __GFP_COMP, order);
			if (!page)
				return -ENOMEM;
			list_add(&page->lru, &hoard);
		} while (page_to_phys(page) - virt_to_phys((void *)block) >= SZ_4M);
	}
	return 0;
}

static int give_back_init(struct dentry *dir)
{
	debugfs_create_x64("block", 0400, dir, &block);
	return 0;
}

static void give_back_exit(void)
{
	struct page *page, *next;

	if (is_ours)
		free_pages(block, BLOCK_ORDER);
	list_for_each_entry_safe(page, next, &hoard, lru)
		put_page(page);
}

static const struct hwbp_test_scenario scenarios[] = {
	{ "block-take", "allocate 4 MiB, at the address in `block`", block_take, .sleeps = true },
	{ "block-give-back", "free them, and make them the next to be allocated", block_give_back,
	  .sleeps = true },
	{}
};

HWBP_TEST_PART(.scenarios = scenarios, .init = give_back_init, .exit = give_back_exit);
