// SPDX-License-Identifier: GPL-2.0
/* A slab cache whose objects are written in both halves of their life. */
#include <linux/slab.h>

#include "driver.h"

#define WRONG_HALF	U32_MAX		/* what is stored in the other half of a life */
#define BULK_OBJECTS	4

struct hwbp_test_object {
	u64 id[3];
	u32 state;			/* before the free pointer, and after KASAN's data */
	u8 rest[100];
};

static struct kmem_cache *cache;
static struct hwbp_test_object *last_freed, *kept;

/* On purpose behind KASAN's back. */
static __visible_frame __no_sanitize_address void
hwbp_test_set_state(struct hwbp_test_object *object, u32 value)
{
	WRITE_ONCE(object->state, value);
}

static __visible_frame void hwbp_test_put(struct hwbp_test_object *object)
{
	kmem_cache_free(cache, object);
	keep_frame();
}

/* Only one task at a time may run this, or another could get the object before the store. */
static int cycle(const struct hwbp_test_batch *batch, bool while_free)
{
	u64 value;

	for_each_value(value, batch) {
		struct hwbp_test_object *object = kmem_cache_zalloc(cache, GFP_KERNEL);

		if (!object)
			return -ENOMEM;
		hwbp_test_set_state(object, while_free ? WRONG_HALF : value);
		hwbp_test_put(object);
		hwbp_test_set_state(object, while_free ? value : WRONG_HALF);
		last_freed = object;
	}
	return 0;
}

static int hwbp_test_slab_free(const struct hwbp_test_batch *batch)
{
	return cycle(batch, true);
}

static int hwbp_test_slab_live(const struct hwbp_test_batch *batch)
{
	return cycle(batch, false);
}

static int hwbp_test_slab_stale(const struct hwbp_test_batch *batch)
{
	u64 value;

	if (!last_freed)
		return -ENOENT;
	for_each_value(value, batch)
		hwbp_test_set_state(last_freed, value);
	return 0;
}

/* No tracepoint tells of these. */
static int hwbp_test_slab_bulk(const struct hwbp_test_batch *batch)
{
	void *objects[BULK_OBJECTS];
	unsigned int i;

	if (!kmem_cache_alloc_bulk(cache, GFP_KERNEL, BULK_OBJECTS, objects))
		return -ENOMEM;
	for (i = 0; i < BULK_OBJECTS; i++)
		hwbp_test_set_state(objects[i], WRONG_HALF);
	kmem_cache_free_bulk(cache, BULK_OBJECTS, objects);
	return 0;
}

static int hwbp_test_slab_shrink(const struct hwbp_test_batch *batch)
{
	last_freed = NULL;
	return kmem_cache_shrink(cache) ? -EBUSY : 0;
}

static int hwbp_test_slab_keep(const struct hwbp_test_batch *batch)
{
	if (kept)
		kmem_cache_free(cache, kept);
	kept = kmem_cache_alloc(cache, GFP_KERNEL);
	return kept ? 0 : -ENOMEM;
}

/* An allocation and a free, and nothing else. */
static int hwbp_test_slab_churn(const struct hwbp_test_batch *batch)
{
	unsigned int left;

	for (left = batch->count; left; left--) {
		void *object = kmem_cache_alloc(cache, GFP_KERNEL);

		if (!object)
			return -ENOMEM;
		kmem_cache_free_bulk(cache, 1, &object);
	}
	return 0;
}

static int slab_init(struct dentry *dir)
{
	/* The flag keeps it from being merged with others. */
	cache = KMEM_CACHE(hwbp_test_object, SLAB_NOLEAKTRACE);
	return cache ? 0 : -ENOMEM;
}

static void slab_exit(void)
{
	if (kept)
		kmem_cache_free(cache, kept);
	kmem_cache_destroy(cache);
}

static const struct hwbp_test_scenario scenarios[] = {
	{ "slab-free", "store in an hwbp_test_object after its free, and all ones before",
	  hwbp_test_slab_free, .sleeps = true },
	{ "slab-live", "store in one before its free, and all ones after", hwbp_test_slab_live,
	  .sleeps = true },
	{ "slab-stale", "store in the one that those freed last", hwbp_test_slab_stale },
	{ "slab-bulk", "allocate some in bulk, and store all ones in them", hwbp_test_slab_bulk,
	  .sleeps = true },
	{ "slab-shrink", "give the cache's empty slabs back", hwbp_test_slab_shrink,
	  .sleeps = true },
	{ "slab-keep", "free the one that was kept, and keep a new one", hwbp_test_slab_keep,
	  .sleeps = true },
	{ "slab-churn", "allocate one, and free it with no tracepoint", hwbp_test_slab_churn,
	  .sleeps = true },
	{}
};

HWBP_TEST_PART(.scenarios = scenarios, .init = slab_init, .exit = slab_exit);
