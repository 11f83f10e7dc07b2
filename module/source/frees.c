// SPDX-License-Identifier: GPL-2.0
/*
 * A function may free its argument, and the memory may have its next owner before the call returns.
 *
 * The allocators' tracepoints tell of a free before they touch the object. A bulk free has none. It
 * shows when the allocator writes to the watched bytes, or else when it hands them out again.
 *
 * A kernel without tracepoints gets breakpoints on kfree() and kmem_cache_free(), for as long as a
 * slab object is bound. If there are no slots for them, slab objects are not watched.
 */
#include <linux/mm.h>

#include <trace/events/kmem.h>

#include "holders/explain.h"
#include "kernel/compat/slab.h"
#include "kernel/slab_cache.h"
#include "kernel/tracepoints.h"
#include "check.h"
#include "frees.h"

static bool is_in_slab(unsigned long addr)
{
	return virt_addr_valid((void *)addr) && PageSlab(virt_to_head_page((void *)addr));
}

/* End @object if @addr is in the allocation at @start. Only @addr is known to be valid. */
static noinline void frees_check(struct hwbp_frees *frees, struct hwbp_object *object,
				 unsigned long addr, unsigned long start)
{
	const struct kmem_cache *cache;
	struct page *page;

	if (!virt_addr_valid((void *)addr))
		return;
	page = virt_to_head_page((void *)addr);
	if (start < hwbp_arch_untag((unsigned long)page_address(page)))
		return;

	/* A large allocation has its pages to itself. Without the caches' layout, it is a guess. */
	cache = hwbp_slab_cache_word ? hwbp_slab_cache_of((void *)addr) : NULL;
	if (cache && addr - start >= kmem_cache_size((struct kmem_cache *)cache))
		return;
	if (!cache && PageSlab(page))
		hwbp_source_count(frees->source, HWBP_GIVEN_UP);
	frees->freed(object, addr);
}

/* The probes run for every allocation or free. While no object is near, they call nothing. */
static void frees_probe(void *data, unsigned long caller, const void *allocation)
{
	const unsigned long start = hwbp_arch_untag((unsigned long)allocation);
	struct hwbp_frees *frees = data;
	struct hwbp_object *object;

	hwbp_for_each_object(object, frees->source) {
		const unsigned long addr = READ_ONCE(object->binding.addr);

		if (unlikely(addr - start < KMALLOC_MAX_SIZE) && addr)
			frees_check(frees, object, addr, start);
	}
}

static void frees_probe_kfree(void *data, unsigned long caller, const void *allocation)
{
	const struct hwbp_frees *frees = data;

	if (!frees->watches_allocator)
		frees_probe(data, caller, allocation);
}

static void frees_probe_cache_free(void *data, unsigned long caller, const void *allocation,
				   const struct kmem_cache *cache)
{
	frees_probe_kfree(data, caller, allocation);
}

static void frees_probe_kmalloc(void *data, unsigned long caller, const void *allocation,
				size_t asked, size_t taken, gfp_t flags, int node)
{
	frees_probe(data, caller, allocation);
}

static void frees_probe_cache_alloc(void *data, unsigned long caller, const void *allocation,
				    struct kmem_cache *cache, gfp_t flags, int node)
{
	frees_probe(data, caller, allocation);
}

static void frees_probe_pages(void *data, struct page *page, unsigned int order)
{
	const unsigned long start = hwbp_arch_untag((unsigned long)page_address(page));
	struct hwbp_frees *frees = data;
	struct hwbp_object *object;

	hwbp_for_each_object(object, frees->source) {
		const unsigned long addr = READ_ONCE(object->binding.addr);

		if (unlikely(addr - start < PAGE_SIZE << order) && addr)
			frees->freed(object, addr);
	}
}

