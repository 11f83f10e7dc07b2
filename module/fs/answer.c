// SPDX-License-Identifier: GPL-2.0
/* A file that reads as a text of its own: made when it was opened, or by the last query written. */
#include "holders/holders.h"
#include "kernel/locks.h"
#include "record/error_log.h"
#include "source/check.h"
#include "files.h"

/* A line's end, and one byte more to tell that it is too long. */
#define QUERY_MAX	(HWBP_LINE_MAX + 3)

struct answer {
	struct mutex lock;	/* guards the rest */
	char *text;
	size_t len;
	loff_t pos;		/* in a file that takes queries, which is a stream */
};

/* It takes over @text, which may be NULL. */
static void set_answer(struct answer *answer, char *text)
{
	guard(mutex)(&answer->lock);
	kvfree(answer->text);
	answer->text = text;
	answer->len = text ? strlen(text) : 0;
	answer->pos = 0;
}

static int answer_open(struct inode *inode, struct file *file)
{
	char *text = inode->i_private ? NULL : hwbp_slots_listing(HWBP_CHECK_COUNTERS);
	struct answer *answer;

	if (IS_ERR(text))
		return PTR_ERR(text);
	answer = kzalloc(sizeof(*answer), HWBP_GFP);
	if (!answer) {
		kvfree(text);
		return -ENOMEM;
	}
	mutex_init(&answer->lock);
	set_answer(answer, text);
	file->private_data = answer;
	return inode->i_private ? stream_open(inode, file) : 0;
}

static ssize_t answer_read(struct file *file, char __user *buf, size_t count, loff_t *pos)
{
	struct answer *answer = file->private_data;

	guard(mutex)(&answer->lock);
	return simple_read_from_buffer(buf, count, pos ?: &answer->pos, answer->text, answer->len);
}

static int answer_release(struct inode *inode, struct file *file)
{
	struct answer *answer = file->private_data;

	kvfree(answer->text);
	kfree(answer);
	return 0;
}

/* The `whatis` file: write 0xADDRESS, phys:0xADDRESS or symbol:NAME, and read what is there. */
int hwbp_whatis_ask(const char *line, char **answer, struct hwbp_refusal *why)
{
	struct hwbp_textbuf text = { kzalloc(HWBP_ANSWER_SIZE, HWBP_GFP), HWBP_ANSWER_SIZE };
	const size_t prefix = str_has_prefix(line, "phys:");
	unsigned long addr;

	*answer = text.buf ?: ERR_PTR(-ENOMEM);
	if (!text.buf)
		return 0;
	if (strstarts(line, "symbol:"))
		hwbp_whatis_symbol(line + strlen("symbol:"), &text);
	else if (kstrtoul(line + prefix, 16, &addr))
		return hwbp_refuse(why, -EINVAL, prefix, "write 0xADDRESS or phys:0xADDRESS",
				   "not a hexadecimal address that fits a pointer");
	else if (hwbp_check_lockdown(0, why))
		return why->err;
	else if (HWBP_FOLLOWS_OBJECTS)
		hwbp_whatis(addr, prefix, &text);
	else
		return hwbp_refuse(why, -EOPNOTSUPP, 0,
				   "look the address up in /proc/kallsyms and /proc/vmallocinfo",
				   "whatis is for arm64 only");
	return 0;
}

static ssize_t query_write(struct file *file, const char __user *buf, size_t count, loff_t *pos)
{
	char *line __free(hwbp_memory) = memdup_user_nul(buf, min_t(size_t, count, QUERY_MAX));
	typeof(hwbp_whatis_ask) *ask = file_inode(file)->i_private;
	static struct hwbp_refusal why;		/* under the commands lock */
	char *text = NULL;
	size_t len;

	if (IS_ERR(line) || !ask)
		return ask ? PTR_ERR(line) : -EINVAL;
	len = strlen(line);
	if (len && line[len - 1] == '\n')
		line[--len] = '\0';
	if (len && line[len - 1] == '\r')
		line[--len] = '\0';
	scoped_guard(hwbp_commands) {
		if (ask(line, &text, &why)) {
			hwbp_error_log(HWBP_LOG_QUIETLY, line, &why);
			kvfree(text);
			text = ERR_PTR(why.err);
		}
	}
	set_answer(file->private_data, IS_ERR(text) ? NULL : text);
	return IS_ERR(text) ? PTR_ERR(text) : count;
}

const struct file_operations hwbp_answer_fops = {
	.owner = THIS_MODULE,
	.open = answer_open,
	.llseek = default_llseek,
	.read = answer_read,
	.write = query_write,
	.release = answer_release,
};
