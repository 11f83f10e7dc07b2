// SPDX-License-Identifier: GPL-2.0
/* One page with two addresses, its linear one and a vmap(), and with more that come and go. */
#include <linux/cpuhotplug.h>
#include <linux/mm.h>
#include <linux/sched/task_stack.h>
#include <linux/vmalloc.h>

#include "driver.h"

#define HOTPLUG_WORD	64

static struct page *page;
static u32 *linear, *alias;
static enum cpuhp_state hotplug_state;
static bool reused;
static void *unseen_mapping;

static __visible_frame void hwbp_test_store_at(u32 *word, const struct hwbp_test_batch *batch)
{
	u64 value;

	for_each_value(value, batch)
		WRITE_ONCE(word[batch->offset / sizeof(*word)], value);
}

static int hwbp_test_linear(const struct hwbp_test_batch *batch)
{
	hwbp_test_store_at(linear, batch);
	return 0;
}

static int hwbp_test_alias(const struct hwbp_test_batch *batch)
{
	hwbp_test_store_at(alias, batch);
	return 0;
}

/* Returns the address that it has used, or NULL. */
static void *store_in_new_mapping(struct page *mapped, const struct hwbp_test_batch *batch)
{
	u32 *mapping = vmap(&mapped, 1, VM_MAP, PAGE_KERNEL);

	if (mapping)
		hwbp_test_store_at(mapping, batch);
	vunmap(mapping);
	return mapping;
}

static int hwbp_test_remap(const struct hwbp_test_batch *batch)
{
	return store_in_new_mapping(page, batch) ? 0 : -ENOMEM;
}

static int hwbp_test_remap_other(const struct hwbp_test_batch *batch)
{
	struct page *other = alloc_page(GFP_KERNEL);
	void *first;

	if (!other)
		return -ENOMEM;
	/* An address is free again only after this. */
	vm_unmap_aliases();
	first = store_in_new_mapping(page, batch);
	vm_unmap_aliases();
	reused = first && store_in_new_mapping(other, batch) == first;
	__free_page(other);
	return 0;
}

#ifdef CONFIG_ARM64
/* As if by code that writes the page tables itself: no breakpoint fires meanwhile. */
static int hwbp_test_map_unseen(const struct hwbp_test_batch *batch)
{
	if (unseen_mapping) {
		vunmap(unseen_mapping);
		unseen_mapping = NULL;
		return 0;
	}
	asm volatile("msr daifset, #8" : : : "memory");
	unseen_mapping = vmap(&page, 1, VM_MAP, PAGE_KERNEL);
	asm volatile("msr daifclr, #8" : : : "memory");
	return unseen_mapping ? 0 : -ENOMEM;
}
#endif

/* The CPU's own hotplug thread runs this, on the way up before hwbp's callback. */
static int store_on_hotplug(unsigned int cpu)
{
	WRITE_ONCE(linear[HOTPLUG_WORD], READ_ONCE(linear[HOTPLUG_WORD]) + 1);
	return 0;
}

/* Of the reader's program, which every busybox process maps. */
static void show_user_page(struct seq_file *m)
{
	struct page *text;

	if (get_user_pages_fast(current->mm->start_code, 1, 0, &text) != 1)
		return;
	seq_printf(m, "user: 0x%llx\n", (u64)PFN_PHYS(page_to_pfn(text)));
	put_page(text);
}

static int page_show(struct seq_file *m, void *unused)
{
	seq_printf(m, "phys: 0x%llx\n", (u64)PFN_PHYS(page_to_pfn(page)));
	seq_printf(m, "reused: %s\n", reused ? "yes" : "no");
	show_user_page(m);
	seq_printf(m, "linear: 0x%lx\nalias: 0x%lx\n", (unsigned long)linear, (unsigned long)alias);
	seq_printf(m, "word: %u\n", READ_ONCE(*linear));
	seq_printf(m, "hotplugs: %u\n", READ_ONCE(linear[HOTPLUG_WORD]));
	seq_printf(m, "stack: 0x%lx\n", (unsigned long)task_stack_page(current));
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(page);

static int alias_init(struct dentry *dir)
{
	int ret;

	page = alloc_page(GFP_KERNEL | __GFP_ZERO);
	if (!page)
		return -ENOMEM;
	linear = page_address(page);
	alias = vmap(&page, 1, VM_MAP, PAGE_KERNEL);
	ret = alias ? cpuhp_setup_state_nocalls(CPUHP_AP_ONLINE_DYN, "hwbp_test:online",
						store_on_hotplug, NULL) : -ENOMEM;
	if (ret < 0) {
		vunmap(alias);
		__free_page(page);
		return ret;
	}
	hotplug_state = ret;
	debugfs_create_file("page", 0400, dir, NULL, &page_fops);
	return 0;
}

static void alias_exit(void)
{
	cpuhp_remove_state_nocalls(hotplug_state);
	vunmap(unseen_mapping);
	vunmap(alias);
	__free_page(page);
}

static const struct hwbp_test_scenario scenarios[] = {
	{ "linear", "store 4 bytes at OFFSET in the page, by its linear address",
	  hwbp_test_linear },
	{ "alias", "store 4 bytes at OFFSET in the page, through a vmap()", hwbp_test_alias },
	{ "remap", "the same, through a vmap() that is made for it", hwbp_test_remap,
	  .sleeps = true },
	{ "remap-other", "the same, and then in another page at that address",
	  hwbp_test_remap_other, .sleeps = true },
#ifdef CONFIG_ARM64
	{ "map-unseen", "map the page once more with debug exceptions masked, or undo that",
	  hwbp_test_map_unseen, .sleeps = true },
#endif
	{}
};

HWBP_TEST_PART(.scenarios = scenarios, .init = alias_init, .exit = alias_exit);
