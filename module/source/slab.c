// SPDX-License-Identifier: GPL-2.0
/*
 * The slab source: the objects of one cache, while they are free or while they are in use.
 *
 * The allocator's tracepoints fire before it takes an object back, and after it has made one ready.
 * So it touches a free object at both ends, and those accesses are told by their stack. Two things
 * end an object's time without a tracepoint of their own: its slab goes back to the page allocator,
 * which has one, or a bulk allocation takes it, which gets a trigger.
 */
#include <linux/jiffies.h>
#include <linux/mm.h>
#include <linux/sched/clock.h>
#include <linux/slab.h>

#include <trace/events/kmem.h>

#include "kernel/compat/slab.h"
#include "kernel/locks.h"
#include "kernel/slab_cache.h"
#include "kernel/tracepoints.h"
#include "check.h"
#include "objects.h"

/* A bulk allocation may yet take what is freed this soon after its start. */
#define BULK_NS		(10 * NSEC_PER_MSEC)

/* Of the stack. Further out the allocator may be reclaiming, which runs anyone's code. */
#define OWN_FRAMES	8

/**
 * struct slab_source - the objects of one cache
 * @source: has the places for them
 * @cache: only compared: it may have gone
 * @size: of an object
 * @hashes: a bit for each object that is watched
 * @full_until: in jiffies: all places are held till then; or 0
 * @locked_by: the CPU that has the lock, plus 1; or 0
 * @bulk_at: when a bulk allocation last began; under the lock
 * @by: the functions of that option
 * @bulk: the trigger on the bulk allocator
 * @free: the one on kmem_cache_free(), if its tracepoint comes too late
 */
struct slab_source {
	struct hwbp_source source;
	struct kmem_cache *cache;
	size_t size;
	unsigned long hashes, full_until;
	unsigned int locked_by;
	u64 bulk_at;
	struct hwbp_functions by;
	struct hwbp_binding bulk, free;
};

#define to_slab(ptr)	container_of(ptr, struct slab_source, source)

static unsigned int slab_hash(unsigned long base)
{
	return (base ^ base >> 6) >> 6 & (BITS_PER_LONG - 1);
}

static void slab_set_base(struct hwbp_source *source, struct hwbp_object *object,
			  unsigned long base)
{
	unsigned long hashes = 0;

	WRITE_ONCE(to_slab(source)->full_until, 0);
	WRITE_ONCE(object->base, base);
	hwbp_for_each_object(object, source)
		if (object->base)
			hashes |= BIT(slab_hash(object->base));
	WRITE_ONCE(to_slab(source)->hashes, hashes);
}

static void slab_release(struct hwbp_source *source, struct hwbp_object *object)
{
	hwbp_object_release(object);
	slab_set_base(source, object, 0);
}

static void slab_give_up_all(struct hwbp_source *source)
{
	struct hwbp_object *object;

	hwbp_for_each_object(object, source) {
		hwbp_object_give_up(source, object);
		slab_set_base(source, object, 0);
	}
}

static void slab_lock(struct hwbp_source *source)
{
	hwbp_source_lock(source);
	WRITE_ONCE(to_slab(source)->locked_by, smp_processor_id() + 1);
}

static void slab_unlock(struct hwbp_source *source)
{
	WRITE_ONCE(to_slab(source)->locked_by, 0);
	hwbp_source_unlock(source);
}

/* Returns false if this CPU has the lock: a tracer within our own code may allocate. */
static bool slab_enter(struct hwbp_source *source, struct hwbp_quiet *quiet)
{
	hwbp_arch_quiet_begin(quiet);
	if (READ_ONCE(to_slab(source)->locked_by) == smp_processor_id() + 1) {
		hwbp_arch_quiet_end(quiet);
		return false;
	}
	slab_lock(source);
	return true;
}

static void slab_leave(struct hwbp_source *source, const struct hwbp_quiet *quiet)
{
	slab_unlock(source);
	hwbp_arch_quiet_end(quiet);
}

static noinline void slab_release_within(struct hwbp_source *source, unsigned long start,
					 unsigned long size)
{
	struct hwbp_object *object;
	struct hwbp_quiet quiet;

	if (!slab_enter(source, &quiet))
		return;
	hwbp_for_each_object(object, source)
		if (object->base - start < size)
			slab_release(source, object);
	slab_leave(source, &quiet);
}

/* This mostly finds nothing, and then takes no lock. */
static noinline void slab_end_within(struct hwbp_source *source, unsigned long start,
				     unsigned long size)
{
	const struct hwbp_object *object = source->objects;

	do {
		if (unlikely(READ_ONCE(object->base) - start < size) && start)
			return slab_release_within(source, start, size);
	} while (++object < source->objects + source->nr_objects);
}

