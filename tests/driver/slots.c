// SPDX-License-Identifier: GPL-2.0
/* The `slots` file: holds debug slots on every CPU, as another kernel user would. */
#include <linux/hw_breakpoint.h>
#include <linux/mutex.h>
#include <linux/perf_event.h>

#include "driver.h"

#define HELD_MAX	64

/* Nothing touches the one, and nothing calls the other. */
static u64 hwbp_test_untouched __aligned(sizeof(u64));

static __visible_frame void hwbp_test_uncalled(void)
{
	WARN_ON(1);
}

static DEFINE_MUTEX(held_lock);		/* guards the three below */
static struct perf_event * __percpu *held[HELD_MAX];
static unsigned int nr_held;
static int last_error;

static void hwbp_test_slot_handler(struct perf_event *event, struct perf_sample_data *data,
				   struct pt_regs *regs)
{
	WARN_ON_ONCE(1);
}

static int take_one(bool execute)
{
	struct perf_event * __percpu *events;
	struct perf_event_attr attr;

	if (nr_held == HELD_MAX)
		return -E2BIG;

	hw_breakpoint_init(&attr);
	attr.bp_type = execute ? HW_BREAKPOINT_X : HW_BREAKPOINT_W;
	attr.bp_len = execute ? sizeof(long) : HW_BREAKPOINT_LEN_4;
	attr.bp_addr = execute ? (unsigned long)hwbp_test_uncalled :
				 (unsigned long)&hwbp_test_untouched;
	events = register_wide_hw_breakpoint(&attr, hwbp_test_slot_handler, NULL);
	if (IS_ERR((void __force *)events))
		return PTR_ERR((void __force *)events);
	held[nr_held++] = events;
	return 0;
}

static void release_slots(unsigned int count)
{
	while (count-- && nr_held)
		unregister_wide_hw_breakpoint(held[--nr_held]);
}

static int slots_command(const char *line)
{
	unsigned int count;
	char type = 'w';
	int err = 0;

	if (!strcmp(line, "release")) {
		release_slots(HELD_MAX);
		return 0;
	}
	if (sscanf(line, "release %u", &count) == 1) {
		release_slots(count);
		return 0;
	}
	if (!strcmp(line, "fill w") || !strcmp(line, "fill x")) {
		while (!err)
			err = take_one(!strcmp(line, "fill x"));
		return err == -ENOSPC ? 0 : err;
	}
	if (sscanf(line, "take %u %c", &count, &type) < 1 || (type != 'w' && type != 'x'))
		return -EINVAL;
	while (count-- && !err)
		err = take_one(type == 'x');
	return err;
}

static ssize_t slots_write(struct file *file, const char __user *text, size_t len, loff_t *pos)
{
	char buf[HWBP_TEST_LINE_MAX];
	const char *line = hwbp_test_get_line(buf, text, len);
	int err;

	if (IS_ERR(line))
		return PTR_ERR(line);
	mutex_lock(&held_lock);
	err = slots_command(line);
	last_error = err;
	mutex_unlock(&held_lock);
	return err ?: len;
}

static int slots_show(struct seq_file *m, void *unused)
{
	mutex_lock(&held_lock);
	seq_printf(m, "held: %u\nerrno: %d\n", nr_held, -last_error);
	mutex_unlock(&held_lock);
	return 0;
}

HWBP_TEST_FILE(slots);

static int slots_init(struct dentry *dir)
{
	debugfs_create_file("slots", 0600, dir, NULL, &slots_fops);
	return 0;
}

static void slots_exit(void)
{
	release_slots(HELD_MAX);
}

static const struct hwbp_test_target targets[] = {
	HWBP_TEST_DATA(hwbp_test_untouched),
	HWBP_TEST_TEXT(hwbp_test_uncalled),
	{}
};

HWBP_TEST_PART(.targets = targets, .init = slots_init, .exit = slots_exit);
