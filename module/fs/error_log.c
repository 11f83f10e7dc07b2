// SPDX-License-Identifier: GPL-2.0
/* The `error_log` file. Opening it with O_TRUNC empties it, as in tracefs. */
#include <linux/module.h>

#include "record/error_log.h"
#include "files.h"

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

const struct file_operations hwbp_error_log_fops = HWBP_SEQ_FOPS(error_log_open, error_log_write);