static enum hwbp_outcome slab_place(struct hwbp_source *source, unsigned long base,
				    unsigned long caller)
{
	struct hwbp_object *object = NULL;

	if ((s64)(local_clock() - to_slab(source)->bulk_at) > BULK_NS)
		object = hwbp_object_place(source);
	if (!object) {
		/* The present tick may be nearly over. */
		WRITE_ONCE(to_slab(source)->full_until,
			   jiffies + div_u64(hwbp_objects_held_ns(source), TICK_NSEC) - 1);
		return HWBP_SKIPPED;
	}

	hwbp_object_give_up(source, object);
	slab_set_base(source, object, 0);
	if (hwbp_object_bind(source, object, base + source->spec->offset, caller) != HWBP_BOUND)
		return HWBP_SKIPPED;
	object->since = local_clock();
	slab_set_base(source, object, base);
	return HWBP_BOUND;
}

static noinline void slab_bind(struct hwbp_source *source, unsigned long base, unsigned long caller)
{
	struct hwbp_quiet quiet;

	if (!slab_enter(source, &quiet))
		return;
	if (READ_ONCE(source->running))
		hwbp_source_count(source, slab_place(source, base, caller));
	slab_leave(source, &quiet);
}

/*
 * The probes, which run for every allocation or free. Most objects are of no interest, so until one
 * is, a probe calls nothing, takes no lock and reads no clock.
 */

static __always_inline bool slab_may_hold(struct hwbp_source *source, const void *object)
{
	return READ_ONCE(to_slab(source)->hashes) >> slab_hash((unsigned long)object) & 1;
}

static __always_inline void slab_end(void *data, unsigned long caller, const void *object)
{
	if (slab_may_hold(data, object))
		slab_end_within(data, hwbp_arch_untag((unsigned long)object), 1);
}

/* Is an object from @caller unwanted, or is there no place for it? The latter counts as a skip. */
static __always_inline bool slab_pass_over(struct hwbp_source *source, unsigned long caller)
{
	if (source->spec->by[0] && !hwbp_functions_contain(&to_slab(source)->by, caller - 1))
		return true;
	/* time_before() would give each probe a stack frame, for its check of types. */
	if ((long)(jiffies - READ_ONCE(to_slab(source)->full_until)) >= 0)
		return false;
	hwbp_source_count(source, HWBP_SKIPPED);
	return true;
}

static noinline void slab_take(struct hwbp_source *source, unsigned long caller, const void *object)
{
	/* Its last time may have ended without a tracepoint. */
	slab_end(source, caller, object);
	/* A tracepoint names the cache that its caller gave, which may be the wrong one. */
	if (READ_ONCE(source->running) && hwbp_slab_owns(to_slab(source)->cache, object) &&
	    !slab_pass_over(source, caller))
		slab_bind(source, hwbp_arch_untag((unsigned long)object), caller);
}

/* @object is said to be of the watched cache. */
static __always_inline void slab_offer(struct hwbp_source *source, unsigned long caller,
				       const void *object)
{
	if (slab_may_hold(source, object) || !slab_pass_over(source, caller))
		slab_take(source, caller, object);
}

static __always_inline void slab_begin(void *data, unsigned long caller, const void *object)
{
	struct hwbp_source *source = data;

	if (hwbp_slab_owns(to_slab(source)->cache, object))
		slab_offer(source, caller, object);
}

static void slab_begin_sized(void *data, unsigned long caller, const void *object, size_t asked,
			     size_t taken, gfp_t flags, int node)
{
	struct hwbp_source *source = data;

	if (asked <= to_slab(source)->size && to_slab(source)->size <= taken)
		slab_begin(data, caller, object);
}

static void slab_end_sized(void *data, unsigned long caller, const void *object, size_t asked,
			   size_t taken, gfp_t flags, int node)
{
	slab_end(data, caller, object);
}

static void slab_begin_from(void *data, unsigned long caller, const void *object,
			    struct kmem_cache *cache, gfp_t flags, int node)
{
	struct hwbp_source *source = data;

	if (cache == to_slab(source)->cache && object)
		slab_offer(source, caller, object);
}

static void slab_end_from(void *data, unsigned long caller, const void *object,
			  struct kmem_cache *cache, gfp_t flags, int node)
{
	slab_end(data, caller, object);
}

static void slab_begin_into(void *data, unsigned long caller, const void *object,
			    const struct kmem_cache *cache)
{
	struct hwbp_source *source = data;

	if (cache == to_slab(source)->cache && object)
		slab_offer(source, caller, object);
}

static void slab_end_into(void *data, unsigned long caller, const void *object,
			  const struct kmem_cache *cache)
{
	slab_end(data, caller, object);
}

