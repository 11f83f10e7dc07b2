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
 * its stack is seen at the same depth again, or its task has gone to sleep or has exited.
 */
#include <linux/rcupdate.h>

#include "kernel/tasks.h"
#include "slab.h"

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
		   untraced->overflowed || nr_followed(untraced) != untraced->nr_calls);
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
		untraced->overflowed = true;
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

const struct hwbp_binding_calls hwbp_untraced_entry_calls = {
	.reached = entry_reached, .paused = hwbp_slab_paused
}, hwbp_untraced_return_calls = {
	.reached = return_reached, .paused = hwbp_slab_paused
};

/* Outside reclaim, the allocator sleeps only uninterruptibly. */
static bool may_be_allocating(const struct hwbp_span *stack, struct task_struct *task)
{
	if (!hwbp_covers_stack(stack, task) || is_idle_task(task))
		return false;
	if (READ_ONCE(task->on_rq) || READ_ONCE(task->flags) & PF_MEMALLOC)
		return true;
	/* A state that was set before the call does not outlast the sleep that on_rq has shown. */
	smp_rmb();
	return strchr("RD", task_state_to_char(task));
}

void hwbp_untraced_poll(struct hwbp_slab_source *slab)
{
	struct hwbp_untraced *untraced = &slab->untraced;
	struct hwbp_untraced_call *call;
	struct hwbp_irqflags irqflags;
	unsigned long newest;
	unsigned int i;

	if (!READ_ONCE(untraced->in_doubt) || !hwbp_slab_lock(slab, &irqflags))
		return;
	newest = untraced->serial;
	i = untraced->nr_calls;
	hwbp_slab_unlock(slab, &irqflags);

	/* This outlasts the calls in interrupts and in idle tasks. */
	synchronize_rcu();

	while (i-- && hwbp_slab_lock(slab, &irqflags)) {
		const struct hwbp_untraced_call old = untraced->calls[i];
		const struct hwbp_span stack = { hwbp_arch_untag(old.sp) - 1, 1 };

		hwbp_slab_unlock(slab, &irqflags);
		if (old.serial > newest || hwbp_any_task(&stack, may_be_allocating) ||
		    !hwbp_slab_lock(slab, &irqflags))
			continue;
		for_each_call(call, untraced)
			if (call->serial == old.serial)
				forget(untraced, call);
		update_doubt(slab);
		hwbp_slab_unlock(slab, &irqflags);
	}
}
