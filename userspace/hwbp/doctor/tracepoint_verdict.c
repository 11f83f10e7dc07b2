// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <linux/perf_event.h>
#include <string.h>

#include "checks.h"

/* The tracepoint's probe, its iterator and __set_task_comm() may precede the expected caller. */
#define SHALLOW_STACK	8

#define FETCH_REGS	"give the kernel's perf_arch_fetch_caller_regs() the fixes from mainline"
#define UNWINDER	"build the kernel to unwind by frame pointers, or " FETCH_REGS

static bool have_samples(const struct board *board, const struct tracepoint_facts *tracepoint,
			 struct verdict *verdict)
{
	if (tracepoint->tracefs_error)
		verdict_skip(verdict, "tracefs does not give " TRACEPOINT_NAME ": %s",
			     strerror(tracepoint->tracefs_error));
	else if (tracepoint->error)
		verdict_refused(verdict, "the tracepoint " TRACEPOINT_NAME, tracepoint->error);
	else if (tracepoint->count < TRACEPOINT_SAMPLES)
		verdict_fault(verdict, "stop BPF programs that filter it, or update the kernel",
			      TRACEPOINT_NAME " was passed %d times, and gave %u samples",
			      TRACEPOINT_SAMPLES, tracepoint->count);
	else if (!board_address(board, "_etext"))
		verdict_skip(verdict, "/proc/kallsyms does not say where the kernel's text is");
	return verdict->outcome == OUTCOME_PASS;
}

static void judge_ip(const struct board *board, const struct sample *sample,
		     struct verdict *verdict)
{
	unsigned int mode = sample->misc & PERF_RECORD_MISC_CPUMODE_MASK;

	if (!board_function(board, sample->ip))
		verdict_fault(verdict, FETCH_REGS,
			      "a tracepoint sample has IP 0x%" PRIx64 ", which is not kernel text",
			      sample->ip);
	if (mode != PERF_RECORD_MISC_KERNEL)
		verdict_fault(verdict, FETCH_REGS,
			      "a tracepoint sample is marked as %s mode, so perf resolves no symbol",
			      mode == PERF_RECORD_MISC_USER ? "user" : "other than kernel");
}

void judge_sample_ip(const struct board *board, const union facts *facts, struct verdict *verdict)
{
	const struct tracepoint_facts *tracepoint = &facts->tracepoint;

	if (!have_samples(board, tracepoint, verdict))
		return;
	for (unsigned int i = 0; i < tracepoint->count; i++) {
		judge_ip(board, &tracepoint->samples[i], verdict);
		if (verdict->outcome == OUTCOME_FAIL)
			return;
	}
	verdict_summary(verdict, "%u samples of " TRACEPOINT_NAME " are in kernel text and mode",
			tracepoint->count);
}

/* Compilers add suffixes such as ".isra.0", ".llvm.123" and "$hash". */
static bool is_caller(const struct symbol *function)
{
	size_t len = strcspn(function->name, ".$");

	return len == strlen(TRACEPOINT_CALLER) && !strncmp(function->name, TRACEPOINT_CALLER, len);
}

/* Returns the number of frames. */
static unsigned int judge_chain(const struct board *board, const struct sample *sample,
				const char *remedy, struct verdict *verdict)
{
	unsigned int frames = 0;
	bool found = false;

	/* A marker opens the kernel's part. The next one starts what is beyond the system call. */
	for (unsigned int i = 1; i < sample->depth && sample->chain[0] == PERF_CONTEXT_KERNEL &&
	     sample->chain[i] < PERF_CONTEXT_MAX; i++) {
		const struct symbol *function = board_function(board, sample->chain[i]);

		if (!sample->chain[i] && board->arch->blank_frames)
			continue;
		if (!function) {
			verdict_fault(verdict, remedy,
				      "frame %u of a call chain is 0x%" PRIx64 ", not kernel text",
				      i - 1, sample->chain[i]);
			return 0;
		}
		found |= is_caller(function);
		frames++;
	}

	if (!frames)
		verdict_fault(verdict, remedy, "a tracepoint sample has no kernel call chain");
	else if (!found)
		verdict_fault(verdict, remedy,
			      "a call chain of %u frames lacks the caller " TRACEPOINT_CALLER,
			      frames);
	return frames;
}

void judge_call_chain(const struct board *board, const union facts *facts, struct verdict *verdict)
{
	const struct tracepoint_facts *tracepoint = &facts->tracepoint;
	const char *remedy = tracepoint->max_stack < SHALLOW_STACK ?
			     "raise kernel.perf_event_max_stack, whose default is 127" : UNWINDER;
	unsigned int frames = 0;

	if (!have_samples(board, tracepoint, verdict))
		return;
	for (unsigned int i = 0; i < tracepoint->count; i++) {
		frames = judge_chain(board, &tracepoint->samples[i], remedy, verdict);
		if (verdict->outcome == OUTCOME_FAIL)
			return;
	}
	verdict_summary(verdict, "all %u frames resolve, and " TRACEPOINT_CALLER " is among them",
			frames);
}
