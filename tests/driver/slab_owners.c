// SPDX-License-Identifier: GPL-2.0
/* The less usual ways in which a slab object gets or loses its owner. */
#include <linux/bitmap.h>
#include <linux/completion.h>
#include <linux/delay.h>
#include <linux/device.h>
#include <linux/kprobes.h>
#include <linux/mempool.h>
#include <linux/mm.h>
#include <linux/skbuff.h>
#include <linux/slab.h>

#include "kernel/compat/slab.h"
#include "driver.h"

#define LARGE		1500	/* from kmalloc-2k, which an idle machine leaves alone */
#define MANY		512	/* more objects than a cache has ready */
#define HELD_UP_MS	30
#define FENCE_TRIES	10000

/* Scenarios run one at a time, and share these. */
static struct kmem_cache *late;
static void *objects[MANY], *inner_objects[MANY];
static void *victim;		/* for the constructor to free */
static bool nest;		/* it makes a bulk allocation of its own first */
static bool pause, paused;	/* or it sleeps, until another task has freed the victim */
static DECLARE_COMPLETION(resumed);

/* A read, so that it does no harm to a free object. On purpose behind KASAN's back. */
static __visible_frame __no_sanitize_address void hwbp_test_peek(const void *object)
{
	READ_ONCE(*(const unsigned long *)object);
}

static __visible_frame int hwbp_test_take_many(void **many)
{
	unsigned int i;

	if (!kmem_cache_alloc_bulk(late, GFP_ATOMIC, MANY, many))
		return -ENOMEM;
	for (i = 0; i < MANY; i++)
		hwbp_test_peek(many[i]);
	kmem_cache_free_bulk(late, MANY, many);
	return 0;
}

/* This runs in the middle of the bulk allocation that needs a new slab. */
static void construct(void *object)
{
	void *freed = victim;

	if (pause) {
		pause = false;
		WRITE_ONCE(paused, true);
		wait_for_completion_timeout(&resumed, 60 * HZ);
	} else if (nest) {
		nest = false;
		if (kmem_cache_alloc_bulk(late, GFP_ATOMIC, MANY, inner_objects)) {
			hwbp_test_peek(freed);
			kmem_cache_free_bulk(late, MANY, inner_objects);
		}
	} else if (freed) {
		victim = NULL;
		mdelay(HELD_UP_MS);
		kmem_cache_free(late, freed);
	}
}

static void destroy_late(void)
{
	kmem_cache_destroy(late);
	late = NULL;
}

static int remake_late(const char *name, unsigned int size, void (*constructor)(void *object))
{
	destroy_late();
	/* The flag keeps it from being merged with others. */
	late = kmem_cache_create(name, size, 0, SLAB_NOLEAKTRACE, constructor);
	return late ? 0 : -ENOMEM;
}

static int hwbp_test_late_make(const struct hwbp_test_batch *batch)
{
	return remake_late("hwbp_test_late", sizeof(long), NULL);
}

static int hwbp_test_late_make_slow(const struct hwbp_test_batch *batch)
{
	return remake_late("hwbp_test_late", SZ_256, construct);
}

static int hwbp_test_late_replace(const struct hwbp_test_batch *batch)
{
	return remake_late("hwbp_test_other", sizeof(long), NULL);
}

/* Each of the scenarios below needs one of those above first. */
static void *late_object(void)
{
	return late ? kmem_cache_zalloc(late, GFP_KERNEL) : NULL;
}

static int hwbp_test_late_free(const struct hwbp_test_batch *batch)
{
	void *object = late ? kmem_cache_alloc(late, GFP_KERNEL) : NULL;

	if (!object)
		return -ENOMEM;
	kmem_cache_free(late, object);
	hwbp_test_peek(object);
	return 0;
}

static int hwbp_test_late_free_bulk(const struct hwbp_test_batch *batch)
{
	void *object = late_object(), *array[] = { object };

	if (!object)
		return -ENOMEM;
	kmem_cache_free_bulk(late, 1, array);
	hwbp_test_peek(object);
	return 0;
}

/* The pool keeps the object, and the allocator never hears of that. */
static int hwbp_test_late_recycle(const struct hwbp_test_batch *batch)
{
	mempool_t *pool = late ? mempool_create_slab_pool(1, late) : NULL;
	void *object;

	if (!pool)
		return -ENOMEM;
	object = pool->elements[--pool->curr_nr];
	mempool_free(object, pool);
	hwbp_test_peek(object);
	mempool_destroy(pool);
	return 0;
}

static int held_up_bulk(bool nested)
{
	victim = late ? kmem_cache_alloc(late, GFP_KERNEL) : NULL;
	if (!victim)
		return -ENOMEM;
	nest = nested;
	return hwbp_test_take_many(objects) ?: victim ? -ENOENT : 0;
}

static int hwbp_test_late_bulk(const struct hwbp_test_batch *batch)
{
	return held_up_bulk(false);
}

static int hwbp_test_late_bulk_nested(const struct hwbp_test_batch *batch)
{
	return held_up_bulk(true);
}

