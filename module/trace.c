// SPDX-License-Identifier: GPL-2.0
/* The trace event hwbp:hit: kept hits, for ftrace, perf and BPF. */

#include "trace.h"

#ifdef CONFIG_EVENT_TRACING

#include <linux/kallsyms.h>
#include <linux/module.h>
#include <linux/perf_event.h>
#include <linux/preempt.h>
#include <linux/rcupdate.h>
#include <linux/string.h>
#include <linux/trace_events.h>

#define HWBP_TRACE_COMM_SIZE	64	/* 15 bytes as \xHH, and the NUL */

/* ftrace formats a line into one page, and drops what does not fit. */
#define LINE_BUDGET		3072

/* The parts of a hit that are recorded as text, formatted once for all consumers. */
struct hwbp_trace_text {
	const char *context;
	char comm[HWBP_TRACE_COMM_SIZE];
	char values[2 * (sizeof(" old=0x") + 2 * HWBP_LEN_MAX)];
	char extra[HWBP_ARGS_MAX * sizeof(",0x1122334455667788")];
};

/*
 * The probes that TRACE_EVENT() generates describe their own call site, which is inside the
 * exception handler. The two macros below make them describe the accessing instruction instead.
 * A kernel that stops using either leaves its function unused, and the compiler says so.
 *
 * Replacing the probes in the init would be too late: the kernel registers a module's events
 * earlier, and they may be enabled by then.
 */
static void commit_from(struct trace_event_buffer *fbuffer, struct pt_regs *origin)
{
	fbuffer->regs = origin;
	trace_event_buffer_commit(fbuffer);
}

static void sample_from(struct pt_regs **regs, struct pt_regs *origin)
{
	*regs = origin;
}

#define trace_event_buffer_commit(fbuffer)	commit_from(fbuffer, origin)
#define perf_fetch_caller_regs(regs)		sample_from(&(regs), origin)

#define CREATE_TRACE_POINTS
#include "trace_event.h"

static void format_comm(char *buf, const char *comm)
{
	unsigned int i;

	for (i = 0; i < TASK_COMM_LEN - 1 && comm[i]; i++) {
		u8 c = comm[i];

		if (c > ' ' && c < 0x7f && !strchr("\\\"'=", c)) {
			*buf++ = c;
			continue;
		}
		*buf++ = '\\';
		*buf++ = 'x';
		buf = hex_byte_pack(buf, c);
	}
	*buf = '\0';
}

static size_t format_value(char *buf, size_t size, const char *key, const struct hwbp_value *value,
			   bool known)
{
	unsigned int i = HWBP_VALUE_WORDS - 1;
	size_t len;

	if (!known)
		return scnprintf(buf, size, " %s=?", key);

	while (i && !value->word[i])
		i--;
	len = scnprintf(buf, size, " %s=0x%llx", key, value->word[i]);
	while (i--)
		len += scnprintf(buf + len, size - len, "%016llx", value->word[i]);
	return len;
}

static void format_touch(struct hwbp_trace_text *text, const struct hwbp_touch *touch)
{
	size_t len = 0;
	unsigned int i;

	text->values[0] = '\0';
	text->extra[0] = '\0';

	if (touch->access == HWBP_ACCESS_X) {
		for (i = 0; i < HWBP_ARGS_MAX; i++)
			len += scnprintf(text->extra + len, sizeof(text->extra) - len, "%s0x%lx",
					 i ? "," : " args=", touch->args[i]);
		return;
	}

	len = format_value(text->values, sizeof(text->values), "old", &touch->old, touch->has_old);
	format_value(text->values + len, sizeof(text->values) - len, "new", &touch->new,
		     touch->has_new);
	if (touch->span_size > touch->size)
		scnprintf(text->extra, sizeof(text->extra), " span=0x%lx/%lu", touch->span_addr,
			  touch->span_size);
}

void hwbp_trace_hit(const struct hwbp_hit *hit, struct pt_regs *origin)
{
	static const char * const contexts[] = {
		[HWBP_CTX_TASK] = "task",
		[HWBP_CTX_SOFTIRQ] = "softirq",
		[HWBP_CTX_HARDIRQ] = "hardirq",
		[HWBP_CTX_NMI] = "nmi",
	};
	struct hwbp_trace_text text;
	int count = preempt_count();

	/* Not every architecture's exception entry wakes RCU on an idle CPU. */
	if (!rcu_is_watching())
		return;

	text.context = contexts[hit->context];
	format_comm(text.comm, hit->comm);
	format_touch(&text, &hit->touch);

	/*
	 * A debug exception strikes under any lock, as an NMI does, but only some architectures
	 * account it as one. Tracing code needs to know: in an NMI it waits for no lock, and takes
	 * a nesting level of its own, so a hit inside ftrace or perf is not dropped as recursion.
	 */
	preempt_count_set(count | NMI_OFFSET);
	trace_hit(hit, origin, &text);
	preempt_count_set(count);
}

static void print_frame(struct trace_seq *seq, const char *prefix, unsigned long addr)
{
	trace_seq_printf(seq, "%s%pS", prefix, (void *)addr);
}

/* ftrace's line. It differs from the print format in giving the callers by name. */
static enum print_line_t print_hit(struct trace_iterator *iter, int flags,
				   struct trace_event *event)
{
	const struct trace_event_raw_hit *entry = (const void *)iter->ent;
	const char *base = (const char *)entry;
	const unsigned long *stack = (const void *)(base + (u16)entry->__data_loc_stack);
	struct trace_seq *seq = &iter->seq;
	unsigned int start = trace_seq_used(seq);
	unsigned int i;
	int ret;

	ret = trace_raw_output_prep(iter, event);
	if (ret != TRACE_TYPE_HANDLED)
		return ret;

	trace_seq_printf(seq, "watch=%s cpu=%u pid=%d comm=%s ctx=%s access=%s addr=0x%lx size=%u",
			 entry->watch, entry->cpu, entry->pid, entry->comm, entry->ctx,
			 entry->access, entry->addr, entry->size);
	trace_seq_puts(seq, base + (u16)entry->__data_loc_values);
	print_frame(seq, " pc=", entry->pc);
	for (i = 0; i < entry->depth; i++) {
		if (trace_seq_used(seq) - start > LINE_BUDGET) {
			trace_seq_puts(seq, ";...");
			break;
		}
		print_frame(seq, i ? ";" : " stack=", stack[i]);
	}
	trace_seq_printf(seq, "%s\n", base + (u16)entry->__data_loc_extra);

	return trace_handle_return(seq);
}

int hwbp_trace_init(void)
{
	/* There is no record to print yet. */
	event_hit.event.funcs->trace = print_hit;
	return 0;
}

/* The kernel disables the event, and discards its records, once the module's exit has run. */
void hwbp_trace_exit(void)
{
}

#endif /* CONFIG_EVENT_TRACING */
