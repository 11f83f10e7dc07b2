// SPDX-License-Identifier: GPL-2.0
/*
 * Exchanging a module's new objects for those of the arena. No text is patched.
 *
 * 1. The allocator's tracepoint tells of an object. If its stack shows that it is for the module,
 *    the probe points this CPU's breakpoint at the address to which the allocator will return.
 *    Nobody has stored the pointer yet, not even a wrapper such as devm_kmalloc().
 * 2. There the handler diverts the task into swap_object(), as if by a tail call of the allocator.
 * 3. That runs in the caller's own context, so it may construct the new object and free the first.
 *
 * Between 1 and 2 the task may be interrupted by code that allocates too, or be preempted and
 * moved. So the swaps wait on a list, and the breakpoint is for the running task's newest.
 */
#include <linux/delay.h>
#include <linux/module.h>
#include <linux/slab.h>

#include <trace/events/kmem.h>
#include <trace/events/sched.h>

#include "hit/throttle.h"
#include "kernel/compat/slab.h"
#include "kernel/slab_cache.h"
#include "kernel/tracepoints.h"
#include "slot/divert.h"
#include "check.h"
#include "heap.h"

/* Before the data of a struct devres, which is aligned for DMA. */
#define DEVRES_HEADER	128

/* Ours and the tracepoint's, before the allocator's own. */
#define PROBE_FRAMES	6

/* The arena's pages are of one node, and of any zone. */
#define GFP_PLACED	(__GFP_DMA | __GFP_DMA32 | __GFP_THISNODE)

/* An allocation, as its stack tells it. */
struct offer {
	const unsigned long *frames;	/* from the allocator's return address on */
	unsigned int depth;
	unsigned int header;
};

/* A function that ends in "return kmalloc()" is in no stack, but its caller's call shows it. */
static bool by_has(const struct hwbp_heap_source *heap, unsigned long return_to)
{
	return hwbp_functions_contain(&heap->by, return_to - 1) ||
	       hwbp_functions_contain(&heap->by, hwbp_arch_callee(return_to));
}

static bool is_owner(const struct hwbp_heap_source *heap, unsigned long return_to)
{
	return heap->module ? within_module(return_to - 1, heap->module) : by_has(heap, return_to);
}

static bool is_by(const struct hwbp_heap_source *heap, const unsigned long *frames,
		  unsigned int depth)
{
	const unsigned long *frame;

	if (!heap->source.spec->by[0])
		return true;
	/* What an interrupt allocates is not for the code that it has interrupted. */
	for (frame = frames; frame < frames + depth && !hwbp_arch_is_entry(*frame); frame++)
		if (hwbp_functions_contain(&heap->by, *frame - 1) ||
		    (is_owner(heap, *frame) && by_has(heap, *frame)))
			return true;
	return false;
}

/* Where @stack leaves the first run of frames in @text. Returns @depth if it has none. */
static unsigned int frames_after(const struct hwbp_text_set *text, const unsigned long *stack,
				 unsigned int depth)
{
	unsigned int i = 0;

	while (i < depth && !hwbp_text_set_has(text, stack[i] - 1))
		if (++i == PROBE_FRAMES)
			return depth;
	while (++i < depth && hwbp_text_set_has(text, stack[i] - 1))
		;
	return min(i, depth);
}

/* Fill in @offer if the allocation is the module's own, directly or through wrappers. */
static bool offer_read(const struct hwbp_heap_source *heap, const unsigned long *stack,
		       unsigned int depth, struct offer *offer)
{
	unsigned int i = frames_after(&hwbp_slab_text, stack, depth);

	*offer = (struct offer) { stack + i, depth - i };
	for (; i < depth; i++) {
		if (heap->module && is_owner(heap, stack[i]))
			return true;
		if (hwbp_text_set_has(&heap->kernel->devres, stack[i] - 1))
			offer->header = DEVRES_HEADER;
		else if (!hwbp_slab_wraps(stack[i] - 1) && !hwbp_slab_runs(stack[i] - 1))
			return is_owner(heap, stack[i]);
	}
	return false;
}