static const struct hwbp_probe probes[] = {
	{ "kfree", frees_probe_kfree },
	{ "kmem_cache_free", frees_probe_cache_free },
	{ "mm_page_free", frees_probe_pages },
	{ "kmalloc", frees_probe_kmalloc },
	{ "kmem_cache_alloc", frees_probe_cache_alloc },
	{ "kmalloc_node", HWBP_HAS_NODE_TRACEPOINTS ? frees_probe : NULL },
	{ "kmem_cache_alloc_node", HWBP_HAS_NODE_TRACEPOINTS ? frees_probe : NULL },
};

static_assert(hwbp_probe_fits(kfree, frees_probe_kfree));
static_assert(hwbp_probe_fits(kmem_cache_free, frees_probe_cache_free));
static_assert(hwbp_probe_fits(mm_page_free, frees_probe_pages));
static_assert(hwbp_probe_fits(kmalloc, frees_probe_kmalloc));
static_assert(hwbp_probe_fits(kmem_cache_alloc, frees_probe_cache_alloc));

void hwbp_frees_reached(struct hwbp_frees *frees, const struct hwbp_binding *trigger,
			const struct hwbp_call_regs *call)
{
	frees_probe_kfree(frees, 0, (void *)hwbp_call_arg(call, trigger == &frees->cache_free));
}

bool __hwbp_frees_follow(struct hwbp_frees *frees)
{
	const struct hwbp_object *object;
	bool needed = false;

	hwbp_for_each_object(object, frees->source)
		needed |= object->binding.addr && is_in_slab(object->binding.addr);
	if (!needed) {
		hwbp_binding_park(&frees->kfree);
		hwbp_binding_park(&frees->cache_free);
	}
	return !needed || frees->kfree.addr ||
	       (!hwbp_binding_move(&frees->kfree, frees->kfree.first_addr) &&
		!hwbp_binding_move(&frees->cache_free, frees->cache_free.first_addr));
}

bool __hwbp_frees_by_allocator(const struct hwbp_frees *frees, unsigned long addr)
{
	return !frees->watches_allocator && is_in_slab(addr);
}

void hwbp_frees_alloc(struct hwbp_frees *frees, struct hwbp_source *source,
		      const struct hwbp_binding_calls *calls)
{
	frees->source = source;
	if (IS_ENABLED(CONFIG_TRACING))
		return;
	hwbp_source_add_trigger(source, &frees->kfree, calls);
	hwbp_source_add_trigger(source, &frees->cache_free, calls);
}

static int frees_set_trigger(struct hwbp_binding *trigger, const char *name,
			     struct hwbp_refusal *why)
{
	int ret = hwbp_source_set_kernel_trigger(trigger, name, why);

	trigger->is_fixed = false;
	trigger->addr = 0;
	return ret;
}

int hwbp_frees_resolve(struct hwbp_frees *frees, struct hwbp_refusal *why)
{
	if (hwbp_slab_survey() == -ENOMEM)
		return hwbp_refuse_memory(why);
	frees->watches_allocator = hwbp_slab_runs(frees->source->target.addr);
	if (IS_ENABLED(CONFIG_TRACING))
		return 0;
	return frees_set_trigger(&frees->kfree, "kfree", why) ?:
	       frees_set_trigger(&frees->cache_free, "kmem_cache_free", why);
}

int hwbp_frees_start(struct hwbp_frees *frees)
{
	const unsigned int others = frees->source->ops->nr_triggers(frees->source->spec);

	if (IS_ENABLED(CONFIG_TRACING))
		return hwbp_probes_attach(probes, ARRAY_SIZE(probes), frees);
	frees->kfree.is_left_out = hwbp_slots_free(HWBP_ACCESS_X) < others + 2;
	frees->cache_free.is_left_out = frees->kfree.is_left_out;
	return 0;
}

void hwbp_frees_stop(struct hwbp_frees *frees)
{
	if (IS_ENABLED(CONFIG_TRACING))
		hwbp_probes_detach(probes, ARRAY_SIZE(probes), frees);
}
