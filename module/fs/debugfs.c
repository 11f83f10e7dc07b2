// SPDX-License-Identifier: GPL-2.0
/* The tree under /sys/kernel/debug/hwbp. It shows kernel addresses and data: root only. */
#include <linux/debugfs.h>
#include "record/error_log.h"
#include "watch/watches.h"
#include "files.h"

/* Opening `error_log` with O_TRUNC empties it, as in tracefs. */
static int error_log_open(struct inode *inode, struct file *file)
{
	if ((file->f_mode & FMODE_WRITE) && (file->f_flags & O_TRUNC))
		hwbp_error_log_clear();
	return single_open(file, hwbp_error_log_show, NULL);
}

/* So that `echo > error_log` succeeds. */
static ssize_t error_log_write(struct file *file, const char __user *buf, size_t count, loff_t *pos)
{
	return count;
}

static const struct file_operations error_log_fops = HWBP_SEQ_FOPS(error_log_open, error_log_write);

struct debugfs_entry {
	const char *name;
	umode_t mode;
	const struct file_operations *fops;
	void *data;
};

/* Error pointers if the kernel has no debugfs. */
static struct dentry *top_dir, *watches_dir;

/* A missing file is usually ignored. Here it is the product, so a lack of memory is an error. */
static int debugfs_check(const struct dentry *dentry)
{
	return IS_ERR(dentry) && !IS_ERR(top_dir) ? -ENOMEM : 0;
}

static int debugfs_populate(struct dentry *dir, const struct debugfs_entry *entry)
{
	int ret = 0;

	for (; entry->name && !ret; entry++)
		ret = debugfs_check(debugfs_create_file(entry->name, entry->mode, dir, entry->data,
							entry->fops));
	return ret;
}

static void debugfs_remove_watch(struct hwbp_watch *watch)
{
	debugfs_remove(watch->dir);
	watch->dir = NULL;
}

static int debugfs_add_stream(struct hwbp_watch *watch, const char *name,
			      const struct file_operations *fops)
{
	if (!watch->rule.recent)
		return 0;
	return debugfs_check(debugfs_create_file_unsafe(name, 0400, watch->dir, watch->rule.recent,
							fops));
}

static int debugfs_add_watch(struct hwbp_watch *watch)
{
	const struct debugfs_entry entries[] = {
		{ "stats", 0400, &hwbp_stats_fops, watch },
		{ "sites", 0400, &hwbp_site_list_fops, watch },
		{}
	};
	int ret;

	watch->dir = debugfs_create_dir(watch->spec.name, watches_dir);
	ret = debugfs_check(watch->dir) ?: debugfs_populate(watch->dir, entries) ?:
	      debugfs_add_stream(watch, "events", &hwbp_events_fops) ?:
	      debugfs_add_stream(watch, "recent", &hwbp_recent_fops);
	if (ret)
		debugfs_remove_watch(watch);
	return ret;
}

static const struct hwbp_watch_files watch_files = { debugfs_add_watch, debugfs_remove_watch };

int hwbp_debugfs_init(void)
{
	static const struct debugfs_entry entries[] = {
		{ "stats", 0400, &hwbp_stats_fops },
		{ "error_log", 0600, &error_log_fops },
		{ "guard", 0600, &hwbp_guard_fops },
		{ "events", 0400, &hwbp_events_fops },
		{ "slots", 0400, &hwbp_answer_fops },
		{ "slots_query", 0600, &hwbp_answer_fops, hwbp_slots_ask },
		{ "whatis", 0600, &hwbp_answer_fops, hwbp_whatis_ask },
		{}
	};
	int ret;

	top_dir = debugfs_create_dir(KBUILD_MODNAME, NULL);
	if (IS_ERR(top_dir) && debugfs_initialized())
		return PTR_ERR(top_dir);
	if (IS_ERR(top_dir))
		pr_warn("there is no debugfs: only actions and the trace event will show hits\n");
	else	/* Even the names of watches are root's business, whatever the mount allows. */
		d_inode(top_dir)->i_mode &= ~0077;
	watches_dir = debugfs_create_dir("watches", top_dir);
	/* The proxy would not pass on a flush of `control`, which goes only with the module. */
	ret = debugfs_check(watches_dir) ?: hwbp_watches_show(&watch_files) ?:
	      debugfs_populate(top_dir, entries) ?:
	      debugfs_check(debugfs_create_file_unsafe("control", 0600, top_dir, NULL,
						       &hwbp_control_fops));
	if (ret)
		hwbp_debugfs_exit();
	return ret;
}

void hwbp_debugfs_exit(void)
{
	hwbp_watches_show(NULL);
	debugfs_remove(top_dir);
}
