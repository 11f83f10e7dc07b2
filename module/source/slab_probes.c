// SPDX-License-Identifier: GPL-2.0
/*
 * The probes on the allocator's tracepoints, which run for every allocation or free. Most objects
 * are of no interest, so until one is, a probe calls nothing, takes no lock and reads no clock.
 * Then it gives the object a place in the watch, or takes that back.
 */
#include <linux/jiffies.h>
#include <linux/mm.h>
#include <linux/sched/clock.h>
#include <linux/slab.h>
#include <linux/stacktrace.h>

#include <trace/events/kmem.h>

#include "kernel/compat/slab.h"
#include "slab.h"

/* Enough for the probe, the allocator and the deepest nest of wrappers. */
#define WRAPPER_FRAMES	16

/* Which bit of @hashes stands for the object at @base. */
static __always_inline unsigned int slab_hash(unsigned long base)
{
	return (base ^ base >> 6) >> 6 & (BITS_PER_LONG - 1);
}

bool hwbp_slab_lock(struct hwbp_slab_source *slab, struct hwbp_irqflags *irqflags)
{
	hwbp_exceptions_off(irqflags);
	if (READ_ONCE(slab->locked_by) == smp_processor_id() + 1) {
		hwbp_exceptions_restore(irqflags);
		return false;
	}
	hwbp_source_lock(&slab->source);
	WRITE_ONCE(slab->locked_by, smp_processor_id() + 1);
	return true;
}

void hwbp_slab_unlock(struct hwbp_slab_source *slab, const struct hwbp_irqflags *irqflags)
{
	WRITE_ONCE(slab->locked_by, 0);
	hwbp_source_leave(&slab->source, irqflags);
}

/* The probes read all of this without the lock. */
static void set_base(struct hwbp_slab_source *slab, struct hwbp_object *object, unsigned long base)
{
	unsigned long hashes = 0;

	WRITE_ONCE(slab->full_until, 0);
	WRITE_ONCE(object->base, base);
	hwbp_for_each_object(object, &slab->source)
		if (object->base)
			hashes |= BIT(slab_hash(object->base));
	WRITE_ONCE(slab->hashes, hashes);
}

static void give_up(struct hwbp_slab_source *slab, struct hwbp_object *object)
{
	hwbp_object_give_up(&slab->source, object);
	set_base(slab, object, 0);
}

void hwbp_slab_give_up_all(struct hwbp_slab_source *slab)
{
	struct hwbp_object *object;

	hwbp_for_each_object(object, &slab->source)
		give_up(slab, object);
}

noinline void hwbp_slab_release_within(struct hwbp_slab_source *slab, unsigned long start,
				       unsigned long size)
{
	struct hwbp_object *object;
	struct hwbp_irqflags irqflags;

	if (!hwbp_slab_lock(slab, &irqflags))
		return;
	hwbp_for_each_object(object, &slab->source) {
		if (object->base - start < size) {
			hwbp_object_release(object);
			set_base(slab, object, 0);
		}
	}
	hwbp_slab_unlock(slab, &irqflags);
}

/* The same, but it takes no lock unless there is such an object. */
static noinline void end_within(struct hwbp_slab_source *slab, unsigned long start,
				unsigned long size)
{
	const struct hwbp_object *object;

	hwbp_for_each_object(object, &slab->source)
		if (unlikely(READ_ONCE(object->base) - start < size) && start)
			return hwbp_slab_release_within(slab, start, size);
}

static enum hwbp_outcome place(struct hwbp_slab_source *slab, unsigned long base,
			       unsigned long caller)
{
	struct hwbp_source *source = &slab->source;
	const unsigned long addr = base + source->spec->offset;
	struct hwbp_object *object;

	/* KFENCE's page goes to an object at another address, with no tracepoint for this one. */
	if (slab->untraced.in_doubt || hwbp_is_kfence(base))
		return HWBP_SKIPPED;

	object = hwbp_object_place(source);
	if (!object) {
		/* The present tick may be nearly over. */
		WRITE_ONCE(slab->full_until,
			   jiffies + div_u64(hwbp_objects_held_ns(source), TICK_NSEC) - 1);
		return HWBP_SKIPPED;
	}

	if (slab->holds_tasks && !hwbp_may_bind_in_task(&object->binding, addr, base))
		return HWBP_SKIPPED;
	give_up(slab, object);
	if (hwbp_object_bind(source, object, addr, caller) != HWBP_BOUND)
		return HWBP_SKIPPED;
	object->since = local_clock();
	set_base(slab, object, base);
	return HWBP_BOUND;
}

