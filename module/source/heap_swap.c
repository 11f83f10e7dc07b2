// SPDX-License-Identifier: GPL-2.0
/*
 * Exchanging a module's new objects for those of the arena. No text is patched.
 *
 * 1. heap_probes.c is told of an object for the module, and has this CPU's breakpoint pointed at
 *    the address to which the allocator will return.
 *    Nobody has stored the pointer yet, not even a wrapper such as devm_kmalloc().
 * 2. There the handler diverts the task into swap_object(), as if by a tail call of the allocator.
 * 3. That runs in the caller's own context, so it may construct the new object and free the first.
 *
 * Between 1 and 2 the task may be interrupted by code that allocates too, or be preempted and
 * moved. So the swaps wait on a list, and the breakpoint is for the running task's newest.
 */
#include <linux/tracepoint.h>
#include "hit/gap.h"
#include "heap.h"

/* Asking the throttle reads the clock. */
#define SWAPS_PER_LOOK	16

/* These need the arena's lock. */

static struct hwbp_swap *swap_find(struct hwbp_heap_source *heap, const struct task_struct *task)
{
	struct hwbp_swap *swap;

	hlist_for_each_entry(swap, &heap->waiting, node)
		if (swap->task == task)
			return swap;
	return NULL;
}

static __always_inline struct hwbp_swap *swap_of_running_code(struct hwbp_heap_source *heap)
{
	struct hwbp_swap *swap = swap_find(heap, current);

	return swap && swap->context == hwbp_hit_context() ? swap : NULL;
}

static void swap_move(struct hwbp_swap *swap, struct hlist_head *list)
{
	__hlist_del(&swap->node);
	hlist_add_head(&swap->node, list);
}

static void swap_drop(struct hwbp_swap *swap)
{
	hwbp_source_count(&swap->heap->source, HWBP_SKIPPED);
	swap_move(swap, &swap->heap->idle);
}

/* Set this CPU's breakpoint for @task. A swap that it would miss is dropped. */
static void swap_await(struct hwbp_heap_source *heap, const struct task_struct *task)
{
	struct hwbp_swap *swap;

	while ((swap = swap_find(heap, task))) {
		if (hwbp_binding_point(&heap->swap_trigger, swap->return_to))
			return;
		swap_drop(swap);
	}
	hwbp_binding_point(&heap->swap_trigger, 0);
}

static void swaps_drop_all(struct hwbp_heap_source *heap)
{
	while (!hlist_empty(&heap->waiting))
		swap_drop(hlist_entry(heap->waiting.first, struct hwbp_swap, node));
}

/* Taking fewer objects is better than a pause, which would lose sight of all of them. */
static bool swap_is_affordable(const struct hwbp_heap_source *heap)
{
	const struct hwbp_cpu_binding *arena = this_cpu_ptr(heap->source.objects->binding.cpus);
	struct hwbp_heap_cpu *cpu = this_cpu_ptr(heap->cpus);

	if (!arena->live || (!cpu->swaps_allowed && hwbp_throttle_is_strained(arena->account)))
		return false;
	cpu->swaps_allowed = (cpu->swaps_allowed - 1) % SWAPS_PER_LOOK;
	return true;
}

void hwbp_swap_begin(struct hwbp_heap_source *heap, const unsigned long *frames, unsigned int depth,
		     const void *original, const struct hwbp_shape *shape)
{
	struct hwbp_swap *swap = swap_of_running_code(heap);

	/* It has missed its breakpoint. */
	if (swap)
		swap_drop(swap);
	swap = hlist_entry_safe(heap->idle.first, struct hwbp_swap, node);
	if (swap && shape && swap_is_affordable(heap)) {
		swap_move(swap, &heap->waiting);
		swap->task = current;
		swap->context = hwbp_hit_context();
		swap->return_to = frames[0];
		swap->original = original;
		swap->shape = *shape;
		swap->allocated_by = hwbp_stacks_keep(heap->arena->stacks, frames, depth);
	} else {
		hwbp_source_count(&heap->source, HWBP_SKIPPED);
	}
	swap_await(heap, current);
}

/* The diverted return. The copy is made with debug exceptions masked, so that it does not trap. */
static void *swap_object(void *original, void *data)
{
	struct hwbp_swap *swap = data;
	struct hwbp_heap_source *heap = swap->heap;
	struct kmem_cache *cache = swap->shape.cache;
	struct hwbp_arena *arena = heap->arena;
	void *object;

	scoped_guard(hwbp_arena, arena) {
		object = hwbp_arena_take(arena, &swap->shape, swap->allocated_by);
		if (object)
			memcpy(object, original, swap->shape.layout.size);
		hwbp_source_count(&heap->source, object ? HWBP_BOUND : HWBP_SKIPPED);
		swap_move(swap, &heap->idle);
	}
	/* From here on the watch may have gone. */
	if (!object)
		return original;
	if (!cache) {
		kfree(original);
		return object;
	}
	hwbp_cache_construct(cache, object);
	kmem_cache_free(cache, original);
	return object;
}

/* Other code may pass here: an interrupt of the task, or a task that has since been moved. */
static void swap_reached(struct hwbp_source *source, const struct hwbp_binding *trigger,
			 const struct hwbp_call_regs *call)
{
	struct hwbp_heap_source *heap = hwbp_heap_of(source);
	struct hwbp_swap *swap;

	arch_spin_lock(&heap->arena->lock);
	swap = swap_of_running_code(heap);
	if (swap && swap->return_to == call->pc) {
		/* Another heap watch may have been first. */
		if (call->args[0] == (unsigned long)swap->original) {
			swap_move(swap, &heap->running);
			hwbp_arch_divert(call->regs, swap_object, swap);
		} else {
			swap_drop(swap);
		}
	}
	swap_await(heap, current);
	arch_spin_unlock(&heap->arena->lock);
}

static void swap_paused(struct hwbp_source *source, const struct hwbp_binding *trigger)
{
	struct hwbp_heap_source *heap = hwbp_heap_of(source);

	arch_spin_lock(&heap->arena->lock);
	swaps_drop_all(heap);
	arch_spin_unlock(&heap->arena->lock);
}

const struct hwbp_binding_calls hwbp_heap_swap_calls = {
	.reached = swap_reached,
	.paused = swap_paused,
};

void hwbp_swaps_switch(struct hwbp_source *source, const struct task_struct *next)
{
	struct hwbp_heap_source *heap = hwbp_heap_of(source);

	if (hlist_empty(&heap->waiting))
		return;
	guard(hwbp_arena)(heap->arena);
	swap_await(heap, next);
}

/* Drop the swaps that wait, and sleep until those that run are done. */
void hwbp_swaps_end(struct hwbp_source *source)
{
	struct hwbp_heap_source *heap = hwbp_heap_of(source);

	/* A probe or a trigger may have found the source running. */
	tracepoint_synchronize_unregister();
	for (;; schedule_timeout_uninterruptible(1)) {
		guard(hwbp_arena)(heap->arena);
		swaps_drop_all(heap);
		if (hlist_empty(&heap->running))
			return;
	}
}
