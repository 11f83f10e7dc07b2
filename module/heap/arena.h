/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An arena: one aligned block of memory, cut into fake slabs. Each object has a red zone after it,
 * and a freed one stays untouched in a quarantine for as long as there is room.
 */
#ifndef HWBP_HEAP_ARENA_H
#define HWBP_HEAP_ARENA_H

#include <linux/hashtable.h>
#include "kernel/slab_cache.h"
#include "record/hit.h"

/* The call stacks that allocate and free objects. Each is kept once, and known by a number. */

#define HWBP_STACKS_BITS	13

/* It starts as all zeros. Its owner's lock guards it. */
struct hwbp_stacks {
	unsigned int count;
	u16 buckets[BIT(HWBP_STACKS_BITS)];
	struct hwbp_kept_stack {
		u64 hash;		/* wide enough to stand for the frames */
		u16 next;
		struct hwbp_callers callers;
	} kept[BIT(HWBP_STACKS_BITS)];	/* the first stands for none */
};

/* Of the first HWBP_CALLERS_MAX frames, which are all that is kept. */
u64 hwbp_stack_hash(const unsigned long *frames, unsigned int depth);

/* When the table is nearly full, only the first caller is kept. Returns 0 once it is full. */
u16 hwbp_stacks_keep(struct hwbp_stacks *stacks, const unsigned long *frames, unsigned int depth);

static inline const struct hwbp_callers *hwbp_stacks_get(const struct hwbp_stacks *stacks, u16 id)
{
	return &stacks->kept[id].callers;
}

#define HWBP_STRIDE_MIN		64U
#define HWBP_SLAB_OBJECTS	(PAGE_SIZE / HWBP_STRIDE_MIN)

/* The objects of one slab are all alike. */
struct hwbp_shape {
	struct kmem_cache *cache;	/* the driver's own, or NULL for kmalloc() */
	struct hwbp_cache_layout layout;
	u16 header;			/* the first bytes, which a wrapper keeps for itself */
	u16 align_pages;
};

enum hwbp_heap_state {
	HWBP_HEAP_UNUSED,
	HWBP_HEAP_LIVE,
	HWBP_HEAP_FREED,
	HWBP_HEAP_GONE,		/* only its slab's count says so, which is no proof */
};

struct hwbp_heap_object {
	u64 freed_at;			/* local_clock() */
	u32 next;			/* in the quarantine */
	u32 freer;			/* tells one call that frees it from the next */
	u16 allocated_by, freed_by;	/* in struct hwbp_stacks */
	u8 state;			/* enum hwbp_heap_state */
	bool freed_alone;		/* all other frees in its slab were seen and done */
};

/**
 * struct hwbp_heap_slab - one page, or several for one large object
 * @start: its address
 * @objects: HWBP_SLAB_OBJECTS of them
 * @shape: of the objects. It and they are kept until the pages serve another slab
 * @nr_objects: how many fit; 0 if the page is no slab's first
 * @nr_live: how many are HWBP_HEAP_LIVE
 * @nr_spare: how many are in @spare
 * @last_freed_at: the latest free among them
 * @node: in the arena's table of slabs that have an object to give
 * @spare: those that are unused, or have left the quarantine
 */
struct hwbp_heap_slab {
	unsigned long start;
	struct hwbp_heap_object *objects;
	struct hwbp_shape shape;
	unsigned int nr_objects, nr_live, nr_spare;
	u64 last_freed_at;
	struct hlist_node node;
	DECLARE_BITMAP(spare, HWBP_SLAB_OBJECTS);
};

/**
 * struct hwbp_arena - the block, and all that is known of it
 * @base: its address
 * @nr_pages: its size
 * @slab_of: for each page
 * @created_at: by local_clock()
 * @lock: for all below, and for changes to the slabs and objects. Its holder has all exceptions
 *	masked
 * @slabs: one for each page
 * @objects: HWBP_SLAB_OBJECTS for each page
 * @caches: room for a fake cache for each page
 * @taken: a bit for each page that is in a slab with objects in use or in the quarantine
 * @next_page: where the search for free pages goes on, so that those freed first are taken first
 * @nr_live: in all slabs
 * @oldest: the quarantine's first object, as an index of @objects; or 0
 * @newest: its last
 * @quarantine_ns: the shortest time for which a freed object was kept, or 0 if all still are
 * @stacks: of the objects
 * @open: slabs by their shape
 * @real_caches: those that its slabs have named. A reference keeps each from being freed, should
 *	its driver destroy it with objects in use
 * @node: in the list of all arenas, under that list's mutex
 * @is_retired: its watch has gone. Under the same mutex
 */