/* Watch the object at @base if that is possible, and count it. */
static noinline void bind(struct hwbp_slab_source *slab, unsigned long base, unsigned long caller)
{
	struct hwbp_irqflags irqflags;

	if (!hwbp_slab_lock(slab, &irqflags))
		return;
	if (READ_ONCE(slab->source.running))
		hwbp_source_count(&slab->source, place(slab, base, caller));
	hwbp_slab_unlock(slab, &irqflags);
}

static __always_inline bool may_hold(const struct hwbp_slab_source *slab, const void *object)
{
	return READ_ONCE(slab->hashes) >> slab_hash((unsigned long)object) & 1;
}

static __always_inline void probe_end(void *data, unsigned long caller, const void *object)
{
	if (may_hold(data, object))
		end_within(data, hwbp_arch_untag((unsigned long)object), 1);
}

static __always_inline bool is_wanted(const struct hwbp_slab_source *slab, unsigned long caller)
{
	if (slab->by.count)
		return hwbp_functions_contain(&slab->by, caller - 1);
	/* The functions of `by` may be in a module that is not loaded. */
	return !slab->source.spec->by[0];
}

/* True if there is no place for a wanted object, which then counts as skipped. */
static __always_inline bool skip_if_full(struct hwbp_slab_source *slab)
{
	/* time_before() would give each probe a stack frame, for its check of types. */
	if ((long)(jiffies - READ_ONCE(slab->full_until)) >= 0)
		return false;
	hwbp_source_count(&slab->source, HWBP_SKIPPED);
	return true;
}

/* On whose behalf the wrapper at @caller works. A wrapper that `by` names is the answer itself. */
static noinline unsigned long past_wrappers(const struct hwbp_slab_source *slab,
					    unsigned long caller)
{
	unsigned long stack[WRAPPER_FRAMES];
	const unsigned int depth = stack_trace_save(stack, ARRAY_SIZE(stack), 0);
	unsigned int i = 0;

	while (i < depth && stack[i] != caller)
		i++;
	while (++i < depth && hwbp_slab_wraps(caller - 1) &&
	       !hwbp_functions_contain(&slab->by, caller - 1))
		caller = stack[i];
	return caller;
}

static __always_inline bool is_ours(const struct hwbp_slab_source *slab, const void *object)
{
	return hwbp_slab_family_has(&slab->family, hwbp_slab_cache_of(object));
}

static noinline void take(struct hwbp_slab_source *slab, unsigned long caller, const void *object)
{
	/* Its last time may have ended without a tracepoint. */
	probe_end(slab, caller, object);

	/* A tracepoint names the cache that its caller gave, which may be the wrong one. */
	if (!READ_ONCE(slab->source.running) || !is_ours(slab, object))
		return;
	if (hwbp_slab_wraps(caller - 1))
		caller = past_wrappers(slab, caller);
	if (is_wanted(slab, caller) && !skip_if_full(slab))
		bind(slab, hwbp_arch_untag((unsigned long)object), caller);
}

/* @object is said to be of a watched cache. It is NULL if the allocation has failed. */
static __always_inline void offer(struct hwbp_slab_source *slab, unsigned long caller,
				  const void *object)
{
	if (may_hold(slab, object) ||
	    (is_wanted(slab, caller) ? object && !skip_if_full(slab) :
				       hwbp_slab_may_wrap(caller - 1)))
		take(slab, caller, object);
}

static __always_inline void probe_begin(void *data, unsigned long caller, const void *object)
{
	if (is_ours(data, object))
		offer(data, caller, object);
}

static void probe_begin_sized(void *data, unsigned long caller, const void *object, size_t asked,
			      size_t taken, gfp_t flags, int node)
{
	const struct hwbp_slab_source *slab = data;

	if (asked <= slab->family.size && slab->family.size <= taken)
		probe_begin(data, caller, object);
}

static void probe_end_sized(void *data, unsigned long caller, const void *object, size_t asked,
			    size_t taken, gfp_t flags, int node)
{
	probe_end(data, caller, object);
}

static void probe_begin_from(void *data, unsigned long caller, const void *object,
			     struct kmem_cache *cache, gfp_t flags, int node)
{
	struct hwbp_slab_source *slab = data;