static __visible_frame int hwbp_test_late_bulk_paused(const struct hwbp_test_batch *batch)
{
	void *const wanted = late ? kmem_cache_alloc(late, GFP_KERNEL) : NULL;
	int err = -ENOENT;
	unsigned int i;

	victim = wanted;
	pause = wanted;
	if (!wanted || !kmem_cache_alloc_bulk(late, GFP_KERNEL, MANY, objects))
		return -ENOMEM;
	for (i = 0; i < MANY; i++) {
		hwbp_test_peek(objects[i]);
		if (objects[i] == wanted)
			err = 0;
	}
	kmem_cache_free_bulk(late, MANY, objects);
	return err;
}

static int hwbp_test_late_bulk_resume(const struct hwbp_test_batch *batch)
{
	if (!READ_ONCE(paused))
		return -EAGAIN;
	paused = false;
	kmem_cache_free(late, xchg(&victim, NULL));
	complete(&resumed);
	return 0;
}

/* Free the object between two strings, and measure those. */
static int hwbp_test_late_strings(const struct hwbp_test_batch *batch)
{
	unsigned int i, j, found = 0;
	char *middle = NULL;
	size_t length = 0;

	for (i = 0; i < MANY; i++)
		objects[i] = late_object();
	for (i = 0; i < MANY && found != 2; i++) {
		middle = objects[i];
		/* strlen() reads on from its start, and strnlen() from the boundary before it. */
		if (!middle || !IS_ALIGNED((unsigned long)middle, 2 * sizeof(long)))
			continue;
		for (found = 0, j = 0; j < MANY; j++)
			found += objects[j] == middle - sizeof(long) ||
				 objects[j] == middle + sizeof(long);
	}
	if (found == 2) {
		objects[i - 1] = NULL;
		kmem_cache_free(late, middle);
		length = strlen(middle - sizeof(long)) +
			 strnlen(middle + sizeof(long), sizeof(long));
		hwbp_test_peek(middle);
	}
	for (i = 0; i < MANY; i++)
		if (objects[i])
			kmem_cache_free_bulk(late, 1, &objects[i]);
	return found == 2 && !length ? 0 : -ENOENT;
}

/* Only the object that KFENCE gives is freed with a tracepoint. */
static int hwbp_test_late_fenced(const struct hwbp_test_batch *batch)
{
	unsigned int i;

	for (i = 0; i < FENCE_TRIES; i++) {
		void *object = late_object();

		if (!object)
			return -ENOMEM;
		if (hwbp_is_kfence((unsigned long)object)) {
			kmem_cache_free(late, object);
			return 0;
		}
		kmem_cache_free_bulk(late, 1, &object);
		usleep_range(500, 1000);
	}
	return -ETIMEDOUT;
}

static __visible_frame void hwbp_test_kfree(const void *object)
{
	kfree(object);
	keep_frame();
}

static void free_and_peek(const void *object)
{
	hwbp_test_kfree(object);
	if (object)
		hwbp_test_peek(object);
}

/* A kernel with random copies of the caches picks one for each call in the source. */
#define FOUR_TIMES(statement)	do { statement; statement; statement; statement; } while (0)

static int hwbp_test_kmalloc_kinds(const struct hwbp_test_batch *batch)
{
	FOUR_TIMES(FOUR_TIMES(free_and_peek(kmalloc(LARGE, GFP_KERNEL))));
	free_and_peek(kmalloc(LARGE, GFP_KERNEL_ACCOUNT));
	free_and_peek(kmalloc(LARGE, GFP_KERNEL | __GFP_RECLAIMABLE));
	free_and_peek(kmalloc(LARGE, GFP_KERNEL | GFP_DMA));
	return 0;
}

static int hwbp_test_kmalloc_nolock(const struct hwbp_test_batch *batch)
{
#ifdef kmalloc_nolock
	void *first = kmalloc(LARGE, GFP_KERNEL), *second;

	hwbp_test_kfree(first);
	second = kmalloc_nolock(LARGE, 0, NUMA_NO_NODE);
	if (!second)
		return -ENOMEM;
	hwbp_test_peek(second);
	kfree_nolock(second);
	return 0;
#else
	return -EOPNOTSUPP;
#endif
}

#if defined(kmalloc_nolock) && defined(CONFIG_KPROBES)
static int allocate_in_kprobe(struct kprobe *probe, struct pt_regs *regs)
{
	objects[0] = kmalloc_nolock(LARGE, 0, NUMA_NO_NODE);
	return 0;
}

/* The probe is at the entry of the function that reads the new owner's object. */
static int hwbp_test_kmalloc_probed(const struct hwbp_test_batch *batch)
{
	struct kprobe probe = { .addr = (void *)hwbp_test_peek, .pre_handler = allocate_in_kprobe };
	int err = register_kprobe(&probe);
	void *first;

	if (err)
		return err;
	objects[0] = NULL;
	first = kmalloc(LARGE, GFP_KERNEL);
	free_and_peek(first);
	unregister_kprobe(&probe);
	if (!objects[0])
		return -ENOMEM;
	kfree_nolock(objects[0]);
	return objects[0] == first ? 0 : -ENOENT;
}
#else
static int hwbp_test_kmalloc_probed(const struct hwbp_test_batch *batch)
{
	return -EOPNOTSUPP;
}
#endif

