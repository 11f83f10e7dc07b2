// SPDX-License-Identifier: GPL-2.0
/* The one spelling of a hit, for `events`, `sites`, the kernel's log and the trace event. */
#include <linux/math64.h>
#include <linux/string.h>

#include "hit_text.h"
#include "line.h"

const char *hwbp_context_name(enum hwbp_context context)
{
	static const char * const names[] = {
		[HWBP_CTX_TASK] = "task",
		[HWBP_CTX_SOFTIRQ] = "softirq",
		[HWBP_CTX_HARDIRQ] = "hardirq",
		[HWBP_CTX_NMI] = "nmi",
	};

	return names[context];
}

int hwbp_time_text(char *buf, size_t size, u64 time)
{
	struct hwbp_line line = hwbp_line_begin(buf, size);
	u32 ns;

	hwbp_line_decimal(&line, div_u64_rem(time, NSEC_PER_SEC, &ns), 1);
	hwbp_line_puts(&line, ".");
	hwbp_line_decimal(&line, ns / (u32)NSEC_PER_USEC, 6);
	return hwbp_line_end(&line);
}

static void hit_put_comm(struct hwbp_line *line, const char *comm)
{
	unsigned int i, done = 0;

	for (i = 0; i < TASK_COMM_LEN - 1 && comm[i]; i++) {
		const u8 c = comm[i];

		if (c > ' ' && c < 0x7f && c != '\\' && c != '"' && c != '\'' && c != '=')
			continue;
		hwbp_line_add(line, comm + done, i - done);
		hwbp_line_puts(line, "\\x");
		hwbp_line_hex(line, c, 2);
		done = i + 1;
	}
	hwbp_line_add(line, comm + done, i - done);
}

int hwbp_comm_text(char *buf, size_t size, const char *comm)
{
	struct hwbp_line line = hwbp_line_begin(buf, size);
	char copy[TASK_COMM_LEN];

	/* A task can rename itself between the check of a byte and its use. */
	strscpy(copy, comm, sizeof(copy));
	hit_put_comm(&line, copy);
	return hwbp_line_end(&line);
}

static void hit_put_value(struct hwbp_line *line, const struct hwbp_value *value, bool known)
{
	unsigned int i = HWBP_VALUE_WORDS - 1;

	if (!known)
		return hwbp_line_puts(line, "?");

	while (i && !value->word[i])
		i--;
	hwbp_line_word(line, "0x", value->word[i]);
	while (i--)
		hwbp_line_hex(line, value->word[i], 16);
}

static void hit_put_values(struct hwbp_line *line, const struct hwbp_touch *touch)
{
	if (touch->access == HWBP_ACCESS_X)
		return;
	hwbp_line_puts(line, " old=");
	hit_put_value(line, &touch->old, touch->has_old);
	hwbp_line_puts(line, " new=");
	hit_put_value(line, &touch->new, touch->has_new);
}

int hwbp_values_text(char *buf, size_t size, const struct hwbp_touch *touch)
{
	struct hwbp_line line = hwbp_line_begin(buf, size);

	hit_put_values(&line, touch);
	return hwbp_line_end(&line);
}

static void hit_put_bug(struct hwbp_line *line, const struct hwbp_story *story)
{
	static const char * const names[] = {
		[HWBP_BUG_AFTER_FREE] = "after-free",
		[HWBP_BUG_PAST_END] = "past-end",
		[HWBP_BUG_BEFORE_START] = "before-start",
		[HWBP_BUG_DOUBLE_FREE] = "double-free",
		[HWBP_BUG_INVALID_FREE] = "invalid-free",
	};

	hwbp_line_puts(line, " bug=");
	hwbp_line_puts(line, names[story->bug]);
	hwbp_line_number(line, " object_size=", story->object_size);
	if (story->freed_by.depth)
		hwbp_line_number(line, " freed_ns=", story->freed_ns);
}

int hwbp_extra_text(char *buf, size_t size, const struct hwbp_touch *touch,
		    const struct hwbp_story *story)
{
	struct hwbp_line line = hwbp_line_begin(buf, size);
	unsigned int i;

	if (touch->access == HWBP_ACCESS_X) {
		for (i = 0; i < HWBP_ARGS_MAX; i++)
			hwbp_line_word(&line, i ? ",0x" : " args=0x", touch->args[i]);
	} else if (touch->span_size > touch->size) {
		hwbp_line_word(&line, " span=0x", touch->span_addr);
		hwbp_line_number(&line, "/", touch->span_size);
	}
	if (touch->offset != HWBP_NO_OBJECT) {
		hwbp_line_word(&line, " object=0x", touch->addr - touch->offset);
		hwbp_line_number(&line, touch->offset < 0 ? " offset=-" : " offset=",
				 abs(touch->offset));
	}
	if (story)
		hit_put_bug(&line, story);
	return hwbp_line_end(&line);
}

int hwbp_details_text(char *buf, size_t size, const struct hwbp_hit *hit)
{
	struct hwbp_line line = hwbp_line_begin(buf, size);
	const struct hwbp_touch *touch = &hit->touch;

	hwbp_line_number(&line, "cpu=", hit->cpu);
	hwbp_line_number(&line, " pid=", hit->pid);
	hwbp_line_puts(&line, " comm=");
	hit_put_comm(&line, hit->comm);
	hwbp_line_puts(&line, " ctx=");
	hwbp_line_puts(&line, hwbp_context_name(hit->context));
	hwbp_line_puts(&line, " access=");
	hwbp_line_puts(&line, hwbp_access_name(touch->access));
	hwbp_line_word(&line, " addr=0x", touch->addr);
	hwbp_line_number(&line, " size=", touch->size);
	hit_put_values(&line, touch);
	return hwbp_line_end(&line);
}
