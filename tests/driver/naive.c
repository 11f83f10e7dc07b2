// SPDX-License-Identifier: GPL-2.0
/*
 * The `naive` file: the obvious way to get past a hit, as a control for the tests.
 *
 * The handler disarms the watchpoint, and an irq_work arms it again. Where a watchpoint fires
 * before the access, the irq_work runs first and the store never retires. Only the budget of
 * hits, after which the watchpoint stays off, ends that.
 */
#include <linux/hw_breakpoint.h>
#include <linux/mutex.h>
#include <linux/perf_event.h>

#include "compat.h"
#include "driver.h"

/* All of it is spent with preemption off. */
#define BUDGET_MAX	10000

static u32 victim __aligned(sizeof(u64));

/* Under naive_lock. While the store is made, only its CPU uses this. */
static DEFINE_MUTEX(naive_lock);
static struct {
	struct irq_work rearm;
	struct perf_event *disarmed;
	unsigned int budget, hits;
} naive;

static void rearm(void)
{
	if (naive.disarmed)
		naive.disarmed->pmu->add(naive.disarmed, PERF_EF_START);
	naive.disarmed = NULL;
}

static void rearm_work(struct irq_work *work)
{
	rearm();
}

static void naive_handler(struct perf_event *event, struct perf_sample_data *data,
			  struct pt_regs *regs)
{
	event->pmu->del(event, 0);
	naive.disarmed = event;
	if (++naive.hits < naive.budget)
		irq_work_queue(&naive.rearm);
}

static int store_once(unsigned int budget)
{
	struct perf_event * __percpu *events;
	struct perf_event_attr attr;

	naive.rearm = IRQ_WORK_INIT_HARD(rearm_work);
	naive.budget = budget;
	naive.hits = 0;

	hw_breakpoint_init(&attr);
	attr.bp_type = HW_BREAKPOINT_W;
	attr.bp_len = sizeof(victim);
	attr.bp_addr = (unsigned long)&victim;
	events = register_wide_hw_breakpoint(&attr, naive_handler, NULL);
	if (IS_ERR((void __force *)events))
		return PTR_ERR((void __force *)events);

	preempt_disable();
	WRITE_ONCE(victim, 1);
	/* perf expects to find the event installed. */
	local_irq_disable();
	rearm();
	local_irq_enable();
	preempt_enable();

	irq_work_sync(&naive.rearm);
	unregister_wide_hw_breakpoint(events);
	return 0;
}

static ssize_t naive_write(struct file *file, const char __user *text, size_t len, loff_t *pos)
{
	unsigned int budget;
	int err = kstrtouint_from_user(text, len, 0, &budget);

	if (err)
		return err;
	if (budget < 2 || budget > BUDGET_MAX)
		return -ERANGE;

	mutex_lock(&naive_lock);
	err = store_once(budget);
	mutex_unlock(&naive_lock);
	return err ?: len;
}

static int naive_show(struct seq_file *m, void *unused)
{
	mutex_lock(&naive_lock);
	seq_printf(m, "budget: %u\nhits: %u\n", naive.budget, naive.hits);
	mutex_unlock(&naive_lock);
	return 0;
}

HWBP_TEST_FILE(naive);

static int naive_init(struct dentry *dir)
{
	debugfs_create_file("naive", 0600, dir, NULL, &naive_fops);
	return 0;
}

HWBP_TEST_PART(.init = naive_init);