static void slab_end_pages(void *source, struct page *page, unsigned int order)
{
	slab_end_within(source, hwbp_arch_untag((unsigned long)page_address(page)),
			PAGE_SIZE << order);
}

enum slab_event { ALLOCATES, FREES, FREES_PAGES };

static const struct slab_tracepoint {
	const char *name;
	enum slab_event event;
	bool wanted;
	void *begin, *end;	/* @begin rules out most objects by the later arguments */
} slab_tracepoints[] = {
	{ "kmalloc", ALLOCATES, true, slab_begin_sized, slab_end_sized },
	{ "kmem_cache_alloc", ALLOCATES, true, slab_begin_from, slab_end_from },
	{ "kmalloc_node", ALLOCATES, HWBP_HAS_NODE_TRACEPOINTS, slab_begin, slab_end },
	{ "kmem_cache_alloc_node", ALLOCATES, HWBP_HAS_NODE_TRACEPOINTS, slab_begin, slab_end },
	{ "kfree", FREES, true, slab_begin, slab_end },
	{ "kmem_cache_free", FREES, !HWBP_FREE_IS_TRACED_LATE, slab_begin_into, slab_end_into },
	{ "mm_page_free", FREES_PAGES, true, NULL, slab_end_pages },
};

/* Each pair of probes has one type. */
static_assert(hwbp_probe_fits(kmalloc, slab_end_sized));
static_assert(hwbp_probe_fits(kmem_cache_alloc, slab_end_from));
static_assert(hwbp_probe_fits(kfree, slab_end));
static_assert(hwbp_probe_fits(kmem_cache_free, slab_end_into));
static_assert(hwbp_probe_fits(mm_page_free, slab_end_pages));

static bool slab_begins_at(const struct hwbp_source *source, enum slab_event event)
{
	return (event == FREES) == (source->spec->when == HWBP_WHEN_FREE);
}

static void *slab_probe(const struct hwbp_source *source, const struct slab_tracepoint *point)
{
	if (!point->begin || !slab_begins_at(source, point->event))
		return point->end;
	return HWBP_TRACEPOINTS_NAME_CACHE ? point->begin : (void *)slab_begin;
}

static void slab_detach(struct hwbp_source *source, const struct slab_tracepoint *end)
{
	const struct slab_tracepoint *point;

	for (point = slab_tracepoints; point < end; point++)
		if (point->wanted)
			hwbp_tracepoint_detach(point->name, slab_probe(source, point), source);
	hwbp_tracepoints_sync();
}

static int slab_start(struct hwbp_source *source)
{
	const struct slab_tracepoint *point;

	for (point = slab_tracepoints; point < slab_tracepoints + ARRAY_SIZE(slab_tracepoints);
	     point++) {
		void *probe = slab_probe(source, point);
		int ret = point->wanted ? hwbp_tracepoint_attach(point->name, probe, source) : 0;

		if (ret) {
			slab_detach(source, point);
			return ret;
		}
	}
	return 0;
}

/* The objects go first, while their ends are still seen. */
static void slab_stop(struct hwbp_source *source)
{
	slab_release_within(source, 0, ULONG_MAX);
	slab_detach(source, slab_tracepoints + ARRAY_SIZE(slab_tracepoints));
}

static void slab_reached(struct hwbp_source *source, const struct hwbp_binding *trigger,
			 const struct hwbp_call_regs *call)
{
	const void *object = (const void *)hwbp_call_arg(call, 1);

	if (trigger == &to_slab(source)->free) {
		if (slab_begins_at(source, FREES))
			slab_begin(source, call->return_to, object);
		else
			slab_end(source, call->return_to, object);
	} else if (hwbp_call_arg(call, 0) ==
		   hwbp_arch_untag((unsigned long)to_slab(source)->cache)) {
		slab_lock(source);
		to_slab(source)->bulk_at = local_clock();
		slab_give_up_all(source);
		slab_unlock(source);
	}
}

static void slab_paused(struct hwbp_source *source, const struct hwbp_binding *trigger)
{
	slab_lock(source);
	slab_give_up_all(source);
	slab_unlock(source);
}

static bool slab_is_hit(const struct hwbp_source *source, const struct hwbp_binding *binding,
			const struct hwbp_span *span, unsigned long pc,
			const struct pt_regs *regs)
{
	unsigned long stack[OWN_FRAMES];
	struct hwbp_origin origin;
	unsigned int i, depth;

	if (hwbp_slab_runs(pc))
		return false;

	hwbp_arch_origin(&origin, regs, pc);
	depth = hwbp_arch_unwind(&origin, stack, ARRAY_SIZE(stack));
	for (i = 0; i < depth && !hwbp_arch_is_entry(stack[i]); i++)
		if (hwbp_slab_runs(stack[i]))
			return false;
	return true;
}

