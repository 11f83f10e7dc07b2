/* SPDX-License-Identifier: GPL-2.0 */
/* A file that reads as a text of its own: made when it was opened, or by the last query written. */
#ifndef HWBP_FS_ANSWER_H
#define HWBP_FS_ANSWER_H

#include <linux/fs.h>

/* It takes over @text, which is for kvfree(). */
int hwbp_answer_open(struct file *file, char *text);
int hwbp_answer_open_query(struct inode *inode, struct file *file);

/* @ask gets the line without its end, and returns such a text or an ERR_PTR(). */
ssize_t hwbp_answer_write(struct file *file, const char __user *buf, size_t count,
			  char *(*ask)(const char *line));
ssize_t hwbp_answer_read(struct file *file, char __user *buf, size_t count, loff_t *pos);
int hwbp_answer_release(struct inode *inode, struct file *file);

#endif
