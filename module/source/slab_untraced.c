// SPDX-License-Identifier: GPL-2.0
/*
 * Allocations that have no tracepoint: kmem_cache_alloc_bulk() and kmalloc_nolock().
 *
 * Such a call can give a watched object a new owner at any time until it returns, and it may sleep
 * or be preempted for any length of time. So a trigger at its entry points another at its return
 * address, and there the watch gives up its objects, before the caller can touch what it has got.
 *
 * That second trigger stays where it is while a call is on its way to it. A call from elsewhere
 * then cannot be followed, and the watch takes no objects until that call is known to have ended:
 * its stack is seen at the same depth again, or no task is found in the allocator. The same holds
 * for calls that may have begun while the triggers were off.
 */
#include <linux/sched/signal.h>
#include <linux/stacktrace.h>
#include "kernel/compat/slab.h"
#include "slab.h"

#define LOOK_TRIES	100
#define STACK_DEPTH	48

#define for_each_call(call, untraced) \
	for (call = (untraced)->calls + (untraced)->nr_calls; call-- > (untraced)->calls;)

/* Safe within for_each_call(), which goes backwards. */
static void forget(struct hwbp_untraced *untraced, struct hwbp_untraced_call *call)
{
	*call = untraced->calls[--untraced->nr_calls];
}

/* Code is running at @sp, so no call that began there or deeper on that stack still is. */
static void forget_below(struct hwbp_untraced *untraced, unsigned long sp)
{
	struct hwbp_untraced_call *call;

	for_each_call(call, untraced)
		if ((call->sp ^ sp) < THREAD_SIZE && call->sp <= sp)
			forget(untraced, call);
}

static unsigned int nr_followed(const struct hwbp_untraced *untraced)
{
	const struct hwbp_untraced_call *call;
	unsigned int count = 0;

	for_each_call(call, untraced)
		count += call->return_to == untraced->returned.addr;
	return count;
}

static void update_doubt(struct hwbp_slab_source *slab)
{
	struct hwbp_untraced *untraced = &slab->untraced;

	WRITE_ONCE(untraced->in_doubt,
		   untraced->unknown || nr_followed(untraced) != untraced->nr_calls);
	if (untraced->in_doubt)
		hwbp_slab_give_up_all(slab);
}

static void follow(struct hwbp_untraced *untraced, unsigned long sp, unsigned long return_to)
{
	/* In an NMI a move is put off until after the return. */
	if (return_to != untraced->returned.addr && !nr_followed(untraced) && !in_nmi() &&
	    hwbp_may_break(return_to))
		hwbp_binding_move(&untraced->returned, return_to);
	if (untraced->nr_calls == ARRAY_SIZE(untraced->calls))
		untraced->unknown = ++untraced->serial;
	else
		untraced->calls[untraced->nr_calls++] =
			(struct hwbp_untraced_call) { sp, return_to, ++untraced->serial };
}

static bool may_take_ours(const struct hwbp_slab_source *slab, const struct hwbp_binding *trigger,
			  const struct hwbp_call_regs *call)
{
	/* The size does not tell: kmalloc_nolock() falls back on a larger cache. */
	if (trigger == &slab->untraced.nolock)
		return slab->family.serves_kmalloc;
	return hwbp_slab_family_has(&slab->family, (const void *)(unsigned long)call->args[0]);
}

static void entry_reached(struct hwbp_source *source, const struct hwbp_binding *trigger,
			  const struct hwbp_call_regs *call)
{
	struct hwbp_slab_source *slab = to_slab(source);
	const bool ours = may_take_ours(slab, trigger, call);
	struct hwbp_irqflags irqflags;

	if ((!ours && !READ_ONCE(slab->untraced.in_doubt)) || !hwbp_slab_lock(slab, &irqflags))
		return;
	forget_below(&slab->untraced, call->sp);
	if (ours)
		follow(&slab->untraced, call->sp, call->return_to);
	update_doubt(slab);
	hwbp_slab_unlock(slab, &irqflags);
}

/* Also for a call whose entry was missed, because the triggers were off. */
static void return_reached(struct hwbp_source *source, const struct hwbp_binding *trigger,
			   const struct hwbp_call_regs *call)
{
	struct hwbp_slab_source *slab = to_slab(source);
	struct hwbp_irqflags irqflags;

	if (!hwbp_slab_lock(slab, &irqflags))
		return;
	hwbp_slab_give_up_all(slab);
	forget_below(&slab->untraced, call->sp);
	update_doubt(slab);
	hwbp_slab_unlock(slab, &irqflags);
}