/* @size is what its caller may use. */
static bool size_is_wanted(const struct hwbp_spec *spec, size_t size)
{
	if (spec->size_max && (size < spec->size_min || size > spec->size_max))
		return false;
	return size >= spec->offset + (spec->len ?: 1);
}

/* The rest of these need the arena's lock. */

static struct hwbp_swap *swap_find(struct hwbp_heap_source *heap, const struct task_struct *task)
{
	struct hwbp_swap *swap;

	list_for_each_entry(swap, &heap->waiting, node)
		if (swap->task == task)
			return swap;
	return NULL;
}

static struct hwbp_swap *swap_of_running_code(struct hwbp_heap_source *heap)
{
	struct hwbp_swap *swap = swap_find(heap, current);

	return swap && swap->context == hwbp_hit_context() ? swap : NULL;
}

static void swap_drop(struct hwbp_swap *swap)
{
	hwbp_source_count(&swap->heap->source, HWBP_SKIPPED);
	list_move(&swap->node, &swap->heap->idle);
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
	while (!list_empty(&heap->waiting))
		swap_drop(list_first_entry(&heap->waiting, struct hwbp_swap, node));
}

static bool swap_is_possible(const struct hwbp_heap_source *heap, const struct offer *offer)
{
	const struct hwbp_cpu_binding *arena = this_cpu_ptr(heap->source.objects->binding.cpus);

	return hwbp_may_break(offer->frames[0]) && arena->live &&
	       !hwbp_throttle_is_strained(arena->account);
}

static void swap_begin(struct hwbp_heap_source *heap, const struct offer *offer,
		       const void *original, const struct hwbp_shape *shape)
{
	struct hwbp_swap *swap = swap_of_running_code(heap);

	/* A large allocation may be traced twice. Any other swap has missed its breakpoint. */
	if (swap && swap->original == original)
		list_move(&swap->node, &heap->idle);
	else if (swap)
		swap_drop(swap);

	swap = list_first_entry_or_null(&heap->idle, struct hwbp_swap, node);
	if (swap && shape && swap_is_possible(heap, offer)) {
		list_move(&swap->node, &heap->waiting);
		swap->task = current;
		swap->context = hwbp_hit_context();
		swap->return_to = offer->frames[0];
		swap->original = original;
		swap->shape = *shape;
		swap->allocated_by = hwbp_stacks_keep(heap->arena->stacks, offer->frames,
						      offer->depth);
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
	struct hwbp_quiet quiet;
	void *object;

	hwbp_arena_lock(arena, &quiet);
	object = hwbp_arena_take(arena, &swap->shape, swap->allocated_by);
	if (object)
		memcpy(object, original, swap->shape.layout.size);
	hwbp_source_count(&heap->source, object ? HWBP_BOUND : HWBP_SKIPPED);
	list_add(&swap->node, &heap->idle);
	heap->nr_swapping--;
	hwbp_arena_unlock(arena, &quiet);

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
			list_del(&swap->node);
			heap->nr_swapping++;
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

static bool cache_is_banned(const struct hwbp_heap_source *heap, const struct kmem_cache *cache)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(heap->banned); i++)
		if (cache == heap->banned[i])
			return true;
	return false;
}

/* @bucket is what kmalloc() made of @size, or 0 if @object is of a cache that its caller named. */
static noinline void heap_offer(struct hwbp_heap_source *heap, const void *object, size_t size,
				size_t bucket, gfp_t flags)
{
	unsigned long stack[PROBE_FRAMES + HWBP_STACK_MAX];
	struct hwbp_quiet quiet;
	struct hwbp_shape shape;
	struct offer offer;
	bool possible = !(flags & GFP_PLACED);

	if (ZERO_OR_NULL_PTR(object) || !READ_ONCE(heap->source.running) ||
	    !offer_read(heap, stack, hwbp_arch_callers(stack, ARRAY_SIZE(stack)), &offer) ||
	    !is_by(heap, offer.frames, offer.depth))
		return;

	if (bucket) {
		hwbp_shape_of_kmalloc(&shape, size, bucket);
	} else {
		struct kmem_cache *cache = (struct kmem_cache *)hwbp_slab_cache_of(object);

		possible &= hwbp_shape_of_cache(&shape, cache) && !cache_is_banned(heap, cache);
		size = shape.layout.size;
	}
	shape.header = offer.header;
	if (size <= offer.header || !size_is_wanted(heap->source.spec, size - offer.header))
		return;

	/* Such code may have interrupted the holder of the lock. */
	if (in_nmi() || !hwbp_arch_takes_breakpoints()) {
		hwbp_source_count(&heap->source, HWBP_SKIPPED);
		return;
	}

	hwbp_arena_lock(heap->arena, &quiet);
	possible &= size <= bucket || !bucket;
	swap_begin(heap, &offer, object, possible ? &shape : NULL);
	hwbp_arena_unlock(heap->arena, &quiet);
}

