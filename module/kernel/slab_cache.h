/* SPDX-License-Identifier: GPL-2.0 */
/* The slab allocator, whose structures are private. */
#ifndef HWBP_KERNEL_SLAB_CACHE_H
#define HWBP_KERNEL_SLAB_CACHE_H

#include <linux/mm.h>
#include <linux/mm_types.h>
#include <linux/slab.h>
#include "text_set.h"

/* Which word of a slab's first struct page points at its cache. */
extern unsigned int hwbp_slab_cache_word;
extern struct hwbp_text_set hwbp_slab_text, hwbp_slab_wrapper_text;

/* Why no watch can follow this kernel's allocator, or NULL. @kind is a string literal. */
#define hwbp_slab_lack(kind)									\
	(!IS_ENABLED(CONFIG_TRACING) ?								\
	 kind ": needs the allocator's tracepoints (CONFIG_TRACING)" :				\
	 !IS_ENABLED(CONFIG_SLUB) || IS_ENABLED(CONFIG_SLUB_TINY) || !IS_ENABLED(CONFIG_SYSFS) ? \
	 kind ": needs CONFIG_SLUB and CONFIG_SYSFS, and no CONFIG_SLUB_TINY" : NULL)

/*
 * Find out how the allocator is laid out. The rest needs that, and all but the inline functions
 * need the commands lock. Returns 0, -ENOMEM, or -EOPNOTSUPP if the layout is not as expected.
 */
int hwbp_slab_survey(void);

/* Its cheap part, which is enough for all but the tests of a pc. */
int hwbp_slab_survey_layout(void);

/* The cache that /sys/kernel/slab has under @name, or NULL. It may go at any time. */
struct kmem_cache *hwbp_slab_find(const char *name, bool *mergeable);

/**
 * struct hwbp_slab_family - the caches that a name in /sys/kernel/slab stands for
 * @named: the cache of that name, or NULL. A reference keeps its address from being reused
 * @size: of an object
 * @mergeable: the kernel may have merged @named with other caches
 * @typesafe: it has SLAB_TYPESAFE_BY_RCU
 * @serves_kmalloc: kmalloc() allocates from it
 * @nr_others: of @others
 * @others: for kmalloc-N, the rest of kmalloc()'s caches of that size: the random copies, and those
 *	for cgroups, for reclaimable objects and for DMA
 */
struct hwbp_slab_family {
	struct kmem_cache *named;
	unsigned int size;
	bool mergeable, typesafe, serves_kmalloc;
	unsigned int nr_others;
	const struct kmem_cache *others[NR_KMALLOC_TYPES];
};

/* Fill an empty @family. Returns 0, -ENOENT or -ENOMEM. Putting one empties it. */
int hwbp_slab_family_get(struct hwbp_slab_family *family, const char *name);
void hwbp_slab_family_put(struct hwbp_slab_family *family);

/* Does @name now stand for another cache than @family has, if any? */
bool hwbp_slab_family_is_stale(const struct hwbp_slab_family *family, const char *name);

static __always_inline bool hwbp_slab_family_has(const struct hwbp_slab_family *family,
						 const struct kmem_cache *cache)
{
	unsigned int i;

	for (i = 0; i < family->nr_others; i++)
		if (family->others[i] == cache)
			return true;
	return family->named == cache;
}

/* Where @cache has its kobject, whose name is that of its folder in /sys/kernel/slab. */
struct kobject *hwbp_slab_kobject(const struct kmem_cache *cache);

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

/* False only if that is false. This calls nothing. */
static __always_inline bool hwbp_slab_may_wrap(unsigned long pc)
{
	return hwbp_text_set_may_have(&hwbp_slab_wrapper_text, pc);
}

/* Any context. The cache of what the allocator has returned or been given, or NULL. */
static __always_inline const struct kmem_cache *hwbp_slab_cache_of(const void *object)
{
	struct page *page;

	if (ZERO_OR_NULL_PTR(object))
		return NULL;
	page = virt_to_head_page(object);
	return PageSlab(page) ? READ_ONCE(((void **)page)[hwbp_slab_cache_word]) : NULL;
}

/* Pages that pass for slabs, so that kfree() takes their objects and never hands them out again. */
struct kmem_cache;

/* What the allocator believes of a cache's objects. */
struct hwbp_cache_layout {
	unsigned int size;		/* what ksize() says, at least */
	unsigned int stride;		/* from one object to the next */
	unsigned int free_offset;	/* where a free stores its pointer */
};

/*
 * Check that this kernel's allocator is laid out as expected. All the rest needs that. With the
 * commands lock, and after hwbp_slab_survey(). Returns 0, -ENOMEM, or -EOPNOTSUPP and a @cause.
 */
int hwbp_fake_slabs_prepare(const char **cause);

/* Once no fake slab is left. */
void hwbp_fake_slabs_exit(void);

/* The rest is for any context. */

/* False if a fake slab cannot be of @cache: it is debugged, or promises what the page is not. */
bool hwbp_cache_layout(const struct kmem_cache *cache, struct hwbp_cache_layout *layout);

/* Run the constructor of @cache, if it has one. Not in the handler. */
void hwbp_cache_construct(const struct kmem_cache *cache, void *object);

/* Make a cache that only frees, in hwbp_fake_cache_size() bytes at @cache. */
size_t hwbp_fake_cache_size(void);
void hwbp_fake_cache_init(struct kmem_cache *cache, const struct hwbp_cache_layout *layout);

/* @page is the caller's, of order 0, and has no objects in use. It may be a fake slab already. */
void hwbp_fake_slab_init(struct page *page, struct kmem_cache *cache);
void hwbp_fake_slab_free(struct page *page);

/* Expect one more free. */
void hwbp_fake_slab_get(struct page *page);

/* How many frees are still to come, or to finish. Each one too many takes 1 off. */
int hwbp_fake_slab_in_use(const struct page *page);

/* Forget the last free, so that a hardened allocator does not BUG() if the next repeats it. */
void hwbp_fake_slab_forget(struct page *page);

#endif
