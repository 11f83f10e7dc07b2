/* SPDX-License-Identifier: GPL-2.0 */
/* Private to the call source. call.c follows the calls, and call_setup.c has the operations. */
#ifndef HWBP_SOURCE_CALL_H
#define HWBP_SOURCE_CALL_H

#include "frees.h"

enum call_phase { CALL_OVER, CALL_IN_PROLOGUE, CALL_IN_BODY };

/**
 * struct call - a call that is followed, under the source's lock
 * @awaited: the trigger that waits for the end of its prologue, or for its return
 * @object: the place that it has
 * @phase: once it is over, the object of `from` stays bound
 * @task: that made it; only compared
 * @sp: at the function's first instruction
 * @return_to: likewise
 * @gone: the watched address, once that has other users; set without the lock
 */
struct call {
	struct hwbp_binding awaited;
	struct hwbp_object *object;
	enum call_phase phase;
	const struct task_struct *task;
	unsigned long sp, return_to, gone;
};

/**
 * struct call_source - the calls of one function
 * @source: has a place for each of @calls
 * @entry: the trigger on the function
 * @end: the one on `until`, or on do_exit()
 * @task_dead: do_task_dead(), in which a task becomes dead
 * @prologue: of the function, for a target in its frame
 * @frees: for an argument of `during`; its source is NULL otherwise
 * @calls: one for each place
 */
struct call_source {
	struct hwbp_source source;
	struct hwbp_binding entry, end;
	unsigned long task_dead;
	struct hwbp_prologue prologue;
	struct hwbp_frees frees;
	struct call calls[HWBP_OBJECTS_MAX];
};

#define to_calls(ptr)	container_of(ptr, struct call_source, source)
#define for_each_call(call, src) \
	for (call = to_calls(src)->calls; call < to_calls(src)->calls + (src)->nr_objects; call++)

static inline bool call_awaits_return(const struct hwbp_spec *spec)
{
	return spec->when == HWBP_WHEN_DURING || spec->base == HWBP_BASE_RETVAL;
}

extern const struct hwbp_call_triggers {
	struct hwbp_binding_calls entry, end, awaited, free;
} hwbp_call_triggers;

/* For struct hwbp_binding_calls and struct hwbp_frees. */
bool hwbp_call_argument_is_hit(const struct hwbp_source *source, const struct hwbp_binding *binding,
			       const struct hwbp_span *span, unsigned long pc,
			       const struct pt_regs *regs);
bool hwbp_call_frame_is_hit(const struct hwbp_source *source, const struct hwbp_binding *binding,
			    const struct hwbp_span *span, unsigned long pc,
			    const struct pt_regs *regs);
void hwbp_call_freed(struct hwbp_object *object, unsigned long addr);

/* In a task. Let go of every call and object. */
void hwbp_calls_release(struct hwbp_source *source);

#endif