/* The probes run for each allocation and free in the machine. For most they call nothing. */

static __always_inline bool may_be_wanted(const struct hwbp_heap_source *heap, unsigned long site)
{
	return site - heap->text[0].addr <= heap->text[0].size ||
	       site - heap->text[1].addr <= heap->text[1].size ||
	       hwbp_text_set_may_have(&heap->callers, site - 1);
}

static void probe_kmalloc(void *heap, unsigned long site, const void *object, size_t size,
			  size_t bucket, gfp_t flags, int node)
{
	if (may_be_wanted(heap, site))
		heap_offer(heap, object, size, bucket, flags);
}

static void probe_cache_alloc(void *heap, unsigned long site, const void *object,
			      struct kmem_cache *cache, gfp_t flags, int node)
{
	if (may_be_wanted(heap, site))
		heap_offer(heap, object, 0, 0, flags);
}

/* Until Linux 6.1 it had the arguments of kmalloc. */
static void probe_old_cache_alloc(void *heap, unsigned long site, const void *object, size_t size,
				  size_t stride, gfp_t flags)
{
	probe_cache_alloc(heap, site, object, NULL, flags, NUMA_NO_NODE);
}

static void probe_kfree(void *data, unsigned long site, const void *object)
{
	struct hwbp_heap_source *heap = data;

	if (hwbp_arena_contains(heap->arena, (unsigned long)object))
		hwbp_heap_note_free(heap, (unsigned long)object, false);
}

static void probe_cache_free(void *data, unsigned long site, const void *object,
			     const struct kmem_cache *cache)
{
	struct hwbp_heap_source *heap = data;

	if (hwbp_arena_contains(heap->arena, (unsigned long)object))
		hwbp_heap_note_free(heap, (unsigned long)object, HWBP_FREE_IS_TRACED_LATE);
}

/*
 * Pages cannot be exchanged. The page allocator has no path on which a free leaves the page alone,
 * and an extra reference would change what the driver and page_pool see. So they are only counted.
 */
static void probe_pages(void *data, struct page *page, unsigned int order, gfp_t flags, int type)
{
	struct hwbp_heap_source *heap = data;
	unsigned long stack[2 * PROBE_FRAMES];
	unsigned int first, depth;

	if (!page || !READ_ONCE(heap->source.running))
		return;
	depth = hwbp_arch_callers(stack, ARRAY_SIZE(stack));
	first = frames_after(&heap->kernel->pages, stack, depth);
	if (first < depth && is_owner(heap, stack[first]) &&
	    is_by(heap, stack + first, depth - first) &&
	    size_is_wanted(heap->source.spec, PAGE_SIZE << order))
		hwbp_source_count(&heap->source, HWBP_SKIPPED);
}

static void probe_switch(void *data, bool preempt, struct task_struct *prev,
			 struct task_struct *next, unsigned int prev_state)
{
	struct hwbp_heap_source *heap = data;
	struct hwbp_quiet quiet;

	if (list_empty(&heap->waiting))
		return;
	hwbp_arena_lock(heap->arena, &quiet);
	swap_await(heap, next);
	hwbp_arena_unlock(heap->arena, &quiet);
}

