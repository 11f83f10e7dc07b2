/* SPDX-License-Identifier: GPL-2.0 */
/* The files in debugfs. */
#ifndef HWBP_FS_FILES_H
#define HWBP_FS_FILES_H

#include <linux/seq_file.h>
#include "syntax/refusal.h"

/* Last of all, because a load that fails does not wait for open files. */
int hwbp_debugfs_init(void);
void hwbp_debugfs_exit(void);

extern const struct file_operations hwbp_guard_fops, hwbp_stats_fops;

/* For a file that @opener opens with single_open(). */
#define HWBP_SEQ_FOPS(opener, writer) {								\
	.owner = THIS_MODULE, .open = (opener), .read = seq_read, .write = (writer),		\
	.llseek = seq_lseek, .release = single_release,						\
}

#define HWBP_ANSWER_SIZE	4096	/* more than a refusal and the few lines before it */

/*
 * Answer a query, which is @line without its end, under the commands lock. @answer gets a string
 * for kvfree(), or an ERR_PTR. Returns 0, or the errno of a refusal.
 */
int hwbp_slots_ask(const char *line, char **answer, struct hwbp_refusal *why);
int hwbp_whatis_ask(const char *line, char **answer, struct hwbp_refusal *why);

/* The inode's private data is one of those, or NULL for `slots`. */
extern const struct file_operations hwbp_answer_fops;

/* For debugfs_create_file_unsafe(): the proxy of debugfs_create_file() drops ->flush(). */
extern const struct file_operations hwbp_control_fops;

/* Each watch's own. The inode's private data is the watch. */
extern const struct file_operations hwbp_site_list_fops;

/* These get its struct hwbp_recent, and need no proxy: a reader may outlast the watch. */
extern const struct file_operations hwbp_events_fops;	/* with NULL, the shared stream */
extern const struct file_operations hwbp_recent_fops;

/* What a write to `guard` does. Returns false if the guard is wanted and cannot be had. */
bool hwbp_guard_set(bool on);

#endif
