// SPDX-License-Identifier: GPL-2.0
/* Addresses that people try to watch. Write a kind to `address`, and read one of that kind. */
#include <linux/kthread.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/perf_event.h>
#include <linux/sched/task.h>
#include <linux/seq_file.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "driver.h"

/*
 * The allocator hands out a block from its start, so the last page stays free until all
 * the rest is in use. That must be far more than a test's commands allocate meanwhile.
 */
#define FREE_ORDER	get_order(SZ_4M)

/* What is behind the address lasts until the next write. There is one writer. */
static unsigned long address;
static void *object;
static void __percpu *percpu;
static struct task_struct *task;
static struct perf_event *event;

static DEFINE_PER_CPU(long, hwbp_test_near);

static void release(void)
{
	kvfree(object);
	free_percpu(percpu);
	if (task)
		put_task_struct(task);
	if (event)
		perf_event_release_kernel(event);
	object = NULL;
	percpu = NULL;
	task = NULL;
	event = NULL;
}

static int never_runs(void *unused)
{
	return 0;
}

static unsigned long make_dead_task(void)
{
	struct task_struct *thread = kthread_create(never_runs, NULL, "hwbp_test_dead");

	if (IS_ERR(thread))
		return 0;
	task = get_task_struct(thread);
	kthread_stop(task);
	while (pid_alive(task))
		schedule_timeout_uninterruptible(1);
	return (unsigned long)task->comm;
}

static unsigned long make_perf_event(void)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_DUMMY,
		.size = sizeof(attr),
	};
	struct perf_event *made = perf_event_create_kernel_counter(&attr, 0, NULL, NULL, NULL);

	event = IS_ERR(made) ? NULL : made;
	return (unsigned long)event;
}

static unsigned long make_free_page(void)
{
	unsigned long block = __get_free_pages(GFP_KERNEL, FREE_ORDER);

	free_pages(block, FREE_ORDER);
	return block ? block + (PAGE_SIZE << FREE_ORDER) - PAGE_SIZE : 0;
}

static unsigned long make_address(const char *kind)
{
	if (!strcmp(kind, "free-page"))
		return make_free_page();
	if (!strcmp(kind, "dead-task"))
		return make_dead_task();
	if (!strcmp(kind, "live-task"))
		return (unsigned long)current->comm;
	if (!strcmp(kind, "init-task"))
		return (unsigned long)&init_task;
	if (!strcmp(kind, "perf-event"))
		return make_perf_event();

	/* The first is in the allocator's first chunk, which has no room for the second. */
	if (!strcmp(kind, "percpu-near"))
		return (__force unsigned long)&hwbp_test_near;
	if (!strcmp(kind, "percpu-far")) {
		percpu = __alloc_percpu(SZ_32K, sizeof(long));
		return (__force unsigned long)percpu;
	}

	if (!strcmp(kind, "vmalloc"))
		object = vzalloc(PAGE_SIZE);
	else if (!strcmp(kind, "vmalloc-large"))
		object = vmalloc(SZ_2M);
	else if (!strcmp(kind, "kmalloc") || !strcmp(kind, "physical"))
		object = kzalloc(SZ_1K, GFP_KERNEL);
	return object && !strcmp(kind, "physical") ? __pa(object) : (unsigned long)object;
}

static ssize_t address_write(struct file *file, const char __user *text, size_t len, loff_t *pos)
{
	char line[HWBP_TEST_LINE_MAX];
	const char *kind = hwbp_test_get_line(line, text, len);

	if (IS_ERR(kind))
		return PTR_ERR(kind);
	release();
	/* With this, the addresses of an area that was just freed are handed out again at once. */
	if (!strcmp(kind, "recycle")) {
		vm_unmap_aliases();
		return len;
	}
	address = make_address(kind);
	return address || !strcmp(kind, "none") ? len : -EINVAL;
}

static int address_show(struct seq_file *m, void *unused)
{
	seq_printf(m, "0x%lx\n", address);
	return 0;
}

HWBP_TEST_FILE(address);

static int addresses_init(struct dentry *dir)
{
	debugfs_create_file("address", 0600, dir, NULL, &address_fops);
	return 0;
}

HWBP_TEST_PART(.init = addresses_init, .exit = release);
