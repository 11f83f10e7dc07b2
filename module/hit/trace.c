// SPDX-License-Identifier: GPL-2.0
/* The trace event hwbp:hit: kept hits, for ftrace, perf and BPF. */
#include "deliver.h"

#ifdef CONFIG_EVENT_TRACING

#include <linux/module.h>
#include <linux/perf_event.h>
#include <linux/preempt.h>
#include <linux/rcupdate.h>
#include <linux/string.h>
#include <linux/trace_events.h>

/* ftrace formats a line into one page, and drops what does not fit. */
#define FRAMES_TEXT_MAX	2560

/* Where a record keeps one of its dynamic arrays. */
#define entry_array(entry, name) ((const char *)(entry) + (u16)(entry)->__data_loc_##name)

/* The parts of a hit that are recorded as text, formatted once for all consumers; and its story. */
struct hwbp_trace_text {
	const struct hwbp_story *story;
	char comm[HWBP_COMM_TEXT_SIZE];
	char values[HWBP_VALUES_TEXT_SIZE];
	char extra[HWBP_EXTRA_TEXT_SIZE];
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

void hwbp_trace_hit(const struct hwbp_hit *hit, const struct hwbp_story *story,
		    struct pt_regs *origin)
{
	static const struct hwbp_story no_story;
	struct hwbp_trace_text text;
	int count = preempt_count();

	/* Not every architecture's exception entry wakes RCU on an idle CPU. */
	if (!rcu_is_watching())
		return;
	hwbp_comm_text(text.comm, sizeof(text.comm), hit->comm);
	hwbp_values_text(text.values, sizeof(text.values), &hit->info);
	hwbp_extra_text(text.extra, sizeof(text.extra), &hit->info, story);
	text.story = story ?: &no_story;

	/*
	 * A debug exception strikes under any lock, as an NMI does, but only some architectures
	 * account it as one. Tracing code needs to know: in an NMI it waits for no lock, and takes
	 * a nesting level of its own, so a hit inside ftrace or perf is not dropped as recursion.
	 */
	preempt_count_set(count | NMI_OFFSET);
	trace_hit(hit, origin, &text);
	preempt_count_set(count);
}

/* @array is @size bytes of return addresses, and may not be aligned. */
static void print_stack(struct trace_seq *seq, const char *key, const void *array, size_t size,
			u64 time, unsigned int room)
{
	const unsigned int end = trace_seq_used(seq) + room;
	unsigned long stack[HWBP_STACK_MAX];
	char frame[HWBP_FRAME_TEXT_SIZE];
	unsigned int i;

	memcpy(stack, array, min(size, sizeof(stack)));
	for (i = 0; i < min(size, sizeof(stack)) / sizeof(*stack); i++) {
		if (trace_seq_used(seq) > end) {
			trace_seq_puts(seq, ";...");
			break;
		}
		hwbp_caller_text(frame, sizeof(frame), stack, i, time);
		trace_seq_printf(seq, "%s%s", i ? ";" : key, frame);
	}
}

#define print_array(seq, entry, name, time, room)				\
	print_stack(seq, " " #name "=", entry_array(entry, name),		\
		    (entry)->__data_loc_##name >> 16, time, room)

/* ftrace's line. It differs from the print format in giving all the callers. */
static enum print_line_t print_hit(struct trace_iterator *iter, int flags,
				   struct trace_event *event)
{
	const struct trace_event_raw_hit *entry = (const void *)iter->ent;
	struct trace_seq *seq = &iter->seq;
	const unsigned int room = FRAMES_TEXT_MAX / (entry->since ? 3 : 1);
	char frame[HWBP_FRAME_TEXT_SIZE];
	int ret = trace_raw_output_prep(iter, event);

	if (ret != TRACE_TYPE_HANDLED)
		return ret;
	trace_seq_printf(seq, "watch=%s cpu=%u pid=%d comm=%s ctx=%s access=%s addr=0x%lx size=%u",
			 entry->watch, entry->cpu, entry->pid, entry->comm, entry->ctx,
			 entry->access, entry->addr, entry->size);
	trace_seq_puts(seq, entry_array(entry, values));
	hwbp_frame_text(frame, sizeof(frame), entry->pc, entry->time);
	trace_seq_printf(seq, " pc=%s", frame);
	print_array(seq, entry, stack, entry->time, room);
	trace_seq_puts(seq, entry_array(entry, extra));
	print_array(seq, entry, allocated_by, entry->since, room);
	print_array(seq, entry, freed_by, entry->since, room);
	trace_seq_putc(seq, '\n');
	return trace_handle_return(seq);
}

int hwbp_trace_init(void)
{
	/* There is no record to print yet. */
	event_hit.event.funcs->trace = print_hit;
	return 0;
}

#endif /* CONFIG_EVENT_TRACING */
