// SPDX-License-Identifier: GPL-2.0
#include <linux/string.h>

#include "kernel/alloc.h"
#include "syntax/spec.h"
#include "answer.h"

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

int hwbp_answer_open(struct file *file, char *text)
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

ssize_t hwbp_answer_read(struct file *file, char __user *buf, size_t count, loff_t *pos)
{
	struct answer *answer = file->private_data;
	ssize_t ret;

	mutex_lock(&answer->lock);
	ret = simple_read_from_buffer(buf, count, pos ?: &answer->pos, answer->text, answer->len);
	mutex_unlock(&answer->lock);
	return ret;
}

int hwbp_answer_release(struct inode *inode, struct file *file)
{
	struct answer *answer = file->private_data;

	kvfree(answer->text);
	kfree(answer);
	return 0;
}

int hwbp_answer_open_query(struct inode *inode, struct file *file)
{
	stream_open(inode, file);
	return hwbp_answer_open(file, NULL);
}

ssize_t hwbp_answer_write(struct file *file, const char __user *buf, size_t count,
			  char *(*ask)(const char *line))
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

	text = ask(line);
	kfree(line);
	set_answer(file->private_data, IS_ERR(text) ? NULL : text);
	return IS_ERR(text) ? PTR_ERR(text) : count;
}
