/* SPDX-License-Identifier: GPL-2.0 */
/* The slab allocator's tracepoints, whose arguments differ, as one event. */
#ifndef HWBP_SOURCE_ALLOCATOR_H
#define HWBP_SOURCE_ALLOCATOR_H

#include "kernel/compat/slab.h"
#include "kernel/slab_cache.h"
#include "kernel/tracepoints.h"

#include <trace/events/kmem.h>

struct hwbp_slab_event {
	unsigned long site;		/* the return address of the call */
	const void *object;		/* NULL if an allocation has failed */
	bool by_cache;			/* the caller has named a cache */
	const struct kmem_cache *cache;	/* that one, with HWBP_TRACEPOINTS_NAME_CACHE */
	size_t asked, taken;		/* of kmalloc() */
	gfp_t flags;
};

/*
 * Is @addr in the slab object or large allocation at @start? Only @addr is known to be valid.
 * Without the caches' layout, that is a guess for a slab.
 */
static inline bool hwbp_allocation_has(unsigned long start, unsigned long addr)
{
	struct kmem_cache *cache;

	if (addr - start >= KMALLOC_MAX_SIZE || !virt_addr_valid((void *)addr) ||
	    start < hwbp_arch_untag((unsigned long)page_address(virt_to_head_page((void *)addr))))
		return false;
	cache = hwbp_slab_cache_word ? (struct kmem_cache *)hwbp_slab_cache_of((void *)addr) : NULL;
	return !cache || addr - start < kmem_cache_size(cache);
}

/*
 * Define probes that call @alloc(data, &event) and @free(data, &event). They run for each object in
 * the machine, so those are to be inline. Until Linux 6.1 kmem_cache_alloc is traced as kmalloc is.
 */
#define HWBP_DEFINE_SLAB_PROBES(name, alloc, free)						\
static void name##_kfree(void *data, unsigned long site, const void *object)			\
{ free(data, &(struct hwbp_slab_event) { site, object }); }					\
static void name##_cache_free(void *data, unsigned long site, const void *object,		\
			      const struct kmem_cache *cache)					\
{ free(data, &(struct hwbp_slab_event) { site, object, true, cache }); }			\
static void name##_kmalloc(void *data, unsigned long site, const void *object, size_t asked,	\
			   size_t taken, gfp_t flags, int node)					\
{ alloc(data, &(struct hwbp_slab_event) { site, object, false, NULL, asked, taken, flags }); }	\
static void name##_cache_alloc(void *data, unsigned long site, const void *object,		\
			       struct kmem_cache *cache, gfp_t flags, int node)			\
{ alloc(data, &(struct hwbp_slab_event) { site, object, true, cache, .flags = flags }); }	\
static void name##_old_cache_alloc(void *data, unsigned long site, const void *object,		\
				   size_t size, size_t stride, gfp_t flags)			\
{ name##_cache_alloc(data, site, object, NULL, flags, NUMA_NO_NODE); }				\
static_assert(hwbp_probe_fits(kfree, name##_kfree) && hwbp_probe_fits(kmalloc, name##_kmalloc) && \
	      hwbp_probe_fits(kmem_cache_free, name##_cache_free) &&				\
	      hwbp_probe_fits(kmem_cache_alloc, name##_cache_alloc))

/* Their entries in an array of struct hwbp_probe. */
#define HWBP_SLAB_PROBES(name)									\
	{ "kfree", name##_kfree }, { "kmem_cache_free", name##_cache_free },			\
	{ "kmalloc", name##_kmalloc },								\
	{ "kmem_cache_alloc", HWBP_TRACEPOINTS_NAME_CACHE ? (void *)name##_cache_alloc :	\
							    (void *)name##_old_cache_alloc },	\
	{ "kmalloc_node", HWBP_HAS_NODE_TRACEPOINTS ? name##_kmalloc : NULL },			\
	{ "kmem_cache_alloc_node", HWBP_HAS_NODE_TRACEPOINTS ? name##_old_cache_alloc : NULL }

#endif
