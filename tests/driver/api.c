// SPDX-License-Identifier: GPL-2.0
/* The `api` file: one watch, added and dropped as a driver would do it. */
#include <linux/mutex.h>

#include "api.h"
#include "driver.h"

static DEFINE_MUTEX(api_lock);
static struct hwbp_watch *api_watch;	/* under api_lock */

struct hwbp_watch *hwbp_test_watch(const void *addr, size_t len, const char *options)
{
	typeof(hwbp_watch_add) *add = symbol_get(hwbp_watch_add);
	struct hwbp_watch *watch;

	if (!add)
		return ERR_PTR(-ENODEV);
	watch = add(addr, len, options);
	if (IS_ERR(watch))
		symbol_put(hwbp_watch_add);
	return watch;
}

void hwbp_test_unwatch(struct hwbp_watch *watch)
{
	typeof(hwbp_watch_del) *del;

	if (!watch)
		return;
	del = symbol_get(hwbp_watch_del);
	del(watch);
	symbol_put(hwbp_watch_del);
	symbol_put(hwbp_watch_add);
}

static void api_drop(void)
{
	hwbp_test_unwatch(api_watch);
	api_watch = NULL;
}

static int api_command(const char *line)
{
	struct hwbp_watch *watch;
	unsigned long addr;
	int options;
	size_t len;

	if (!strcmp(line, "del")) {
		api_drop();
		return 0;
	}
	if (sscanf(line, "add %lx %zu%n", &addr, &len, &options) != 2)
		return -EINVAL;
	if (api_watch)
		return -EBUSY;

	watch = hwbp_test_watch((const void *)addr, len, skip_spaces(line + options));
	if (IS_ERR(watch))
		return PTR_ERR(watch);
	api_watch = watch;
	return 0;
}

static ssize_t api_write(struct file *file, const char __user *text, size_t len, loff_t *pos)
{
	char buf[HWBP_TEST_LINE_MAX];
	const char *line = hwbp_test_get_line(buf, text, len);
	int err;

	if (IS_ERR(line))
		return PTR_ERR(line);
	mutex_lock(&api_lock);
	err = api_command(line);
	mutex_unlock(&api_lock);
	return err ?: len;
}

static const struct file_operations api_fops = {
	.owner = THIS_MODULE,
	.write = api_write,
};

static int api_init(struct dentry *dir)
{
	debugfs_create_file("api", 0200, dir, NULL, &api_fops);
	return 0;
}

HWBP_TEST_PART(.init = api_init, .exit = api_drop);
