// SPDX-License-Identifier: GPL-2.0
/* Hearing of each allocation and free, and telling by its stack whether it is the module's. */
#include <linux/hash.h>
#include "allocator.h"
#include "heap.h"

/* Ours and the tracepoint's, before the allocator's own. */
#define PROBE_FRAMES	6

/* The arena's pages are of one node, and of any zone. */
#define GFP_PLACED	(__GFP_DMA | __GFP_DMA32 | __GFP_THISNODE)

/* An allocation, as its stack tells it. */
struct offer {
	unsigned int first;		/* the frame to which the allocator returns */
	unsigned int header;
	bool may_break;			/* there */
};

/* A function that ends in "return kmalloc()" is in no stack, but its caller's call shows it. */
static bool by_has(const struct hwbp_heap_source *heap, unsigned long return_to)
{
	return hwbp_text_set_has(&heap->by, return_to - 1) ||
	       hwbp_text_set_has(&heap->by, hwbp_arch_callee(return_to));
}

static bool is_owner(const struct hwbp_heap_source *heap, unsigned long return_to)
{
	return heap->module ? within_module(return_to - 1, heap->module) : by_has(heap, return_to);
}

static __always_inline bool is_by(const struct hwbp_heap_source *heap, const unsigned long *frames,
				  unsigned int depth)
{
	const unsigned long *frame;

	if (!heap->source.spec->by[0])
		return true;
	/* What an interrupt allocates is not for the code that it has interrupted. */
	for (frame = frames; frame < frames + depth && !hwbp_arch_is_entry(*frame); frame++)
		if (hwbp_text_set_has(&heap->by, *frame - 1) ||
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

/* Does @stack lead from the allocator to the module, directly or through wrappers? */
static bool offer_search(const struct hwbp_heap_source *heap, const unsigned long *stack,
			 unsigned int depth, struct offer *offer)
{
	unsigned int i = frames_after(&hwbp_slab_text, stack, depth);

	*offer = (struct offer) { i, 0, i < depth && hwbp_may_break(stack[i]) };
	for (; i < depth; i++) {
		if (hwbp_text_set_has(&heap->kernel->devres, stack[i] - 1))
			offer->header = HWBP_DEVRES_HEADER;
		else if (!hwbp_slab_wraps(stack[i] - 1) && !hwbp_slab_runs(stack[i] - 1))
			return is_owner(heap, stack[i]);
	}
	return false;
}

/* The same. For a direct call from the module's lasting text, the answer is remembered. */
static bool offer_read(struct hwbp_heap_source *heap, unsigned long site,
		       const unsigned long *stack, unsigned int depth, struct offer *offer)
{
	unsigned long *memo = &heap->direct_calls[hash_long(site, ilog2(HWBP_DIRECT_CALLS))];
	const unsigned long first = READ_ONCE(*memo) - (site << BITS_PER_BYTE);

	if (first < depth && stack[first] == site) {
		*offer = (struct offer) { first, 0, true };
		return true;
	}
	if (!offer_search(heap, stack, depth, offer))
		return false;
	if (stack[offer->first] == site && offer->may_break &&
	    site - heap->text[0].addr < heap->text[0].size)
		WRITE_ONCE(*memo, (site << BITS_PER_BYTE) + offer->first);
	return true;
}

/*
 * While it serves the module, the allocator may get a sheaf or the like for itself. It also hands
 * a large request on to itself. Since Linux 6.1 that is traced a second time, with the true caller.
 * Since 6.15 so is one of kvmalloc(), which only the stack tells from a request of a mere wrapper.
 */
static bool is_allocators_own(unsigned long site, size_t size)
{
	return hwbp_slab_runs(site - 1) && !hwbp_slab_wraps(site - 1) &&
	       (HWBP_TRACEPOINTS_NAME_CACHE || size <= KMALLOC_MAX_CACHE_SIZE);
}

/* @size is what its caller may use. */
static bool size_is_wanted(const struct hwbp_spec *spec, size_t size)
{
	if (spec->size_max && (size < spec->size_min || size > spec->size_max))
		return false;
	return size >= spec->offset + (spec->len ?: 1);
}

static bool cache_is_banned(const struct hwbp_heap_source *heap, const struct kmem_cache *cache)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(heap->banned); i++)
		if (cache == heap->banned[i])
			return true;
	return false;
}

