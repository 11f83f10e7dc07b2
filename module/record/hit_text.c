// SPDX-License-Identifier: GPL-2.0
/* The one spelling of a hit, for `events`, `sites`, the kernel's log and the trace event. */
#include <linux/bitops.h>
#include <linux/math64.h>
#include "syntax/hex.h"
#include "hit_text.h"

/*
 * Appending the fields of an event to a line. vsnprintf() takes ten times as long, and a reader
 * that is slower than the hits loses some. What does not fit is cut off. Any context.
 */
struct line {
	char *start, *at;
	char *last;		/* kept for the NUL */
};

/* @size is not 0. */
static struct line line_begin(char *buf, size_t size)
{
	return (struct line) { buf, buf, buf + size - 1 };
}

/* Returns what scnprintf() does. */
static int line_end(struct line *line)
{
	*line->at = '\0';
	return line->at - line->start;
}

/* At most @len bytes, and none from a NUL on. */
static void line_add(struct line *line, const char *text, size_t len)
{
	char *at = line->at, *end = at + min_t(size_t, len, line->last - at);

	while (at != end && *text)
		*at++ = *text++;
	line->at = at;
}

static __always_inline void line_puts(struct line *line, const char *text)
{
	/* A literal takes a store or two, and no call. */
	if (__builtin_constant_p(__builtin_strlen(text)) &&
	    likely(line->at + __builtin_strlen(text) <= line->last)) {
		__builtin_memcpy(line->at, text, __builtin_strlen(text));
		line->at += __builtin_strlen(text);
	} else {
		line_add(line, text, SIZE_MAX);
	}
}

/* With zeros in front, up to @width digits. That is no more than the largest @value has. */
static void line_decimal(struct line *line, u64 value, unsigned int width)
{
	char digits[20];
	unsigned int len = 0;
	u32 digit;

	while (value || len < width) {
		value = div_u64_rem(value, 10, &digit);
		digits[sizeof(digits) - ++len] = '0' + digit;
	}
	line_add(line, digits + sizeof(digits) - len, len);
}

static void line_hex(struct line *line, u64 value, unsigned int width)
{
	int shift = 4 * max_t(int, DIV_ROUND_UP(fls64(value), 4), width);
	char *at = line->at, *last = line->last;

	while ((shift -= 4) >= 0 && at < last)
		*at++ = hex_asc_lo(value >> shift);
	line->at = at;
}

/* For a function that is like scnprintf(). */
#define line_call(line, fn, ...) \
	((line)->at += fn((line)->at, (line)->last + 1 - (line)->at, __VA_ARGS__))

#define line_field(line, key, text)	({ line_puts(line, key); line_puts(line, text); })

/* A field: @key, which includes any "=" and "0x", and the number. */
static __always_inline void line_number(struct line *line, const char *key, u64 value)
{
	line_puts(line, key);
	line_decimal(line, value, 1);
}

static __always_inline void line_word(struct line *line, const char *key, u64 value)
{
	line_puts(line, key);
	line_hex(line, value, 1);
}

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
	struct line line = line_begin(buf, size);
	u32 ns;

	line_decimal(&line, div_u64_rem(time, NSEC_PER_SEC, &ns), 1);
	line_puts(&line, ".");
	line_decimal(&line, ns / (u32)NSEC_PER_USEC, 6);
	return line_end(&line);
}

static void hit_put_comm(struct line *line, const char *comm)
{
	unsigned int i, done = 0;

	for (i = 0; i < TASK_COMM_LEN - 1 && comm[i]; i++) {
		const u8 c = comm[i];

		if (c > ' ' && c < 0x7f && c != '\\' && c != '"' && c != '\'' && c != '=')
			continue;
		line_add(line, comm + done, i - done);
		line_puts(line, "\\x");
		line_hex(line, c, 2);
		done = i + 1;
	}
	line_add(line, comm + done, i - done);
}

int hwbp_comm_text(char *buf, size_t size, const char *comm)
{
	struct line line = line_begin(buf, size);
	char copy[TASK_COMM_LEN];

	/* A task can rename itself between the check of a byte and its use. */
	strscpy(copy, comm, sizeof(copy));
	hit_put_comm(&line, copy);
	return line_end(&line);
}

static void hit_put_value(struct line *line, const struct hwbp_value *value, bool known)
{
	unsigned int i = HWBP_VALUE_WORDS - 1;

	if (!known)
		return line_puts(line, "?");
	while (i && !value->word[i])
		i--;
	line_word(line, "0x", value->word[i]);
	while (i--)
		line_hex(line, value->word[i], 16);
}

static void hit_put_values(struct line *line, const struct hwbp_hit_info *info)
{
	if (info->access == HWBP_ACCESS_X)
		return;
	line_puts(line, " old=");
	hit_put_value(line, &info->old, info->has_old);
	line_puts(line, " new=");
	hit_put_value(line, &info->new, info->has_new);
}

int hwbp_values_text(char *buf, size_t size, const struct hwbp_hit_info *info)
{
	struct line line = line_begin(buf, size);

	hit_put_values(&line, info);
	return line_end(&line);
}