void hwbp_slab_paused(struct hwbp_source *source, const struct hwbp_binding *trigger)
{
	struct hwbp_slab_source *slab = to_slab(source);
	struct hwbp_irqflags irqflags;

	if (!hwbp_slab_lock(slab, &irqflags))
		return;
	slab->untraced.unknown = ++slab->untraced.serial;
	update_doubt(slab);
	hwbp_slab_unlock(slab, &irqflags);
}

const struct hwbp_binding_calls hwbp_untraced_entry_calls = {
	.reached = entry_reached, .paused = hwbp_slab_paused
}, hwbp_untraced_return_calls = {
	.reached = return_reached, .paused = hwbp_slab_paused
};

/* No trigger fires in a kprobe's handler, which is just where kmalloc_nolock() is wanted. */
struct hwbp_tap hwbp_untraced_tap = { { HWBP_NOLOCK_NAMES }, hwbp_sources_tapped };

void hwbp_untraced_tapped(struct hwbp_source *source, unsigned int index, const unsigned long *args)
{
	if (to_slab(source)->family.serves_kmalloc)
		return_reached(source, NULL, &(struct hwbp_call_regs) {});
}

/* The same for all watches. */
static unsigned int (*walk_stack)(struct task_struct *task, unsigned long *store,
				  unsigned int size, unsigned int skip);
static struct hwbp_span allocators[2];

/* The allocator's frames are among the first, unless it is reclaiming. */
static bool is_allocating(struct task_struct *task)
{
	unsigned long stack[STACK_DEPTH];
	unsigned int depth = walk_stack ? walk_stack(task, stack, ARRAY_SIZE(stack), 0) : 0;

	while (depth--)
		if (hwbp_is_within(allocators[0], stack[depth]) ||
		    hwbp_is_within(allocators[1], stack[depth]))
			return true;
	return READ_ONCE(task->flags) & PF_MEMALLOC && !(task->flags & PF_KTHREAD);
}

struct look {
	struct task_struct *task;	/* NULL for whichever runs */
	bool is_done, found;
};

static void look_at_running(void *data)
{
	struct look *look = data;

	if (look->task && look->task != current)
		return;
	WRITE_ONCE(look->is_done, true);
	if (is_allocating(current))
		WRITE_ONCE(look->found, true);
}

/* A task that is running is looked at by its own CPU. One that never holds still stays in doubt. */
static bool may_be_allocating(struct task_struct *task)
{
	struct look look = { task };
	unsigned int tries;

	for (tries = 0; tries < LOOK_TRIES && !look.is_done; tries++) {
		const unsigned long switches = READ_ONCE(task->nvcsw) + READ_ONCE(task->nivcsw);

		/* Pairs with finish_task(): its stack is whole. */
		if (smp_load_acquire(&task->on_cpu)) {
			smp_call_function_single(task_cpu(task), look_at_running, &look, true);
			continue;
		}
		look.found = is_allocating(task);
		smp_rmb(); /* It has not run during the walk, if it is still off. */
		look.is_done = !smp_load_acquire(&task->on_cpu) && /* As above. */
			       switches == READ_ONCE(task->nvcsw) + READ_ONCE(task->nivcsw);
	}
	return look.found || !look.is_done;
}

static bool none_is_allocating(const struct hwbp_untraced *untraced)
{
	struct task_struct *process, *task;
	struct look look = {};

	walk_stack = hwbp_kernel_function_once("stack_trace_save_tsk");
	allocators[0] = hwbp_symbol_span(untraced->bulk.addr);
	allocators[1] = hwbp_symbol_span(untraced->nolock.addr);
	on_each_cpu(look_at_running, &look, true);
	guard(rcu)();
	for_each_process_thread(process, task)
		if (look.found || may_be_allocating(task))
			return false;
	return true;
}

void hwbp_untraced_look(struct hwbp_source *source)
{
	struct hwbp_slab_source *slab = to_slab(source);
	struct hwbp_untraced *untraced = &slab->untraced;
	const unsigned long serial = READ_ONCE(untraced->serial);
	struct hwbp_untraced_call *call;
	struct hwbp_irqflags irqflags;

	if (!READ_ONCE(source->running) || !READ_ONCE(untraced->in_doubt) ||
	    !hwbp_source_is_alert(source) || !none_is_allocating(untraced) ||
	    !hwbp_slab_lock(slab, &irqflags))
		return;
	for_each_call(call, untraced)
		if (call->serial <= serial)
			forget(untraced, call);
	if (untraced->unknown <= serial)
		untraced->unknown = 0;
	update_doubt(slab);
	hwbp_slab_unlock(slab, &irqflags);
}
