// SPDX-License-Identifier: GPL-2.0
/* A page of the calling process, for watches on its physical or its user address. */
#include <linux/mm.h>
#include <linux/mman.h>
#include <linux/sizes.h>
#include <linux/uaccess.h>
#include <linux/vmalloc.h>

#include <asm/irq_regs.h>

#include "compat.h"
#include "driver.h"

static struct page *page;
static unsigned long user_addr;

static int user_map(const struct hwbp_test_batch *batch)
{
	if (page)
		return -EBUSY;
	/* Shared, or the next fork would leave the process with a copy. */
	user_addr = vm_mmap(NULL, 0, PAGE_SIZE, PROT_READ | PROT_WRITE,
			    MAP_SHARED | MAP_ANONYMOUS, 0);
	if (IS_ERR_VALUE(user_addr))
		return user_addr;
	return get_user_pages_fast(user_addr, 1, FOLL_WRITE, &page) == 1 ? 0 : -EFAULT;
}

/* The last store stands for the one that clears the page for its next owner. */
static int user_free(const struct hwbp_test_batch *batch)
{
	if (!page || put_user(batch->value, (u32 __user *)user_addr))
		return -EFAULT;
	vm_munmap(user_addr, PAGE_SIZE);
	WRITE_ONCE(*(u32 *)page_address(page), 0);
	return 0;
}

static int user_vmap(const struct hwbp_test_batch *batch)
{
	struct page **pages = kvmalloc_array(batch->value, sizeof(*pages), GFP_KERNEL);
	u32 *mapping = NULL;
	unsigned int i;

	if (pages && page && batch->value) {
		for (i = 0; i < batch->value; i++)
			pages[i] = i + 1 < batch->value ? ZERO_PAGE(0) : page;
		mapping = vmap(pages, batch->value, VM_MAP, PAGE_KERNEL);
	}
	kvfree(pages);
	if (!mapping)
		return -ENOMEM;
	WRITE_ONCE(mapping[(batch->value - 1) * PAGE_SIZE / sizeof(*mapping)], 1);
	vunmap(mapping);
	return 0;
}

static __visible_frame int hwbp_test_store_pinned(const struct hwbp_test_batch *batch)
{
	const unsigned long addr = SZ_256M + batch->offset;
	struct page *pinned;
	u64 value;

	if (addr % sizeof(u32) || pin_user_pages_fast(addr, 1, FOLL_WRITE, &pinned) != 1)
		return -EFAULT;
	for_each_value(value, batch)
		WRITE_ONCE(*(u32 *)(page_address(pinned) + offset_in_page(addr)), value);
	unpin_user_page(pinned);
	return 0;
}

static struct hrtimer timer;
static pid_t waiter;
static u32 __user *awaited;

/* As a BPF program may. The process sets the word that it then waits on, a page further. */
static enum hrtimer_restart hwbp_test_store_in_interrupt(struct hrtimer *timer)
{
	u32 __user *request = awaited + SZ_4K / sizeof(u32);
	bool done = false;
	u32 value;

	if (current->pid == waiter && user_mode(get_irq_regs())) {
		pagefault_disable();
		done = !get_user(value, request) && value && !put_user(value, awaited) &&
		       !put_user(0, request);
		pagefault_enable();
	}
	hrtimer_forward_now(timer, NSEC_PER_MSEC);
	return done ? HRTIMER_NORESTART : HRTIMER_RESTART;
}

static int user_interrupt(const struct hwbp_test_batch *batch)
{
	hrtimer_cancel(&timer);
	waiter = current->pid;
	awaited = (u32 __user *)(SZ_256M + (unsigned long)batch->offset);
	hrtimer_start(&timer, NSEC_PER_MSEC, HRTIMER_MODE_REL_PINNED_HARD);
	return 0;
}

static int user_page_show(struct seq_file *m, void *unused)
{
	seq_printf(m, "0x%llx\n", page ? (u64)PFN_PHYS(page_to_pfn(page)) : 0);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(user_page);

static int user_page_init(struct dentry *dir)
{
	hrtimer_setup(&timer, hwbp_test_store_in_interrupt, CLOCK_MONOTONIC,
		      HRTIMER_MODE_REL_PINNED_HARD);
	debugfs_create_file("user_page", 0400, dir, NULL, &user_page_fops);
	return 0;
}

static void user_page_exit(void)
{
	hrtimer_cancel(&timer);
	if (page)
		put_page(page);
}

static const struct hwbp_test_scenario scenarios[] = {
	{ "user-map", "give the caller a page", user_map, .sleeps = true },
	{ "user-free", "store in it by its user address, unmap it, and clear it", user_free,
	  .sleeps = true },
	{ "user-vmap", "store in it as the last of VALUE pages of a vmap()", user_vmap,
	  .sleeps = true },
	{ "user-pinned", "pin the caller's word at 0x10000000 + OFFSET, and store in it",
	  hwbp_test_store_pinned, .sleeps = true, .reach = SZ_128K },
	{ "user-interrupt", "store in that word from an interrupt, when the caller asks for it",
	  user_interrupt, .sleeps = true, .reach = SZ_64K },
	{}
};

HWBP_TEST_PART(.scenarios = scenarios, .init = user_page_init, .exit = user_page_exit);
