// SPDX-License-Identifier: GPL-2.0
/* A file that reads as a text of its own: made when it was opened, or by the last query written. */
#include <linux/module.h>
#include <linux/string.h>

#include "holders/snapshot.h"
#include "kernel/alloc.h"
#include "kernel/locks.h"
#include "record/error_log.h"
#include "files.h"

struct answer {
	struct mutex lock;	/* guards the rest */
	char *text;
	size_t len;
	loff_t pos;		/* in a file that takes queries, which is a stream */
};

/* It takes over @text, which may be NULL. */
static void set_answer(struct answer *answer, char *text)
{
	mutex_lock(&answer->lock);
	kvfree(answer->text);
	answer->text = text;
	answer->len = text ? strlen(text) : 0;
	answer->pos = 0;
	mutex_unlock(&answer->lock);
}

/* It takes over @text, which is for kvfree(). */
static int answer_open(struct file *file, char *text)
{
	struct answer *answer = kzalloc(sizeof(*answer), HWBP_GFP);

	if (!answer) {
		kvfree(text);
		return -ENOMEM;
	}
	mutex_init(&answer->lock);
	set_answer(answer, text);
	file->private_data = answer;
	return 0;
}

static ssize_t answer_read(struct file *file, char __user *buf, size_t count, loff_t *pos)
{
	struct answer *answer = file->private_data;
	ssize_t ret;

	mutex_lock(&answer->lock);
	ret = simple_read_from_buffer(buf, count, pos ?: &answer->pos, answer->text, answer->len);
	mutex_unlock(&answer->lock);
	return ret;
}

static int answer_release(struct inode *inode, struct file *file)
{
	struct answer *answer = file->private_data;

	kvfree(answer->text);
	kfree(answer);
	return 0;
}

static int slots_open(struct inode *inode, struct file *file)
{
	char *text = hwbp_slots_listing(HWBP_CHECK_COUNTERS);

	return IS_ERR(text) ? PTR_ERR(text) : answer_open(file, text);
}

const struct file_operations hwbp_slots_fops = {
	.owner = THIS_MODULE,
	.open = slots_open,
	.read = answer_read,
	.llseek = default_llseek,
	.release = answer_release,
};

static int query_open(struct inode *inode, struct file *file)
{
	stream_open(inode, file);
	return answer_open(file, NULL);
}

/* Returns a string for kvfree(), or an ERR_PTR after logging any refusal. */
static char *query_ask(char *(*ask)(const char *line, struct hwbp_refusal *why), const char *line)
{
	/* Under the commands lock. */
	static struct hwbp_refusal why;
	char *text;

	hwbp_commands_lock();
	text = ask(line, &why);
	if (!text) {
		hwbp_error_log_add(line, &why);
		text = ERR_PTR(why.err);
	}
	hwbp_commands_unlock();
	return text;
}

static ssize_t query_write(struct file *file, const char __user *buf, size_t count, loff_t *pos)
{
	/* A line's end, and one byte more to tell that it is too long. */
	char *line = memdup_user_nul(buf, min_t(size_t, count, HWBP_LINE_MAX + 3));
	size_t len;
	char *text;

	if (IS_ERR(line))
		return PTR_ERR(line);
	len = strlen(line);
	if (len && line[len - 1] == '\n')
		line[--len] = '\0';
	if (len && line[len - 1] == '\r')
		line[--len] = '\0';

	text = query_ask(file_inode(file)->i_private, line);
	kfree(line);
	set_answer(file->private_data, IS_ERR(text) ? NULL : text);
	return IS_ERR(text) ? PTR_ERR(text) : count;
}

const struct file_operations hwbp_query_fops = {
	.owner = THIS_MODULE,
	.open = query_open,
	.read = answer_read,
	.write = query_write,
	.release = answer_release,
};
