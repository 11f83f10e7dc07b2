// SPDX-License-Identifier: GPL-2.0
/*
 * The slab source: the objects of one cache, while they are free or while they are in use.
 *
 * The allocator's tracepoints fire before it takes an object back, and after it has made one ready.
 * So it touches a free object at both ends, and those accesses are told by their stack. Two things
 * end an object's time without a tracepoint of their own: its slab goes back to the page allocator,
 * which has one, or an untraced allocation takes it, for which see slab_untraced.c.
 *
 * Such a watch is always a sample. Nothing tells it of the objects that are older than it is, that
 * are allocated or freed in bulk, as by kfree_rcu(), or that a mempool or NAPI recycles.
 */
#include "kernel/compat/slab.h"
#include "kernel/locks.h"
#include "slab.h"

/* Of the stack. Further out the allocator may be reclaiming, which runs anyone's code. */
#define OWN_FRAMES	8

/* The most that strlen() and its like read with one instruction. */
#define STRING_READ_MAX	16

/* Those functions read whole words, and so some bytes of the objects beside their string. */
static bool may_read_beside(const struct hwbp_slab_source *slab, const struct hwbp_binding *binding,
			    const struct hwbp_span *span)
{
	const unsigned long base = READ_ONCE(binding->addr) - slab->source.spec->offset;
	const unsigned long first = hwbp_arch_untag(span->addr);

	if (span->access != HWBP_ACCESS_R || span->size > STRING_READ_MAX)
		return false;
	/* The string can lie after the object only if the read was rounded down to a boundary. */
	return first < base ||
	       (first + span->size > base + slab->family.size && IS_ALIGNED(first, span->size));
}

static bool slab_is_hit(const struct hwbp_source *source, const struct hwbp_binding *binding,
			const struct hwbp_span *span, unsigned long pc, const struct pt_regs *regs)
{
	unsigned long stack[OWN_FRAMES];
	unsigned int i, depth;

	if (hwbp_slab_runs(pc))
		return false;
	if (source->spec->when == HWBP_WHEN_FREE && may_read_beside(to_slab(source), binding, span))
		return false;
	depth = hwbp_unwind(regs, pc, stack, ARRAY_SIZE(stack));
	for (i = 0; i < depth && !hwbp_arch_is_entry(stack[i]); i++)
		if (hwbp_slab_runs(stack[i] - 1))
			return false;
	return true;
}

/* Returns 0, -EAGAIN if there is no such cache now, or a refusal's errno. */
static int slab_find_caches(struct hwbp_slab_source *slab, struct hwbp_refusal *why)
{
	const struct hwbp_spec *spec = slab->source.spec;
	const char *lack = hwbp_slab_lack("slab");
	int ret;

	hwbp_slab_family_put(&slab->family);
	ret = lack ? -EOPNOTSUPP :
		     hwbp_slab_survey() ?: hwbp_slab_family_get(&slab->family, spec->symbol);
	if (ret == -ENOENT)
		return -EAGAIN;
	if (ret == -ENOMEM)
		return hwbp_refuse_memory(why);
	if (ret)
		return hwbp_refuse(why, ret, spec->column.target,
				   "follow the driver's own functions, with from= and until=", "%s",
				   lack ?: "hwbp does not know the layout of this kernel's caches");
	if (slab->family.typesafe && spec->when == HWBP_WHEN_FREE)
		return hwbp_refuse(why, -EINVAL, spec->column.target,
				   "use while=live, and filter for the bad store with if= or ignore=",
				   "%s has SLAB_TYPESAFE_BY_RCU: its objects are rightly used while they are free",
				   spec->symbol);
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
	struct hwbp_slab_source *slab = to_slab(source);
	int ret = slab_find_caches(slab, why) ?: slab_len(spec, slab->family.size, why);

	if (ret < 0)
		return ret;
	bytes.size = ret;
	slab->takes_any = !spec->by[0];
	slab->holds_tasks = hwbp_slab_family_has(&slab->family, hwbp_slab_cache_of(current));
	ret = (slab->holds_tasks ? hwbp_check_task_offset(spec, why) : 0) ?:
	      hwbp_functions_resolve(spec->by, spec->column.by, &slab->by, why);
	if (ret)
		return ret;
	hwbp_source_set_objects(source, &bytes);
	if (slab->family.mergeable && !spec->by[0])
		hwbp_hint(spec, "pick the objects with by=, or boot with slab_nomerge",
			  "the kernel may merge this cache with others, whose objects are then watched too");
	return 0;
}

static bool slab_is_stale(struct hwbp_source *source)
{
	/* Static, so that following a module needs no memory. */
	static struct hwbp_text_set by;
	static struct hwbp_refusal why;
	const struct hwbp_slab_source *slab = to_slab(source);

	lockdep_assert_held(&hwbp_commands_mutex);
	hwbp_functions_resolve(source->spec->by, 0, &by, &why);
	return hwbp_slab_family_is_stale(&slab->family, source->spec->symbol) ||
	       memcmp(&by, &slab->by, sizeof(by));
}

static bool slab_poll(struct hwbp_source *source)
{
	hwbp_untraced_look(source);
	return hwbp_slab_family_is_stale(&to_slab(source)->family, source->spec->symbol);
}

static void slab_start(struct hwbp_source *source)
{
	WRITE_ONCE(source->sampled, true);
}

static int slab_alloc(struct hwbp_source *source)
{
	static const struct hwbp_binding_calls free_calls = {
		.reached = hwbp_slab_free_reached, .paused = hwbp_slab_paused
	};
	struct hwbp_untraced *untraced = &to_slab(source)->untraced;

	source->probes = hwbp_slab_probes[source->spec->when == HWBP_WHEN_LIVE];
	hwbp_source_add_trigger(source, &untraced->bulk, &hwbp_untraced_entry_calls, HWBP_ACCESS_X,
				HWBP_BULK_ALLOCATOR);
	if (HWBP_HAS_KMALLOC_NOLOCK)
		hwbp_source_add_trigger(source, &untraced->nolock, &hwbp_untraced_entry_calls,
					HWBP_ACCESS_X, HWBP_NOLOCK_ALLOCATORS);
	hwbp_source_add_trigger(source, &untraced->returned, &hwbp_untraced_return_calls,
				HWBP_ACCESS_X, NULL);
	if (HWBP_FREE_IS_TRACED_LATE)
		hwbp_source_add_trigger(source, &to_slab(source)->free, &free_calls, HWBP_ACCESS_X,
					"kmem_cache_free");
	return 0;
}

static void slab_free(struct hwbp_source *source)
{
	hwbp_slab_family_put(&to_slab(source)->family);
}

const struct hwbp_source_ops hwbp_slab_source = {
	.size = sizeof(struct hwbp_slab_source),
	.finds_objects = true,
	.hides_stores = true,
	.made_by_init = true,
	.alloc = slab_alloc,
	.free = slab_free,
	.resolve = slab_resolve,
	.is_stale = slab_is_stale,
	.poll = slab_poll,
	.start = slab_start,
	.stop = hwbp_slab_stop,
	.look = hwbp_untraced_look,
	.tap = HWBP_HAS_KMALLOC_NOLOCK ? &hwbp_untraced_tap : NULL,
	.tapped = hwbp_untraced_tapped,
	.recount = hwbp_objects_recount,
	.calls.is_hit = slab_is_hit,
};
