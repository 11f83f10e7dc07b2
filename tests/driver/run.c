// SPDX-License-Identifier: GPL-2.0
/*
 * The `run` file: runs a scenario in a chosen context, on the writer's CPU.
 *
 * Runs share nothing but their targets, so any number of them may be under way.
 */
#include <linux/completion.h>
#include <linux/module.h>
#include <linux/mutex.h>
#include <linux/sched/signal.h>
#include <linux/seq_file.h>
#include <linux/slab.h>

#include "compat.h"
#include "driver.h"

/* Between batches the CPU is given up, which keeps the lockup and stall detectors quiet. */
#define BATCH_MAX	128

/*
 * No one period of interrupts is both heavy and harmless on boards and emulators alike.
 * So it starts short in each batch, and grows until the batch gets through.
 */
#define LOAD_STEP_NS	(2 * NSEC_PER_USEC)

enum context { CTX_TASK, CTX_IRQSOFF, CTX_SOFTIRQ, CTX_HARDIRQ, CTX_IRQ_WORK };

static const char *const context_names[] = {
	[CTX_TASK] = "task",
	[CTX_IRQSOFF] = "irqsoff",
	[CTX_SOFTIRQ] = "softirq",
	[CTX_HARDIRQ] = "hardirq",
	[CTX_IRQ_WORK] = "irq_work",
};

struct result {
	u64 accesses;
	u64 ns;
	u64 interrupts;
};

/* Belongs to the writer, who lends it to a timer or irq_work until @batch_done. */
struct run {
	const struct hwbp_test_scenario *scenario;
	u64 count;
	enum context context;
	bool load;

	struct hwbp_test_batch batch;
	struct hrtimer timer;
	struct irq_work work;
	struct completion batch_done;
	int err;

	struct hrtimer load_timer;
	u64 load_period_ns;

	struct result result;
};

/* Guards last_result, and the result of each open file. */
static DEFINE_MUTEX(result_lock);
static struct result last_result;

static __visible_frame void hwbp_test_run_batch(struct run *run)
{
	u64 start = ktime_get_ns();

	run->err = run->scenario->run(&run->batch);
	run->result.ns += ktime_get_ns() - start;
}

static enum hrtimer_restart hwbp_test_timer(struct hrtimer *timer)
{
	struct run *run = container_of(timer, struct run, timer);

	hwbp_test_run_batch(run);
	complete(&run->batch_done);
	return HRTIMER_NORESTART;
}

static void hwbp_test_irq_work(struct irq_work *work)
{
	struct run *run = container_of(work, struct run, work);

	hwbp_test_run_batch(run);
	complete(&run->batch_done);
}

static enum hrtimer_restart hwbp_test_load_timer(struct hrtimer *timer)
{
	struct run *run = container_of(timer, struct run, load_timer);

	run->result.interrupts++;
	run->load_period_ns += LOAD_STEP_NS;
	hrtimer_forward_now(timer, ns_to_ktime(run->load_period_ns));
	return HRTIMER_RESTART;
}

static enum hrtimer_mode timer_mode(const struct run *run)
{
	return run->context == CTX_SOFTIRQ ? HRTIMER_MODE_REL_PINNED_SOFT :
					     HRTIMER_MODE_REL_PINNED_HARD;
}

static void dispatch_batch(struct run *run)
{
	switch (run->context) {
	case CTX_TASK:
		hwbp_test_run_batch(run);
		break;
	case CTX_IRQSOFF:
		local_irq_disable();
		hwbp_test_run_batch(run);
		local_irq_enable();
		break;
	case CTX_SOFTIRQ:
	case CTX_HARDIRQ:
		hrtimer_start(&run->timer, 0, timer_mode(run));
		wait_for_completion(&run->batch_done);
		hrtimer_cancel(&run->timer);
		break;
	case CTX_IRQ_WORK:
		irq_work_queue(&run->work);
		wait_for_completion(&run->batch_done);
		irq_work_sync(&run->work);
		break;
	}
}

