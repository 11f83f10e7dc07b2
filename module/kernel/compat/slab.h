/* SPDX-License-Identifier: GPL-2.0 */
/* The slab allocator's tracepoints, entry points and pages. */
#ifndef HWBP_COMPAT_SLAB_H
#define HWBP_COMPAT_SLAB_H

#include <linux/mm.h>
#include <linux/slab.h>

/*
 * Older kernels fire kmem_cache_free after the free, when the object may have its next owner. The
 * header does not tell, so go by the argument that came later, in 6.1.
 */
#define HWBP_FREE_IS_TRACED_LATE	(!__is_defined(HWBP_HAVE_FREE_TRACE_CACHE))

/* Since then kmem_cache_alloc has the cache as its third argument too, and kmalloc two sizes. */
#define HWBP_TRACEPOINTS_NAME_CACHE	(!HWBP_FREE_IS_TRACED_LATE)

/* Until 6.1 an allocation on a given node has tracepoints of its own. */
#define HWBP_HAS_NODE_TRACEPOINTS	__is_defined(HWBP_HAVE_KMALLOC_NODE_TRACE)

/* Allocation profiling has made the plain name a macro. */
#ifdef kmem_cache_alloc_bulk
#define HWBP_BULK_ALLOCATOR	"kmem_cache_alloc_bulk_noprof"
#define HWBP_CONTIG_ALLOCATOR	"alloc_contig_pages_noprof"
#define HWBP_PERCPU_ALLOCATOR	"pcpu_alloc_noprof"
#else
#define HWBP_BULK_ALLOCATOR	"kmem_cache_alloc_bulk"
#define HWBP_CONTIG_ALLOCATOR	"alloc_contig_pages"
#define HWBP_PERCPU_ALLOCATOR	"pcpu_alloc"
#endif

/* Of percpu_alloc_percpu, with @size and @ptr among them. */
#ifdef HWBP_HAVE_PERCPU_TRACE_SITE
#define HWBP_PERCPU_TRACE_ARGS unsigned long site, bool reserved, bool atomic, \
	size_t size, size_t align, void *base, int off, void __percpu *ptr, size_t taken, gfp_t gfp
#else
#define HWBP_PERCPU_TRACE_ARGS bool reserved, bool atomic, \
	size_t size, size_t align, void *base, int off, void __percpu *ptr
#endif

/* kmalloc_nolock() came in 6.18, and has no tracepoint. */
#ifdef kmalloc_nolock
#define HWBP_HAS_KMALLOC_NOLOCK	true
#else
#define HWBP_HAS_KMALLOC_NOLOCK	false
#endif

/* The inner function also serves the allocator itself, but a compiler may have inlined it. */
#define HWBP_NOLOCK_ALLOCATORS "__kmalloc_nolock_noprof+_kmalloc_nolock_noprof+kmalloc_nolock_noprof"
#define HWBP_NOLOCK_NAMES \
	"__kmalloc_nolock_noprof", "_kmalloc_nolock_noprof", "kmalloc_nolock_noprof"

/* KFENCE's objects have a page each, and lie at either end of it. */
#ifdef CONFIG_KFENCE
#include <linux/kfence.h>
#define hwbp_is_kfence(addr)	is_kfence_address((void *)(addr))
#else
static inline bool hwbp_is_kfence(unsigned long addr) { return false; }
#endif

#ifndef SLAB_NO_USER_FLAGS
#define SLAB_NO_USER_FLAGS	0
#endif

/* For a slab, PG_active says that it came from the reserves. */
#ifdef folio_page
static inline void hwbp_page_set_reserve_slab(struct page *page)
{
	__folio_set_slab(page_folio(page));
	folio_set_active(page_folio(page));
}

static inline void hwbp_page_clear_reserve_slab(struct page *page)
{
	folio_clear_active(page_folio(page));
	__folio_clear_slab(page_folio(page));
}
#else
static inline void hwbp_page_set_reserve_slab(struct page *page)
{
	__SetPageSlab(page);
	SetPageActive(page);
}

static inline void hwbp_page_clear_reserve_slab(struct page *page)
{
	ClearPageActive(page);
	__ClearPageSlab(page);
}
#endif

/* The function behind krealloc(). Its first two arguments are always the object and the size. */
#if defined(krealloc_node_align)
#define HWBP_REALLOCATOR	"krealloc_node_align_noprof"
#elif defined(krealloc)
#define HWBP_REALLOCATOR	"krealloc_noprof"
#else
#define HWBP_REALLOCATOR	"krealloc"
#endif

/* The data of a struct devres is aligned for DMA. On arm64 that is more than its header needs. */
#ifdef ARCH_DMA_MINALIGN
#define HWBP_DEVRES_HEADER	ARCH_DMA_MINALIGN
#else
#define HWBP_DEVRES_HEADER	ARCH_KMALLOC_MINALIGN
#endif

/* Until 5.14 arm64's read whole words. No header tells, so go by folios, which came in 5.16. */
#ifdef folio_page
#define HWBP_MEMCMP_READS_AHEAD	false
#else
#define HWBP_MEMCMP_READS_AHEAD	true
#endif

#endif