/* A bulk allocation has no tracepoint, and hands its objects out through memory. */
static void bulk_reached(struct hwbp_source *source, const struct hwbp_binding *trigger,
			 const struct hwbp_call_regs *call)
{
	const struct hwbp_heap_source *heap = hwbp_heap_of(source);
	unsigned long left = call->args[2];

	if (READ_ONCE(source->running) && is_owner(heap, call->return_to))
		while (left--)
			hwbp_source_count(source, HWBP_SKIPPED);
}

const struct hwbp_binding_calls hwbp_heap_bulk_calls = { .reached = bulk_reached };

/*
 * krealloc() shrinks an object in place, and has no tracepoint for that. Its result is exchanged
 * for an object of the new size. That frees the first, so one that was already free shows too.
 */
static void resize_reached(struct hwbp_source *source, const struct hwbp_binding *trigger,
			   const struct hwbp_call_regs *call)
{
	const unsigned long addr = call->args[0], size = call->args[1];
	struct hwbp_heap_source *heap = hwbp_heap_of(source);
	struct hwbp_heap_cpu *cpu = this_cpu_ptr(heap->cpus);
	struct offer offer = { cpu->stack };
	struct hwbp_heap_place place;
	struct hwbp_shape shape;

	if (!READ_ONCE(source->running) || !hwbp_arena_contains(heap->arena, addr) ||
	    !size_is_wanted(source->spec, size))
		return;
	offer.depth = hwbp_heap_unwind(cpu, call->regs, call->pc, HWBP_CALLERS_MAX) ?: 1;
	cpu->stack[0] = call->return_to;

	arch_spin_lock(&heap->arena->lock);
	place = hwbp_arena_place(heap->arena, addr);
	shape = place.slab->shape;
	/* A caller that asks for what ksize() gave, as build_skb() does, counts on no move. */
	if (addr == place.addr && !shape.cache && size <= shape.layout.size &&
	    (size < shape.layout.size || place.object->state == HWBP_HEAP_FREED)) {
		hwbp_shape_of_kmalloc(&shape, size, roundup_pow_of_two(shape.layout.size));
		swap_begin(heap, &offer, (void *)addr, &shape);
	}
	arch_spin_unlock(&heap->arena->lock);
}

const struct hwbp_binding_calls hwbp_heap_resize_calls = { .reached = resize_reached };

static_assert(hwbp_probe_fits(kmalloc, probe_kmalloc));
static_assert(hwbp_probe_fits(kmem_cache_alloc, probe_cache_alloc));
static_assert(hwbp_probe_fits(kfree, probe_kfree));
static_assert(hwbp_probe_fits(kmem_cache_free, probe_cache_free));
static_assert(hwbp_probe_fits(mm_page_alloc, probe_pages));
static_assert(hwbp_probe_fits(sched_switch, probe_switch));

/* Those that a swap needs come before those that start one. */
static const struct hwbp_probe heap_probes[] = {
	{ "sched_switch", probe_switch },
	{ "kfree", probe_kfree },
	{ "kmem_cache_free", probe_cache_free },
	{ "mm_page_alloc", probe_pages },
	{ "kmalloc", probe_kmalloc },
	{ "kmem_cache_alloc",
	  HWBP_TRACEPOINTS_NAME_CACHE ? (void *)probe_cache_alloc : probe_old_cache_alloc },
	{ "kmalloc_node", HWBP_HAS_NODE_TRACEPOINTS ? probe_kmalloc : NULL },
	{ "kmem_cache_alloc_node", HWBP_HAS_NODE_TRACEPOINTS ? probe_old_cache_alloc : NULL },
};

int hwbp_heap_swaps_start(struct hwbp_heap_source *heap)
{
	return hwbp_probes_attach(heap_probes, ARRAY_SIZE(heap_probes), heap);
}

void hwbp_heap_swaps_stop(struct hwbp_heap_source *heap)
{
	struct hwbp_quiet quiet;
	bool busy;

	hwbp_probes_detach(heap_probes, ARRAY_SIZE(heap_probes), heap);
	do {
		hwbp_arena_lock(heap->arena, &quiet);
		swaps_drop_all(heap);
		busy = heap->nr_swapping;
		hwbp_arena_unlock(heap->arena, &quiet);
		if (busy)
			schedule_timeout_uninterruptible(1);
	} while (busy);
}