static void hit_put_bug(struct line *line, const struct hwbp_story *story)
{
	static const char * const names[] = {
		[HWBP_BUG_AFTER_FREE] = "after-free",
		[HWBP_BUG_PAST_END] = "past-end",
		[HWBP_BUG_BEFORE_START] = "before-start",
		[HWBP_BUG_DOUBLE_FREE] = "double-free",
		[HWBP_BUG_INVALID_FREE] = "invalid-free",
	};

	line_field(line, " bug=", names[story->bug]);
	line_number(line, " object_size=", story->object_size);
	if (story->freed_by.depth)
		line_number(line, " freed_ns=", story->freed_ns);
}

int hwbp_extra_text(char *buf, size_t size, const struct hwbp_hit_info *info,
		    const struct hwbp_story *story)
{
	struct line line = line_begin(buf, size);
	unsigned int i;

	if (info->access == HWBP_ACCESS_X) {
		for (i = 0; i < HWBP_ARGS_MAX; i++)
			line_word(&line, i ? ",0x" : " args=0x", info->args[i]);
	} else if (info->span_size > info->size) {
		line_word(&line, " span=0x", info->span_addr);
		line_number(&line, "/", info->span_size);
	}
	if (info->offset != HWBP_NO_OBJECT) {
		line_word(&line, " object=0x", info->addr - info->offset);
		line_number(&line, info->offset < 0 ? " offset=-" : " offset=", abs(info->offset));
	}
	if (story)
		hit_put_bug(&line, story);
	return line_end(&line);
}

int hwbp_details_text(char *buf, size_t size, const struct hwbp_hit *hit)
{
	struct line line = line_begin(buf, size);
	const struct hwbp_hit_info *info = &hit->info;

	line_number(&line, "cpu=", hit->cpu);
	line_number(&line, " pid=", hit->pid);
	line_puts(&line, " comm=");
	hit_put_comm(&line, hit->comm);
	line_field(&line, " ctx=", hwbp_context_name(hit->context));
	line_field(&line, " access=", hwbp_access_name(info->access));
	line_word(&line, " addr=0x", info->addr);
	line_number(&line, " size=", info->size);
	hit_put_values(&line, info);
	return line_end(&line);
}

static void event_put_regs(struct line *line, const struct hwbp_hit *hit,
			   const struct hwbp_saved_regs *saved)
{
	unsigned int i, byte;

	line_word(line, " at=0x", hit->info.pc);
	if (saved->insn) {
		line_puts(line, " insn=0x");
		line_hex(line, saved->insn, 8);
	}
	for (i = 0; i != HWBP_ARCH_SAVED_REGS; i++)
		line_word(line, i ? ",0x" : " regs=0x", saved->regs[i]);
	line_word(line, " around=0x", saved->around_addr);
	line_puts(line, ":");
	for (i = 0; i < HWBP_AROUND_PIECES; i++) {
		for (byte = 0; byte < HWBP_AROUND_PIECE; byte++) {
			if (saved->has_around[i])
				line_hex(line, saved->around[i][byte], 2);
			else
				line_puts(line, "??");
		}
	}
}

/* @line has room for all frames. */
static void event_put_hit(struct line *line, const struct hwbp_entry *entry)
{
	const struct hwbp_saved_regs *saved = hwbp_entry_regs(entry);
	const struct hwbp_story *story = hwbp_entry_story(entry);
	const struct hwbp_hit *hit = (const struct hwbp_hit *)entry->body;

	line_field(line, " watch=", hit->watch);
	line_puts(line, " ");
	line_call(line, hwbp_details_text, hit);
	line->at += hwbp_frames_text(line->at, hit);
	line_call(line, hwbp_extra_text, &hit->info, story);
	if (story)
		line->at += hwbp_story_frames_text(line->at, story);
	line->at += hwbp_bound_by_text(line->at, hit);
	if (saved)
		event_put_regs(line, hit, saved);
}

static void event_put_change(struct line *line, const struct hwbp_change *change, unsigned int cpu)
{
	const struct hwbp_hit_info *info = &change->info;

	line_call(line, scnprintf, " watch=%s cpu=%u unseen=%lu addr=0x%lx offset=%d size=%u",
		  change->watch, cpu, info->span_size, info->addr, info->offset, info->size);
	hit_put_values(line, info);
	line_puts(line, " since=");
	line_call(line, hwbp_time_text, change->since);
}

int hwbp_item_text(char *buf, size_t size, const struct hwbp_ring_item *item, unsigned int cpu)
{
	static const char * const gaps[] = {
		[HWBP_OFF_DEFERRED] = "deferred",
		[HWBP_OFF_THROTTLED] = "throttled",
		[HWBP_OFF_MISSING] = "missing",
	};
	const struct hwbp_entry *entry = item->entry;
	struct line line = line_begin(buf, size);
	const struct hwbp_gap *gap;

	if (item->lost) {
		line_call(&line, hwbp_time_text, item->time);
		line_call(&line, scnprintf, " lost=%u cpu=%u\n", item->lost, cpu);
	}
	if (!entry)
		return line_end(&line);
	gap = (const void *)entry->body;
	line_call(&line, hwbp_time_text, entry->body[0]);
	if (entry->type == HWBP_ENTRY_HIT)
		event_put_hit(&line, entry);
	else if (entry->type == HWBP_ENTRY_CHANGE)
		event_put_change(&line, (const void *)entry->body, cpu);
	else
		line_call(&line, scnprintf, " watch=%s cpu=%u gap=%s gap_ns=%llu", gap->watch, cpu,
			  gaps[gap->why], gap->ns);
	line_puts(&line, "\n");
	return line_end(&line);
}
