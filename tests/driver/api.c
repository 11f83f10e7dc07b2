// SPDX-License-Identifier: GPL-2.0
/* The `api` file: one watch, added, moved and dropped as a driver would do it. */
#include <linux/mutex.h>

#include "api.h"
#include "driver.h"

static DEFINE_MUTEX(api_lock);

/* Changed under api_lock, and not while the `move` scenario runs. */
static struct hwbp_watch *api_watch;
static int (*api_move)(struct hwbp_watch *watch, const void *addr);

#define MOVE_SECOND_WORD	68	/* in another doubleword, and in its other half */
#define MOVE_UNWATCHED		U32_MAX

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

/* It holds hwbp as hwbp_test_watch() does. */
static struct hwbp_watch *api_watch_text(const char *text)
{
	typeof(hwbp_watch_add_text) *add = symbol_get(hwbp_watch_add_text);
	struct hwbp_watch *watch;

	if (!add)
		return ERR_PTR(-ENODEV);
	watch = add(text);
	if (IS_ERR(watch))
		symbol_put(hwbp_watch_add_text);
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
	if (api_watch)
		symbol_put(hwbp_watch_move);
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
	if (sscanf(line, "move %lx", &addr) == 1)
		return api_watch ? api_move(api_watch, (const void *)addr) : -ENOENT;
	if (api_watch)
		return -EBUSY;

	if (strstarts(line, "text "))
		watch = api_watch_text(line + strlen("text "));
	else if (sscanf(line, "add %lx %zu%n", &addr, &len, &options) == 2)
		watch = hwbp_test_watch((const void *)addr, len, skip_spaces(line + options));
	else
		return -EINVAL;
	if (IS_ERR(watch))
		return PTR_ERR(watch);
	api_move = symbol_get(hwbp_watch_move);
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

static int hwbp_test_move(const struct hwbp_test_batch *batch)
{
	u32 *words[] = { (u32 *)hwbp_test_buffer, (u32 *)(hwbp_test_buffer + MOVE_SECOND_WORD) };
	u64 value;

	for_each_value(value, batch) {
		unsigned int odd = value & 1;
		int err = api_watch ? api_move(api_watch, words[odd]) : -ENOENT;

		if (err)
			return err;
		WRITE_ONCE(*words[!odd], MOVE_UNWATCHED);
		WRITE_ONCE(*words[odd], value);
	}
	return 0;
}

static const struct hwbp_test_scenario scenarios[] = {
	{ "move", "move the API's watch between two words of hwbp_test_buffer, and store in both",
	  hwbp_test_move },
	{}
};

static int api_init(struct dentry *dir)
{
	debugfs_create_file("api", 0200, dir, NULL, &api_fops);
	return 0;
}

HWBP_TEST_PART(.scenarios = scenarios, .init = api_init, .exit = api_drop);