static const char *slab_lack(void)
{
	if (!IS_ENABLED(CONFIG_ARM64))
		return "slab: is for arm64 only";
	if (!IS_ENABLED(CONFIG_TRACING))
		return "slab: needs the allocator's tracepoints (CONFIG_TRACING)";
	if (!IS_ENABLED(CONFIG_SLUB) || IS_ENABLED(CONFIG_SLUB_TINY) || !IS_ENABLED(CONFIG_SYSFS))
		return "slab: needs CONFIG_SLUB and CONFIG_SYSFS, and no CONFIG_SLUB_TINY";
	return NULL;
}

static int slab_survey(const struct hwbp_spec *spec, struct hwbp_refusal *why)
{
	const char *lack = slab_lack();
	int ret = lack ? -EOPNOTSUPP : hwbp_slab_survey();

	if (ret == -ENOMEM)
		return hwbp_refuse_memory(why);
	if (ret)
		return hwbp_refuse(why, ret, spec->column.target,
				   "follow the driver's own functions, with from= and until=", "%s",
				   lack ?: "hwbp does not know the layout of this kernel's caches");
	return 0;
}

/* Returns the length to watch, or a refusal's errno. */
static int slab_len(const struct hwbp_spec *spec, unsigned int size, struct hwbp_refusal *why)
{
	const int len = spec->len ?: size - spec->offset;

	if (spec->offset + (spec->len ?: 1) > size)
		return hwbp_refuse(why, -EINVAL, spec->column.len, "use a smaller offset or length",
				   "the objects of %s have only %u bytes", spec->symbol, size);
	return hwbp_check_len(len, spec->column.len, why) ?: len;
}

static int slab_resolve(struct hwbp_source *source, struct hwbp_refusal *why)
{
	const struct hwbp_spec *spec = source->spec;
	struct hwbp_span bytes = hwbp_source_object_bytes(spec);
	struct slab_source *slab = to_slab(source);
	bool mergeable;
	int ret;

	ret = slab_survey(spec, why);
	if (ret)
		return ret;
	slab->cache = hwbp_slab_find(spec->symbol, &mergeable);
	if (!slab->cache)
		return -EAGAIN;

	slab->size = kmem_cache_size(slab->cache);
	ret = slab_len(spec, slab->size, why);
	if (ret < 0)
		return ret;
	bytes.size = ret;

	ret = hwbp_functions_resolve(spec->by, spec->column.by, &slab->by, why) ?:
	      hwbp_source_set_kernel_trigger(&slab->bulk, HWBP_BULK_ALLOCATOR, why);
	if (!ret && HWBP_FREE_IS_TRACED_LATE)
		ret = hwbp_source_set_kernel_trigger(&slab->free, "kmem_cache_free", why);
	if (ret)
		return ret;

	hwbp_source_set_objects(source, &bytes);
	slab->bulk_at = local_clock() - BULK_NS;
	if (mergeable && !spec->by[0])
		hwbp_hint(spec, "pick the objects with by=, or boot with slab_nomerge",
			  "the kernel may merge this cache with others, whose objects are then watched too");
	return 0;
}

static bool slab_is_stale(struct hwbp_source *source)
{
	/* Static, so that following a module needs no memory. */
	static struct hwbp_functions by;
	static struct hwbp_refusal why;
	const struct hwbp_spec *spec = source->spec;
	bool mergeable;

	lockdep_assert_held(&hwbp_commands_mutex);
	hwbp_functions_resolve(spec->by, 0, &by, &why);
	return hwbp_slab_find(spec->symbol, &mergeable) != to_slab(source)->cache ||
	       by.count != to_slab(source)->by.count ||
	       memcmp(by.range, to_slab(source)->by.range, by.count * sizeof(*by.range));
}

static unsigned int slab_nr_triggers(const struct hwbp_spec *spec)
{
	return 1 + HWBP_FREE_IS_TRACED_LATE;
}

static int slab_alloc(struct hwbp_source *source)
{
	static const struct hwbp_binding_calls calls = {
		.reached = slab_reached, .paused = slab_paused
	};

	hwbp_source_add_trigger(source, &to_slab(source)->bulk, &calls);
	if (HWBP_FREE_IS_TRACED_LATE)
		hwbp_source_add_trigger(source, &to_slab(source)->free, &calls);
	return 0;
}

const struct hwbp_source_ops hwbp_slab_source = {
	.size = sizeof(struct slab_source),
	.finds_objects = true,
	.hides_stores = true,
	.made_by_init = true,
	.nr_triggers = slab_nr_triggers,
	.alloc = slab_alloc,
	.resolve = slab_resolve,
	.is_stale = slab_is_stale,
	.start = slab_start,
	.stop = slab_stop,
	.recount = hwbp_objects_recount,
	.calls.is_hit = slab_is_hit,
};
