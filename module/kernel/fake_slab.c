// SPDX-License-Identifier: GPL-2.0
/*
 * Fake slabs. KFENCE marks pages of its own as slabs too, but has a hook in the allocator, and we
 * have none. So a fake slab is one that SLUB's slow path, __slab_free(), finds nothing to do about:
 *
 * - It is on no list and is no CPU's, so nothing is ever allocated from it.
 * - Its freelist is never NULL, so it never "was full", which would put it on a partial list.
 * - Its count of objects in use never reaches 0, which would give it to the page allocator.
 * - It is marked as coming from the reserves, and such objects are kept out of the sheaves.
 *
 * A free then stores one pointer near the object, and takes 1 off the count. No code of hwbp's
 * runs, so objects can be freed whether or not a watch is on.
 *
 * struct slab and struct kmem_cache are private. A real cache with telling numbers shows where
 * their members are, and is the pattern for the fake caches.
 */
#include <linux/reciprocal_div.h>
#include "compat/slab.h"
#include "alloc.h"
#include "slab_cache.h"
#include "locks.h"

#define PATTERN_SIZE		1001
#define PATTERN_USERSIZE	997
#define PATTERN_STRIDE		1024

/* The words of struct slab that the allocator changes with one double cmpxchg. */
#define FREELIST_WORD		4
#define COUNTERS_WORD		5
#define COUNTERS_IN_USE		GENMASK(15, 0)
#define COUNTERS_OBJECTS	GENMASK(30, 16)
#define CGROUPS_WORD		7

/* Half of the count's range, so that neither objects nor double frees can use it up. */
#define IN_USE_BIAS		0x8000

#define DEBUG_FLAGS	(SLAB_CONSISTENCY_CHECKS | SLAB_RED_ZONE | SLAB_POISON | \
			 SLAB_STORE_USER | SLAB_TRACE)

/* Two runs of members of struct kmem_cache, which are alike from 5.10 to 7.3. */
struct cache_sizes {
	slab_flags_t flags;
	unsigned long min_partial;
	unsigned int size, object_size;
	struct reciprocal_value reciprocal_size;
	unsigned int offset;
};

struct cache_ctor {
	void (*ctor)(void *object);
	unsigned int inuse;
};

/* Written once, under the commands lock. Only some kernels have a usersize. */
static struct kmem_cache *pattern __read_mostly;
static size_t cache_size, sizes_at, ctor_at, usersize_at;

static unsigned long *slab_word(const struct page *page, unsigned int index)
{
	return (unsigned long *)page + index;
}

bool hwbp_cache_layout(const struct kmem_cache *cache, struct hwbp_cache_layout *layout)
{
	const struct cache_sizes *sizes = (const void *)cache + sizes_at;

	*layout = (struct hwbp_cache_layout) { sizes->object_size, sizes->size, sizes->offset };
	return !(sizes->flags &
		 (DEBUG_FLAGS | SLAB_TYPESAFE_BY_RCU | SLAB_CACHE_DMA | SLAB_CACHE_DMA32));
}

void hwbp_cache_construct(const struct kmem_cache *cache, void *object)
{
	const struct cache_ctor *ctor = (const void *)cache + ctor_at;

	if (ctor->ctor)
		ctor->ctor(object);
}

size_t hwbp_fake_cache_size(void)
{
	return cache_size;
}

/* For SLAB_TYPESAFE_BY_RCU, ksize() is `inuse`. So it is exact, and krealloc() moves to grow. */
void hwbp_fake_cache_init(struct kmem_cache *cache, const struct hwbp_cache_layout *layout)
{
	struct cache_sizes *sizes = (void *)cache + sizes_at;
	struct cache_ctor *ctor = (void *)cache + ctor_at;

	/* A stray free may be reading it: what is not set below never changes. */
	if (!sizes->size)
		memcpy(cache, pattern, cache_size);
	sizes->size = layout->stride;
	sizes->reciprocal_size = reciprocal_value(layout->stride);
	sizes->object_size = layout->size;
	sizes->offset = layout->free_offset;
	ctor->inuse = layout->size;
	/* A copy that runs past the object is ours to report, and need not kill its task. */
	if (usersize_at)
		*(unsigned int *)((void *)cache + usersize_at) = INT_MAX;
}

void hwbp_fake_slab_forget(struct page *page)
{
	WRITE_ONCE(*slab_word(page, FREELIST_WORD), (unsigned long)ZERO_SIZE_PTR);
}

