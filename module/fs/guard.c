// SPDX-License-Identifier: GPL-2.0
/* The `guard` file. */
#include <linux/module.h>
#include "kernel/alloc.h"
#include "kernel/locks.h"
#include "record/error_log.h"
#include "slot/port_ops.h"
#include "files.h"

/* Under the commands lock. */
static bool guard_on;
static const char *guard_trouble;

bool hwbp_guard_set(bool on)
{
	guard(hwbp_commands)();
	guard_trouble = on ? hwbp_arch_guard_start() : NULL;
	if (!on && guard_on)
		hwbp_arch_guard_stop();
	guard_on = on && !guard_trouble;
	return !guard_trouble;
}

static int guard_show(struct seq_file *m, void *unused)
{
	struct hwbp_guard_counts counts = {};
	const char *trouble;

	hwbp_arch_guard_count(&counts);
	guard(hwbp_commands)();
	trouble = guard_on ? hwbp_arch_guard_trouble() : guard_trouble;
	seq_printf(m, "state: %s\n", trouble ? "unavailable" : guard_on ? "on" : "off");
	seq_printf(m, "hits: %lu\nunguarded: %lu\n", counts.hits, counts.unguarded);
	if (trouble)
		seq_printf(m, "reason: %s\n", trouble);
	return 0;
}

static int guard_open(struct inode *inode, struct file *file)
{
	return single_open(file, guard_show, NULL);
}

static int guard_refuse(int err, const char *cause, const char *remedy)
{
	struct hwbp_refusal *why __free(hwbp_memory) = kmalloc(sizeof(*why), HWBP_GFP);

	if (why) {
		hwbp_refuse(why, err, 0, remedy, "%s", cause);
		hwbp_error_log(HWBP_LOG_QUIETLY, "(a write to guard)", why);
	}
	return err;
}

static ssize_t guard_write(struct file *file, const char __user *buf, size_t count, loff_t *ppos)
{
	char text[8] = "";
	const char *value;

	if (copy_from_user(text, buf, min(count, sizeof(text) - 1)))
		return -EFAULT;
	value = strim(text);
	if (count >= sizeof(text) || (strcmp(value, "0") && strcmp(value, "1")))
		return guard_refuse(-EINVAL, "the guard is either off or on", "write 0 or 1");
	if (!hwbp_guard_set(*value == '1'))
		return guard_refuse(-EPERM, "the guard is unavailable", "read guard to see why");
	return count;
}

const struct file_operations hwbp_guard_fops = HWBP_SEQ_FOPS(guard_open, guard_write);