struct hwbp_arena {
	unsigned long base, nr_pages;
	struct hwbp_heap_slab **slab_of;
	u64 created_at;

	arch_spinlock_t lock;
	struct hwbp_heap_slab *slabs;
	struct hwbp_heap_object *objects;
	void *caches;
	unsigned long *taken;
	unsigned long next_page, nr_live;
	u32 oldest, newest;
	u64 quarantine_ns;
	struct hwbp_stacks *stacks;
	DECLARE_HASHTABLE(open, 8);
	const struct kmem_cache *real_caches[64];

	struct list_head node;
	bool is_retired;
};

/* A place for an object: its red zone belongs to it. */
struct hwbp_heap_place {
	struct hwbp_heap_slab *slab;
	struct hwbp_heap_object *object;
	unsigned long addr;
};

static inline size_t hwbp_arena_size(const struct hwbp_arena *arena)
{
	return arena->nr_pages << PAGE_SHIFT;
}

static inline bool hwbp_arena_contains(const struct hwbp_arena *arena, unsigned long addr)
{
	return (addr - arena->base) >> PAGE_SHIFT < arena->nr_pages;
}

/* The place that has @addr, which is in @arena. Without the lock it is safe, but may be stale. */
static __always_inline struct hwbp_heap_place hwbp_arena_place(const struct hwbp_arena *arena,
							       unsigned long addr)
{
	struct hwbp_heap_slab *slab = READ_ONCE(arena->slab_of[(addr - arena->base) >> PAGE_SHIFT]);
	const unsigned int stride = READ_ONCE(slab->shape.layout.stride);
	const unsigned int index = (unsigned int)(addr - slab->start) / stride % HWBP_SLAB_OBJECTS;

	return (struct hwbp_heap_place) {
		slab, &slab->objects[index], slab->start + index * stride
	};
}

/* The handler takes arena->lock itself. */
DEFINE_LOCK_GUARD_1(hwbp_arena, struct hwbp_arena,
		    ({ hwbp_exceptions_off(&_T->irqflags); arch_spin_lock(&_T->lock->lock); }),
		    ({ arch_spin_unlock(&_T->lock->lock);
		       hwbp_exceptions_restore(&_T->irqflags); }), struct hwbp_irqflags irqflags)

/* Any context. For a kmalloc() of @size that got @bucket bytes, and for an object of @cache. */
void hwbp_shape_of_kmalloc(struct hwbp_shape *shape, unsigned int size, unsigned int bucket);
bool hwbp_shape_of_cache(struct hwbp_shape *shape, struct kmem_cache *cache);

/* The rest of arena.c needs the lock. */

/* A new object, whose bytes are its former owner's; or NULL if there is no room. */
void *hwbp_arena_take(struct hwbp_arena *arena, const struct hwbp_shape *shape, u16 allocated_by);

/* The live object at @place is being freed. */
void hwbp_arena_free(struct hwbp_arena *arena, const struct hwbp_heap_place *place);

/* Catch up with frees in @slab that nobody saw. */
void hwbp_arena_sweep(struct hwbp_arena *arena, struct hwbp_heap_slab *slab);

/* The object that is nearest to @addr, or rather a live one near by. False if there is none. */
bool hwbp_arena_nearest(const struct hwbp_arena *arena, unsigned long addr,
			struct hwbp_heap_place *place);

static inline unsigned int hwbp_shape_pages(const struct hwbp_shape *shape)
{
	return DIV_ROUND_UP(shape->layout.stride, PAGE_SIZE);
}

static inline struct page *hwbp_heap_slab_page(const struct hwbp_heap_slab *slab)
{
	return virt_to_page((void *)slab->start);
}

/* Above 0 while a free is under way, and below after one that was not seen. */
static inline int hwbp_frees_pending(const struct hwbp_heap_slab *slab)
{
	return hwbp_fake_slab_in_use(hwbp_heap_slab_page(slab)) - (int)slab->nr_live;
}

/* The life of an arena. All of this sleeps. */

/* After hwbp_fake_slabs_prepare(). @size is a power of two. NULL if there is no memory. */
struct hwbp_arena *hwbp_arena_create(size_t size);

/* Nothing is taken from it or watches it any more. It goes when its last object is freed. */
void hwbp_arena_retire(struct hwbp_arena *arena);

/* The arena of a watch that has @addr, or NULL. The commands lock keeps it from being retired. */
struct hwbp_arena *hwbp_arenas_find(unsigned long addr);

void hwbp_arenas_exit(void);

#endif