/* @bucket is what kmalloc() made of @size. Both are 0 for kmem_cache_alloc(). */
static noinline void heap_offer(struct hwbp_heap_source *heap, unsigned long site,
				const void *object, size_t size, size_t bucket, gfp_t flags)
{
	unsigned long stack[PROBE_FRAMES + HWBP_STACK_MAX];
	bool possible = object && !(flags & GFP_PLACED);
	struct hwbp_shape shape;
	struct offer offer;
	unsigned int depth;

	/* If a large request fails, kvmalloc() turns to vmalloc(). That counts as a skip. */
	if ((ZERO_OR_NULL_PTR(object) && size <= PAGE_SIZE) || !READ_ONCE(heap->source.running) ||
	    is_allocators_own(site, size))
		return;
	depth = hwbp_arch_callers(__builtin_frame_address(0), stack, ARRAY_SIZE(stack));
	if (size > KMALLOC_MAX_CACHE_SIZE && hwbp_slab_runs(site - 1) &&
	    frames_after(&heap->kernel->large, stack, depth) < depth)
		return;
	if (!offer_read(heap, site, stack, depth, &offer) ||
	    !is_by(heap, stack + offer.first, depth - offer.first))
		return;
	if (size) {
		possible &= size <= bucket;
		if (possible)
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
	guard(hwbp_arena)(heap->arena);
	hwbp_swap_begin(heap, stack + offer.first, depth - offer.first, object,
			possible && offer.may_break ? &shape : NULL);
}

/* The probes run for each allocation and free in the machine. For most they call nothing. */

static __always_inline void on_alloc(struct hwbp_heap_source *heap,
				     const struct hwbp_slab_event *event)
{
	const unsigned long site = event->site;

	if (site - heap->text[0].addr <= heap->text[0].size ||
	    site - heap->text[1].addr <= heap->text[1].size ||
	    hwbp_text_set_may_have(&heap->callers, site - 1))
		heap_offer(heap, site, event->object, event->asked, event->taken, event->flags);
}

static __always_inline void on_free(struct hwbp_heap_source *heap,
				    const struct hwbp_slab_event *event)
{
	if (hwbp_arena_contains(heap->arena, (unsigned long)event->object))
		hwbp_heap_note_free(heap, (unsigned long)event->object,
				    event->by_cache && HWBP_FREE_IS_TRACED_LATE);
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
	depth = hwbp_arch_callers(__builtin_frame_address(0), stack, ARRAY_SIZE(stack));
	first = frames_after(&heap->kernel->pages, stack, depth);
	if (first < depth && is_owner(heap, stack[first]) &&
	    is_by(heap, stack + first, depth - first) &&
	    size_is_wanted(heap->source.spec, PAGE_SIZE << order))
		hwbp_source_count(&heap->source, HWBP_SKIPPED);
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
	struct hwbp_heap_place place;
	struct hwbp_shape shape;
	unsigned int depth;

	if (!READ_ONCE(source->running) || !hwbp_arena_contains(heap->arena, addr) ||
	    !size_is_wanted(source->spec, size))
		return;
	depth = hwbp_unwind(call->regs, call->pc, cpu->stack, HWBP_CALLERS_MAX) ?: 1;
	cpu->stack[0] = call->return_to;
	arch_spin_lock(&heap->arena->lock);
	place = hwbp_arena_place(heap->arena, addr);
	shape = place.slab->shape;
	/* A caller that asks for what ksize() gave, as build_skb() does, counts on no move. */
	if (addr == place.addr && !shape.cache && size <= shape.layout.size &&
	    (size < shape.layout.size || place.object->state == HWBP_HEAP_FREED)) {
		hwbp_shape_of_kmalloc(&shape, size, roundup_pow_of_two(shape.layout.size));
		hwbp_swap_begin(heap, cpu->stack, depth, (void *)addr,
				hwbp_may_break(cpu->stack[0]) ? &shape : NULL);
	}
	arch_spin_unlock(&heap->arena->lock);
}

const struct hwbp_binding_calls hwbp_heap_resize_calls = { .reached = resize_reached };

HWBP_DEFINE_SLAB_PROBES(probe, on_alloc, on_free);
static_assert(hwbp_probe_fits(mm_page_alloc, probe_pages));

const struct hwbp_probe hwbp_heap_probes[] = {
	{ "mm_page_alloc", probe_pages }, HWBP_SLAB_PROBES(probe), {}
};
