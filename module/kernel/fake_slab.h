/* SPDX-License-Identifier: GPL-2.0 */
/* Pages that pass for slabs, so that kfree() takes their objects and never hands them out again. */
#ifndef HWBP_KERNEL_FAKE_SLAB_H
#define HWBP_KERNEL_FAKE_SLAB_H

#include <linux/mm_types.h>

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