void hwbp_fake_slab_init(struct page *page, struct kmem_cache *cache)
{
	WRITE_ONCE(*slab_word(page, hwbp_slab_cache_word), (unsigned long)cache);
	WRITE_ONCE(*slab_word(page, COUNTERS_WORD), COUNTERS_OBJECTS | IN_USE_BIAS);
	hwbp_fake_slab_forget(page);
	if (!PageSlab(page))
		hwbp_page_set_reserve_slab(page);
}

void hwbp_fake_slab_free(struct page *page)
{
	if (PageSlab(page)) {
		/* kmem_cache_charge() has hung a table on it, which only the allocator can free. */
		if (IS_ENABLED(CONFIG_MEMCG) && *slab_word(page, CGROUPS_WORD))
			return;
		hwbp_page_clear_reserve_slab(page);
		*slab_word(page, hwbp_slab_cache_word) = 0;
		*slab_word(page, FREELIST_WORD) = 0;
		*slab_word(page, COUNTERS_WORD) = 0;
	}
	__free_page(page);
}

void hwbp_fake_slab_get(struct page *page)
{
	atomic_long_inc((atomic_long_t *)slab_word(page, COUNTERS_WORD));
}

int hwbp_fake_slab_in_use(const struct page *page)
{
	/* Pairs with the allocator's cmpxchg, which follows its last store to the object. */
	return (smp_load_acquire(slab_word(page, COUNTERS_WORD)) & COUNTERS_IN_USE) - IN_USE_BIAS;
}

static void pattern_construct(void *object)
{
}

static bool survey_members(const struct kmem_cache *cache)
{
	const unsigned int end = ALIGN(PATTERN_SIZE, sizeof(void *));
	size_t at;

	cache_size = ksize(cache);
	for (at = 0; at + sizeof(int) <= cache_size; at += sizeof(int)) {
		const void *member = (const void *)cache + at;
		const struct cache_sizes *sizes = member;
		const struct cache_ctor *ctor = member;

		if (*(const unsigned int *)member == PATTERN_USERSIZE && !usersize_at)
			usersize_at = at;
		if (at % sizeof(long) || at + sizeof(*sizes) > cache_size)
			continue;
		if (sizes->object_size == PATTERN_SIZE && sizes->size == PATTERN_STRIDE &&
		    sizes->offset == end && sizes->flags & SLAB_TYPESAFE_BY_RCU)
			sizes_at = at;
		if (ctor->ctor == pattern_construct && ctor->inuse == end)
			ctor_at = at;
	}
	return sizes_at && ctor_at && (usersize_at || !IS_ENABLED(CONFIG_HARDENED_USERCOPY));
}

static const char *survey(const struct kmem_cache *cache, const void *object)
{
	const struct page *page = virt_to_head_page(object);
	const struct cache_sizes *sizes;

	if (IS_ENABLED(CONFIG_KASAN_GENERIC) ||
	    hwbp_arch_untag((unsigned long)object) != (unsigned long)object)
		return "KASAN is on, and has the allocator to itself";
	if (!survey_members(cache) ||
	    (*slab_word(page, COUNTERS_WORD) & COUNTERS_OBJECTS) >> __ffs(COUNTERS_OBJECTS) !=
	    page_size((struct page *)page) / PATTERN_STRIDE)
		return "slub_debug is on for all caches, or this kernel's slabs are unknown";
	sizes = (const void *)cache + sizes_at;
	return sizes->flags & DEBUG_FLAGS ? "slub_debug is on for all caches" : NULL;
}

int hwbp_fake_slabs_prepare(const char **cause)
{
	/* SLAB_NOLEAKTRACE also keeps a cache from having sheaves. */
	const slab_flags_t flags = SLAB_TYPESAFE_BY_RCU | SLAB_NOLEAKTRACE | SLAB_NO_USER_FLAGS;
	struct kmem_cache *cache;
	int ret = -ENOMEM;
	void *object;

	lockdep_assert_held(&hwbp_commands_mutex);
	if (pattern)
		return 0;
	cache = kmem_cache_create_usercopy("hwbp_heap", PATTERN_SIZE, 64, flags, 0,
					   PATTERN_USERSIZE, pattern_construct);
	object = cache ? kmem_cache_alloc(cache, HWBP_GFP) : NULL;
	if (object) {
		*cause = survey(cache, object);
		ret = *cause ? -EOPNOTSUPP : 0;
		kmem_cache_free(cache, object);
	}
	if (ret)
		kmem_cache_destroy(cache);
	else
		pattern = cache;
	return ret;
}

void hwbp_fake_slabs_exit(void)
{
	kmem_cache_destroy(pattern);
}
