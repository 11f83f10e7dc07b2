// SPDX-License-Identifier: GPL-2.0
/* Recording a refusal, and putting it into words. Pure code. */
#include <linux/errno.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include "refusal.h"

void hwbp_textbuf_printf(struct hwbp_textbuf *text, const char *fmt, ...)
{
	size_t room = text->len < text->size ? text->size - text->len : 0;
	va_list args;

	va_start(args, fmt);
	text->len += vsnprintf(room ? text->buf + text->len : NULL, room, fmt, args);
	va_end(args);
}

#define COMMAND_LABEL	"  command: "

/* The kernel's own table of these is optional. */
static const char *const errno_names[] = {
	[EPERM] = "EPERM",	[ENOENT] = "ENOENT",	[EINTR] = "EINTR",
	[EIO] = "EIO",		[E2BIG] = "E2BIG",	[EAGAIN] = "EAGAIN",
	[ENOMEM] = "ENOMEM",	[EACCES] = "EACCES",	[EFAULT] = "EFAULT",
	[EBUSY] = "EBUSY",	[EEXIST] = "EEXIST",	[ENODEV] = "ENODEV",
	[EINVAL] = "EINVAL",	[ENOSPC] = "ENOSPC",	[ERANGE] = "ERANGE",
	[EOPNOTSUPP] = "EOPNOTSUPP",
};

static void mark_if_cut(char *buf, size_t size, size_t full_len)
{
	if (full_len >= size)
		memcpy(buf + size - sizeof("..."), "...", sizeof("..."));
}

int hwbp_refuse(struct hwbp_refusal *why, int err, unsigned int column, const char *remedy,
		const char *cause_fmt, ...)
{
	va_list args;
	int len;

	why->err = err;
	why->column = column;
	va_start(args, cause_fmt);
	len = vsnprintf(why->cause, sizeof(why->cause), cause_fmt, args);
	va_end(args);
	mark_if_cut(why->cause, sizeof(why->cause), len);
	len = snprintf(why->remedy, sizeof(why->remedy), "%s", remedy);
	mark_if_cut(why->remedy, sizeof(why->remedy), len);
	return err;
}

static void put_printable(struct hwbp_textbuf *text, unsigned char c)
{
	if (c == '\t')
		hwbp_textbuf_printf(text, " ");
	else if (c < ' ' || c > '~')
		hwbp_textbuf_printf(text, "\\x%02x", c);
	else
		hwbp_textbuf_printf(text, "%c", c);
}

/* Further lines are indented, so that none can pass for the start of an entry or of a field. */
static void put_paragraph(struct hwbp_textbuf *text, const char *s)
{
	for (; *s; s++) {
		if (*s != '\n')
			put_printable(text, *s);
		else if (s[1])
			hwbp_textbuf_printf(text, "\n    ");
	}
	hwbp_textbuf_printf(text, "\n");
}

static void put_command(struct hwbp_textbuf *text, const char *command, unsigned int column)
{
	size_t line_start = text->len;
	unsigned int i;
	int indent;

	hwbp_textbuf_printf(text, COMMAND_LABEL);
	for (i = 0; i < column && command[i]; i++)
		put_printable(text, command[i]);
	indent = text->len - line_start;
	for (; command[i]; i++)
		put_printable(text, command[i]);
	hwbp_textbuf_printf(text, "\n%*s^\n", indent, "");
}

int hwbp_refusal_format(const struct hwbp_refusal *why, const char *command, char *buf, size_t size)
{
	struct hwbp_textbuf text = { .buf = buf, .size = size };
	unsigned int number = -why->err;

	if (!number)
		hwbp_textbuf_printf(&text, "hint: ");
	else if (number < ARRAY_SIZE(errno_names) && errno_names[number])
		hwbp_textbuf_printf(&text, "%s: ", errno_names[number]);
	else
		hwbp_textbuf_printf(&text, "E%u: ", number);
	put_paragraph(&text, why->cause);
	put_command(&text, command, why->column);
	hwbp_textbuf_printf(&text, "  remedy: ");
	put_paragraph(&text, why->remedy);
	return text.len;
}
