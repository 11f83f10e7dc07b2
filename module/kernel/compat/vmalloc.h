/* SPDX-License-Identifier: GPL-2.0 */
/* The functions through which each kernel makes and removes its mappings. */
#ifndef HWBP_COMPAT_VMALLOC_H
#define HWBP_COMPAT_VMALLOC_H

#include <linux/mm.h>

/*
 * Each has the innermost function first, since its callers are inlined into theirs, and then one to
 * fall back on if it was inlined itself. They start with the arguments (start, end), and go on with
 * (prot, pages), with (phys, prot), or not at all.
 */
#define HWBP_MAPS_PHYS		"vmap_range_noflush+ioremap_page_range"
#ifdef HWBP_HAVE_MAP_KERNEL_RANGE
#define HWBP_MAPS_PAGES		"map_kernel_range_noflush"
#define HWBP_UNMAPS		"unmap_kernel_range_noflush"
#define HWBP_MAP_TAKES_SIZE	true	/* in place of the end, for these two */
#else
#define HWBP_MAPS_PAGES		"vmap_small_pages_range_noflush+__vmap_pages_range_noflush"
#define HWBP_UNMAPS		"__vunmap_range_noflush+vunmap_range_noflush"
#define HWBP_MAP_TAKES_SIZE	false
#endif

static inline bool hwbp_user_maps_page(struct page *page)
{
#ifdef HWBP_HAVE_FOLIO_MAPPED
	return folio_mapped(page_folio(page));
#else
	return page_mapped(page);
#endif
}

#endif