static int hwbp_test_kmalloc_rcu(const struct hwbp_test_batch *batch)
{
	struct {
		unsigned long word;
		struct rcu_head rcu;
	} *object = kmalloc(LARGE, GFP_KERNEL);

	if (!object)
		return -ENOMEM;
	kfree_rcu(object, rcu);
	synchronize_rcu();
	hwbp_test_peek(object);
	return 0;
}

static int use_freed_skb(bool by_napi)
{
	struct sk_buff *skb = IS_ENABLED(CONFIG_NET) ? alloc_skb(0, GFP_KERNEL) : NULL;

	if (!skb)
		return -ENOMEM;
	local_bh_disable();
	napi_consume_skb(skb, by_napi);
	hwbp_test_peek(skb);
	local_bh_enable();
	return 0;
}

static int hwbp_test_skb_free(const struct hwbp_test_batch *batch)
{
	return use_freed_skb(false);
}

static int hwbp_test_skb_recycle(const struct hwbp_test_batch *batch)
{
	return use_freed_skb(true);
}

/* Five objects, each of which comes and goes by way of a wrapper. */
static __visible_frame void hwbp_test_use_wrappers(struct device *device)
{
	char *text = kasprintf(GFP_KERNEL, "%*s", LARGE, "");

	kfree_const(kstrdup_const(text, GFP_KERNEL));
	kfree_sensitive(text);
	kvfree(kvmalloc(LARGE, GFP_KERNEL));
	bitmap_free(bitmap_zalloc(LARGE * BITS_PER_BYTE, GFP_KERNEL));
	devm_kfree(device, devm_kmalloc(device, LARGE, GFP_KERNEL));
	keep_frame();
}

static int hwbp_test_kmalloc_wrapped(const struct hwbp_test_batch *batch)
{
	struct device *device = root_device_register("hwbp_test_wrapped");

	if (IS_ERR(device))
		return PTR_ERR(device);
	hwbp_test_use_wrappers(device);
	root_device_unregister(device);
	return 0;
}

static const struct hwbp_test_scenario scenarios[] = {
	{ "late-make", "make the cache hwbp_test_late anew, for objects of one word",
	  hwbp_test_late_make, .sleeps = true },
	{ "late-make-slow", "the same with a constructor, for late-bulk", hwbp_test_late_make_slow,
	  .sleeps = true },
	{ "late-replace", "destroy it, and make hwbp_test_other instead", hwbp_test_late_replace,
	  .sleeps = true },
	{ "late-free", "read an object of that cache after its free", hwbp_test_late_free,
	  .sleeps = true },
	{ "late-free-bulk", "the same after a bulk free", hwbp_test_late_free_bulk,
	  .sleeps = true },
	{ "late-recycle", "the same after it has gone back to a mempool", hwbp_test_late_recycle,
	  .sleeps = true },
	{ "late-bulk", "free one during a slow bulk allocation, and read what that returns",
	  hwbp_test_late_bulk, .sleeps = true },
	{ "late-bulk-nested", "the same during two that overlap", hwbp_test_late_bulk_nested,
	  .sleeps = true },
	{ "late-bulk-paused", "sleep in a bulk allocation, and read what that returns",
	  hwbp_test_late_bulk_paused, .sleeps = true },
	{ "late-bulk-resume", "free one for that to take, and wake it", hwbp_test_late_bulk_resume,
	  .sleeps = true },
	{ "late-strings", "measure the strings on both sides of a free one, and then read it",
	  hwbp_test_late_strings, .sleeps = true },
	{ "late-fenced", "free one that KFENCE has allocated", hwbp_test_late_fenced,
	  .sleeps = true },
	{ "kmalloc-kinds", "read 19 objects of kmalloc-2k and its kin after their free",
	  hwbp_test_kmalloc_kinds, .sleeps = true },
	{ "kmalloc-nolock", "free one, and read what kmalloc_nolock() then returns",
	  hwbp_test_kmalloc_nolock, .sleeps = true },
	{ "kmalloc-probed", "the same with kmalloc_nolock() in a kprobe's handler",
	  hwbp_test_kmalloc_probed, .sleeps = true },
	{ "kmalloc-rcu", "read one a grace period after its kfree_rcu()", hwbp_test_kmalloc_rcu,
	  .sleeps = true },
	{ "skb-free", "read an sk_buff after its free", hwbp_test_skb_free, .sleeps = true },
	{ "skb-recycle", "the same after NAPI has kept it", hwbp_test_skb_recycle, .sleeps = true },
	{ "kmalloc-wrapped", "allocate and free five by way of the allocator's wrappers",
	  hwbp_test_kmalloc_wrapped, .sleeps = true },
	{}
};

static int slab_owners_init(struct dentry *dir)
{
	debugfs_create_bool("paused", 0400, dir, &paused);
	return 0;
}

HWBP_TEST_PART(.scenarios = scenarios, .init = slab_owners_init, .exit = destroy_late);