	if (cache == slab->family.named)
		offer(slab, caller, object);
}

static void probe_end_from(void *data, unsigned long caller, const void *object,
			   struct kmem_cache *cache, gfp_t flags, int node)
{
	probe_end(data, caller, object);
}

static void probe_begin_into(void *data, unsigned long caller, const void *object,
			     const struct kmem_cache *cache)
{
	struct hwbp_slab_source *slab = data;

	if (cache == slab->family.named)
		offer(slab, caller, object);
}

static void probe_end_into(void *data, unsigned long caller, const void *object,
			   const struct kmem_cache *cache)
{
	probe_end(data, caller, object);
}

static void probe_end_pages(void *data, struct page *page, unsigned int order)
{
	end_within(data, hwbp_arch_untag((unsigned long)page_address(page)), PAGE_SIZE << order);
}

enum slab_event { ALLOCATES, FREES, FREES_PAGES };

static const struct slab_tracepoint {
	const char *name;
	enum slab_event event;
	bool wanted;
	void *begin, *end;	/* @begin rules out most objects by the later arguments */
} tracepoints[] = {
	{ "kmalloc", ALLOCATES, true, probe_begin_sized, probe_end_sized },
	{ "kmem_cache_alloc", ALLOCATES, true, probe_begin_from, probe_end_from },
	{ "kmalloc_node", ALLOCATES, HWBP_HAS_NODE_TRACEPOINTS, probe_begin, probe_end },
	{ "kmem_cache_alloc_node", ALLOCATES, HWBP_HAS_NODE_TRACEPOINTS, probe_begin, probe_end },
	{ "kfree", FREES, true, probe_begin, probe_end },
	{ "kmem_cache_free", FREES, !HWBP_FREE_IS_TRACED_LATE, probe_begin_into, probe_end_into },
	{ "mm_page_free", FREES_PAGES, true, NULL, probe_end_pages },
};

/* Each pair of probes has one type. */
static_assert(hwbp_probe_fits(kmalloc, probe_end_sized));
static_assert(hwbp_probe_fits(kmem_cache_alloc, probe_end_from));
static_assert(hwbp_probe_fits(kfree, probe_end));
static_assert(hwbp_probe_fits(kmem_cache_free, probe_end_into));
static_assert(hwbp_probe_fits(mm_page_free, probe_end_pages));

static bool begins_at(const struct hwbp_slab_source *slab, enum slab_event event)
{
	return (event == FREES) == (slab->source.spec->when == HWBP_WHEN_FREE);
}

static void *probe_of(const struct hwbp_slab_source *slab, const struct slab_tracepoint *point)
{
	if (!point->wanted)
		return NULL;
	if (!point->begin || !begins_at(slab, point->event))
		return point->end;
	return HWBP_TRACEPOINTS_NAME_CACHE ? point->begin : (void *)probe_begin;
}

static_assert(ARRAY_SIZE(tracepoints) == HWBP_SLAB_PROBES);

int hwbp_slab_probes_attach(struct hwbp_slab_source *slab)
{
	unsigned int i;

	for (i = 0; i < HWBP_SLAB_PROBES; i++) {
		slab->probes[i].tracepoint = tracepoints[i].name;
		slab->probes[i].function = probe_of(slab, &tracepoints[i]);
	}
	return hwbp_probes_attach(slab->probes, HWBP_SLAB_PROBES, slab);
}

static void free_reached(struct hwbp_source *source, const struct hwbp_binding *trigger,
			 const struct hwbp_call_regs *call)
{
	const void *object = (const void *)hwbp_call_arg(call, 1);
	struct hwbp_slab_source *slab = to_slab(source);

	if (begins_at(slab, FREES))
		probe_begin(slab, call->return_to, object);
	else
		probe_end(slab, call->return_to, object);
}

void hwbp_slab_paused(struct hwbp_source *source, const struct hwbp_binding *trigger)
{
	struct hwbp_slab_source *slab = to_slab(source);
	struct hwbp_irqflags irqflags;

	if (!hwbp_slab_lock(slab, &irqflags))
		return;
	hwbp_slab_give_up_all(slab);
	hwbp_slab_unlock(slab, &irqflags);
}

const struct hwbp_binding_calls hwbp_slab_free_calls = {
	.reached = free_reached,
	.paused = hwbp_slab_paused,
};
