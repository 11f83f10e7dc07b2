/* SPDX-License-Identifier: GPL-2.0 */
/* The marks of a slab's page, and the flag that keeps slub_debug off a cache. */
#ifndef HWBP_COMPAT_FAKE_SLAB_H
#define HWBP_COMPAT_FAKE_SLAB_H

#include <linux/mm.h>
#include <linux/slab.h>

#ifndef SLAB_NO_USER_FLAGS
#define SLAB_NO_USER_FLAGS	0
#endif

/* For a slab, PG_active says that it came from the reserves. */
#ifdef HWBP_HAVE_FOLIOS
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

#endif