static int execute(struct run *run)
{
	init_completion(&run->batch_done);
	run->work = IRQ_WORK_INIT_HARD(hwbp_test_irq_work);
	hrtimer_setup(&run->timer, hwbp_test_timer, CLOCK_MONOTONIC, timer_mode(run));
	hrtimer_setup(&run->load_timer, hwbp_test_load_timer, CLOCK_MONOTONIC,
		      HRTIMER_MODE_REL_PINNED_HARD);

	while (run->result.accesses < run->count) {
		if (fatal_signal_pending(current))
			return -EINTR;
		run->batch.count = min_t(u64, run->count - run->result.accesses, BATCH_MAX);

		if (run->load) {
			run->load_period_ns = LOAD_STEP_NS;
			hrtimer_start(&run->load_timer, ns_to_ktime(LOAD_STEP_NS),
				      HRTIMER_MODE_REL_PINNED_HARD);
		}
		dispatch_batch(run);
		hrtimer_cancel(&run->load_timer);
		if (run->err)
			return run->err;

		run->result.accesses += run->batch.count;
		run->batch.value += run->batch.count;
		cond_resched();
	}
	return 0;
}

static int parse_option(struct run *run, const char *key, const char *value)
{
	int context;

	if (!value)
		return -EINVAL;
	if (!strcmp(key, "n"))
		return kstrtou64(value, 0, &run->count);
	if (!strcmp(key, "value"))
		return kstrtou64(value, 0, &run->batch.value);
	if (!strcmp(key, "offset"))
		return kstrtouint(value, 0, &run->batch.offset);
	if (!strcmp(key, "size"))
		return kstrtouint(value, 0, &run->batch.size);
	if (!strcmp(key, "load"))
		return kstrtobool(value, &run->load);
	if (strcmp(key, "ctx"))
		return -EINVAL;

	context = match_string(context_names, ARRAY_SIZE(context_names), value);
	if (context < 0)
		return context;
	run->context = context;
	return 0;
}

static int parse(struct run *run, char *line)
{
	unsigned int reach;

	run->scenario = hwbp_test_find_scenario(strsep(&line, " "));
	if (!run->scenario)
		return -ENOENT;

	run->count = 1;
	run->batch.value = 1;
	while (line) {
		char *value = strsep(&line, " ");
		const char *key = strsep(&value, "=");

		if ((*key || value) && parse_option(run, key, value))
			return -EINVAL;
	}

	reach = run->scenario->reach ?: HWBP_TEST_BUFFER_SIZE;
	if (run->batch.offset >= reach || run->batch.size > reach - run->batch.offset)
		return -ERANGE;
	if (run->scenario->sleeps && run->context != CTX_TASK)
		return -EDEADLK;
	return 0;
}

static ssize_t run_write(struct file *file, const char __user *text, size_t len, loff_t *pos)
{
	struct seq_file *m = file->private_data;
	struct result *result = m->private;
	char buf[HWBP_TEST_LINE_MAX];
	char *line = hwbp_test_get_line(buf, text, len);
	struct run *run;
	int err;

	if (IS_ERR(line))
		return PTR_ERR(line);
	run = kzalloc(sizeof(*run), GFP_KERNEL);
	if (!run)
		return -ENOMEM;

	err = parse(run, line) ?: execute(run);

	mutex_lock(&result_lock);
	*result = run->result;
	last_result = run->result;
	mutex_unlock(&result_lock);
	kfree(run);
	return err ?: len;
}

static int run_show(struct seq_file *m, void *unused)
{
	const struct result *result = m->private;

	mutex_lock(&result_lock);
	seq_printf(m, "accesses: %llu\nns: %llu\ninterrupts: %llu\n",
		   result->accesses, result->ns, result->interrupts);
	mutex_unlock(&result_lock);
	return 0;
}

/* A file reads as its own last run, and until it has one, as anybody's. */
static int run_open(struct inode *inode, struct file *file)
{
	struct result *result;
	int err;

	mutex_lock(&result_lock);
	result = kmemdup(&last_result, sizeof(*result), GFP_KERNEL);
	mutex_unlock(&result_lock);
	if (!result)
		return -ENOMEM;

	err = single_open(file, run_show, result);
	if (err)
		kfree(result);
	return err;
}

static int run_release(struct inode *inode, struct file *file)
{
	struct seq_file *m = file->private_data;

	kfree(m->private);
	return single_release(inode, file);
}

static const struct file_operations run_fops = {
	.owner = THIS_MODULE,
	.open = run_open,
	.read = seq_read,
	.write = run_write,
	.llseek = seq_lseek,
	.release = run_release,
};

static int run_init(struct dentry *dir)
{
	debugfs_create_file("run", 0600, dir, NULL, &run_fops);
	return 0;
}

HWBP_TEST_PART(.init = run_init);
