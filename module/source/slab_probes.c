// SPDX-License-Identifier: GPL-2.0
/*
 * The probes on the allocator's tracepoints, which run for every allocation or free. Most objects
 * are of no interest, so until one is, a probe calls nothing, takes no lock and reads no clock.
 * Then it gives the object a place in the watch, or takes that back.
 */
#include <linux/jiffies.h>
#include <linux/stacktrace.h>
#include "allocator.h"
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
	arch_spin_lock(&slab->source.lock);
	WRITE_ONCE(slab->locked_by, smp_processor_id() + 1);
	return true;
}

void hwbp_slab_unlock(struct hwbp_slab_source *slab, const struct hwbp_irqflags *irqflags)
{
	WRITE_ONCE(slab->locked_by, 0);
	arch_spin_unlock(&slab->source.lock);
	hwbp_exceptions_restore(irqflags);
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

static noinline void release_within(struct hwbp_slab_source *slab, unsigned long start,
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
			return release_within(slab, start, size);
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

static __always_inline void on_end(void *data, const struct hwbp_slab_event *event)
{
	if (may_hold(data, event->object))
		end_within(data, hwbp_arch_untag((unsigned long)event->object), 1);
}

static __always_inline bool is_wanted(const struct hwbp_slab_source *slab, unsigned long caller)
{
	return slab->takes_any || hwbp_text_set_has(&slab->by, caller - 1);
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
	       !hwbp_text_set_has(&slab->by, caller - 1))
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
	on_end(slab, &(struct hwbp_slab_event) { .object = object });
	/* A tracepoint names the cache that its caller gave, which may be the wrong one. */
	if (!READ_ONCE(slab->source.running) || !is_ours(slab, object))
		return;
	if (hwbp_slab_wraps(caller - 1))
		caller = past_wrappers(slab, caller);
	if (is_wanted(slab, caller) && !skip_if_full(slab))
		bind(slab, hwbp_arch_untag((unsigned long)object), caller);
}

/* The arguments rule out most objects, where there are any to go by. */
static __always_inline void on_begin(void *data, const struct hwbp_slab_event *event)
{
	struct hwbp_slab_source *slab = data;
	const unsigned int size = slab->family.size;

	if (HWBP_TRACEPOINTS_NAME_CACHE && event->by_cache ? event->cache != slab->family.named :
	    (event->taken && (size < event->asked || size > event->taken)) ||
	    !is_ours(slab, event->object))
		return;
	if (may_hold(slab, event->object) ||
	    (is_wanted(slab, event->site) ? event->object && !skip_if_full(slab) :
					    hwbp_slab_may_wrap(event->site - 1)))
		take(slab, event->site, event->object);
}

/* A free that is traced late has a trigger instead. */
static __always_inline void on_free(void *data, const struct hwbp_slab_event *event, bool begins)
{
	if (!event->by_cache || !HWBP_FREE_IS_TRACED_LATE)
		(begins ? on_begin : on_end)(data, event);
}

static void on_pages_free(void *data, struct page *page, unsigned int order)
{
	end_within(data, hwbp_arch_untag((unsigned long)page_address(page)), PAGE_SIZE << order);
}

#define on_free_begins(data, ...)	on_free(data, __VA_ARGS__, true)
#define on_free_ends(data, ...)		on_free(data, __VA_ARGS__, false)

HWBP_DEFINE_SLAB_PROBES(while_free, on_end, on_free_begins);
HWBP_DEFINE_SLAB_PROBES(while_live, on_begin, on_free_ends);
static_assert(hwbp_probe_fits(mm_page_free, on_pages_free));

const struct hwbp_probe hwbp_slab_probes[2][8] = {
	{ HWBP_SLAB_PROBES(while_free), { "mm_page_free", on_pages_free } },
	{ HWBP_SLAB_PROBES(while_live), { "mm_page_free", on_pages_free } },
};

/* The objects go first, while their ends are still seen. Their time is over: none is skipped. */
void hwbp_slab_stop(struct hwbp_source *source)
{
	release_within(to_slab(source), 0, ULONG_MAX);
}

void hwbp_slab_free_reached(struct hwbp_source *source, const struct hwbp_binding *trigger,
			    const struct hwbp_call_regs *call)
{
	(source->spec->when == HWBP_WHEN_LIVE ? while_live_kfree : while_free_kfree)
		(to_slab(source), call->return_to, (const void *)hwbp_call_arg(call, 1));
}
