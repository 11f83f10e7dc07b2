/* SPDX-License-Identifier: GPL-2.0 */
/* Private to the call source. call.c follows the calls, and call_setup.c has the operations. */
#ifndef HWBP_SOURCE_CALL_H
#define HWBP_SOURCE_CALL_H

#include "objects.h"

enum call_phase { CALL_OVER, CALL_IN_PROLOGUE, CALL_IN_BODY };

/**
 * struct call - a call that is followed, under the source's lock
 * @awaited: the trigger that waits for the end of its prologue, or for its return
 * @object: the place that it has
 * @phase: once it is over, the object of `from` stays bound
 * @task: that made it; only compared
 * @sp: at the function's first instruction
 * @return_to: likewise
 * @phys: of the watched address, for an argument of `during`
 * @gone: the watched address, once that has other users; set without the lock
 */
struct call {
	struct hwbp_binding awaited;
	struct hwbp_object *object;
	enum call_phase phase;
	const struct task_struct *task;
	unsigned long sp, return_to, gone;
	phys_addr_t phys;
};

/**
 * struct call_source - the calls of one function
 * @source: has a place for each of @calls
 * @entry: the trigger on the function
 * @end: the one on `until`, or on do_exit()
 * @task_dead: do_task_dead(), in which a task becomes dead
 * @prologue: of the function, for a target in its frame
 * @parts: likewise: the function's text, with such parts as NAME.cold, and its clones
 * @kretprobe: likewise: the trampoline that hides a return address from an old unwinder, or 0
 * @minds_frees: the target is in an argument of `during`, which the function may free
 * @release: hwbp_call_release(), for the code that hears of such a free
 * @in_allocator: the function is the slab allocator's own, so its frees and stores are wanted
 * @kfree: for an argument of `during`, without tracepoints: the trigger on that function
 * @cache_free: likewise, on kmem_cache_free()
 * @calls: one for each place
 */
struct call_source {
	struct hwbp_source source;
	struct hwbp_binding entry, end, kfree, cache_free;
	unsigned long task_dead;
	struct hwbp_prologue prologue;
	struct hwbp_text_set parts;
	unsigned long kretprobe;
	void (*release)(struct call *call);
	bool minds_frees, in_allocator;
	struct call calls[HWBP_OBJECTS_MAX];
};

#define to_calls(ptr)	container_of(ptr, struct call_source, source)
#define for_each_call(call, src) \
	for (call = to_calls(src)->calls; call < to_calls(src)->calls + (src)->nr_objects; call++)

static inline bool call_awaits_return(const struct hwbp_spec *spec)
{
	return spec->when == HWBP_WHEN_DURING || spec->base == HWBP_BASE_RETVAL;
}

static inline bool call_minds_frees(const struct hwbp_source *source)
{
	return container_of(source, struct call_source, source)->minds_frees;
}

extern const struct hwbp_call_triggers {
	struct hwbp_binding_calls entry, end, awaited, free;
} hwbp_call_triggers;

/* With the lock. Let go of @call and its object. */
void hwbp_call_release(struct call *call);

/* For struct hwbp_binding_calls. */
bool hwbp_call_is_hit(const struct hwbp_source *source, const struct hwbp_binding *binding,
		      const struct hwbp_span *span, unsigned long pc, const struct pt_regs *regs);

/* In the handler, for an access at @pc. Are the watched bytes, at @addr, still those of @call? */
enum call_life { CALL_LIVE, CALL_GONE, CALL_IN_DOUBT };

enum call_life hwbp_frame_life(const struct call_source *calls, const struct call *call,
			       unsigned long addr, unsigned long pc, const struct pt_regs *regs);
enum call_life hwbp_argument_life(const struct call_source *calls, const struct call *call,
				  unsigned long addr, unsigned long pc, const struct pt_regs *regs);

/* For the source's functions of these names, once its target is the function. */
int hwbp_frame_resolve(struct hwbp_source *source, struct hwbp_refusal *why);
int hwbp_frees_resolve(struct hwbp_source *source, struct hwbp_refusal *why);
void hwbp_frees_start(struct hwbp_source *source);
extern struct hwbp_tap hwbp_frees_tap;
void hwbp_frees_tapped(struct hwbp_source *source, unsigned int index, const unsigned long *args);
void hwbp_frees_reached(struct hwbp_source *source, const struct hwbp_binding *trigger,
			const struct hwbp_call_regs *regs);

/* Without tracepoints, once an object has come or gone. False if a free could pass unseen. */
bool hwbp_frees_follow(struct hwbp_source *source);

#endif
