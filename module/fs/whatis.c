// SPDX-License-Identifier: GPL-2.0
/* The `whatis` file: write 0xADDRESS, phys:0xADDRESS or symbol:NAME, and read what is there. */
#include <linux/module.h>

#include "kernel/alloc.h"
#include "kernel/locks.h"
#include "record/error_log.h"
#include "source/check.h"
#include "source/whatis.h"
#include "answer.h"
#include "files.h"

#define ANSWER_SIZE	4096

static int whatis_answer(const char *line, struct hwbp_textbuf *text, struct hwbp_refusal *why)
{
	const size_t prefix = str_has_prefix(line, "phys:");
	unsigned long addr;

	if (strstarts(line, "symbol:")) {
		hwbp_whatis_symbol(line + strlen("symbol:"), text);
		return 0;
	}
	if (kstrtoul(line + prefix, 16, &addr))
		return hwbp_refuse(why, -EINVAL, prefix, "write 0xADDRESS or phys:0xADDRESS",
				   "not a hexadecimal address that fits a pointer");
	return hwbp_check_lockdown(0, why) ?: hwbp_whatis(addr, prefix, text, why);
}

static char *whatis_ask(const char *line)
{
	/* Under the commands lock. */
	static struct hwbp_refusal why;
	struct hwbp_textbuf text = { kzalloc(ANSWER_SIZE, HWBP_GFP), ANSWER_SIZE };
	int ret;

	if (!text.buf)
		return ERR_PTR(-ENOMEM);

	hwbp_commands_lock();
	ret = whatis_answer(line, &text, &why);
	if (ret)
		hwbp_error_log_add(line, &why);
	hwbp_commands_unlock();

	if (!ret)
		return text.buf;
	kfree(text.buf);
	return ERR_PTR(ret);
}

static ssize_t whatis_write(struct file *file, const char __user *buf, size_t count, loff_t *pos)
{
	return hwbp_answer_write(file, buf, count, whatis_ask);
}

const struct file_operations hwbp_whatis_fops = {
	.owner = THIS_MODULE,
	.open = hwbp_answer_open_query,
	.read = hwbp_answer_read,
	.write = whatis_write,
	.release = hwbp_answer_release,
};
