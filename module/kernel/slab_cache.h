/* SPDX-License-Identifier: GPL-2.0 */
/* The slab allocator, whose structures are private. */
#ifndef HWBP_KERNEL_SLAB_CACHE_H
#define HWBP_KERNEL_SLAB_CACHE_H

#include <linux/mm.h>
#include <linux/slab.h>

#include "text_set.h"

/* Which word of a slab's first struct page points at its cache. */
extern unsigned int hwbp_slab_cache_word;
extern struct hwbp_text_set hwbp_slab_text, hwbp_slab_wrapper_text;

/*
 * Find out how the allocator is laid out. The rest needs that, and all but the inline functions
 * need the commands lock. Returns 0, -ENOMEM, or -EOPNOTSUPP if the layout is not as expected.
 */
int hwbp_slab_survey(void);

/* The part of the survey that fills the two sets. Returns false if it has failed. */
bool hwbp_slab_find_text(void);

/* The cache that /sys/kernel/slab has under @name, or NULL. It may go at any time. */
struct kmem_cache *hwbp_slab_find(const char *name, bool *mergeable);

/* Where @cache has its kobject, whose name is that of its folder in /sys/kernel/slab. */
const struct kobject *hwbp_slab_kobject(const struct kmem_cache *cache);

/* Any context. Is @pc in the allocator's own code? */
static __always_inline bool hwbp_slab_runs(unsigned long pc)
{
	return hwbp_text_set_has(&hwbp_slab_text, pc);
}

/* Any context. Is @pc in a function that allocates or frees for its caller, as kstrdup() does? */
static __always_inline bool hwbp_slab_wraps(unsigned long pc)
{
	return hwbp_text_set_has(&hwbp_slab_wrapper_text, pc);
}

/* Any context. @object is what the allocator has returned or been given. */
static inline bool hwbp_slab_owns(const struct kmem_cache *cache, const void *object)
{
	struct page *page;

	if (ZERO_OR_NULL_PTR(object))
		return false;
	page = virt_to_head_page(object);
	return PageSlab(page) && READ_ONCE(((void **)page)[hwbp_slab_cache_word]) == cache;
}

#endif
