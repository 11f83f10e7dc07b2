// SPDX-License-Identifier: GPL-2.0
/*
 * Handing out an arena's objects, and taking them back.
 *
 * An object goes from unused to live, to the quarantine, and from there to its slab's spares, where
 * it still counts as freed. A slab of nothing but spares gives up its pages. A free is known in two
 * ways: the watch sees the allocator's store, and the allocator counts it in the fake slab. Only
 * the count can be trusted through a gap, so it decides when memory may be used again.
 */
#include <linux/bitmap.h>
#include <linux/kobject.h>
#include <linux/sched/clock.h>
#include <linux/sizes.h>
#include "arena.h"

#define RED_ZONE_MIN		32U

/* A DMA buffer keeps its cache lines to itself, if it had them. This is arm64's longest. */
#define LINE_MAX_BYTES		128U

/* Rather than cut the quarantine shorter, take no new object. */
#define QUARANTINE_MIN_NS	(50 * NSEC_PER_MSEC)

/* For one new object. All exceptions are masked meanwhile. */
#define EVICTIONS_MAX		(16 * HWBP_SLAB_OBJECTS)

/* One object may have this share of the arena. */
#define OBJECT_SHARE		16

static unsigned int lowest_bit(unsigned int number)
{
	return number & -number;
}

/* kmalloc() aligns to the largest power of two that divides the size. */
void hwbp_shape_of_kmalloc(struct hwbp_shape *shape, unsigned int size, unsigned int bucket)
{
	const unsigned int line = min(lowest_bit(bucket), LINE_MAX_BYTES);
	const unsigned int align = max(lowest_bit(size), line), body = ALIGN(size, line);
	unsigned int stride = max(body + RED_ZONE_MIN, HWBP_STRIDE_MIN);

	stride = ALIGN(stride, min_t(unsigned int, align, PAGE_SIZE));
	*shape = (struct hwbp_shape) {
		.layout = { size, stride, body + RED_ZONE_MIN / 2 },
		.align_pages = DIV_ROUND_UP(align, PAGE_SIZE),
	};
}

/* kmem_cache_free() insists on the real cache, so whole objects of that are the red zone. */
bool hwbp_shape_of_cache(struct hwbp_shape *shape, struct kmem_cache *cache)
{
	struct hwbp_cache_layout *layout = &shape->layout;

	*shape = (struct hwbp_shape) { .cache = cache };
	if (!hwbp_cache_layout(cache, layout))
		return false;
	shape->align_pages = DIV_ROUND_UP(lowest_bit(layout->stride), PAGE_SIZE);
	layout->stride = roundup(max(layout->size + RED_ZONE_MIN, HWBP_STRIDE_MIN), layout->stride);
	return true;
}

static struct hlist_head *arena_bucket(struct hwbp_arena *arena, const struct hwbp_shape *shape)
{
	return &arena->open[hash_32(shape->layout.size, HASH_BITS(arena->open))];
}

static void arena_note_reuse(struct hwbp_arena *arena, u64 freed_at)
{
	const u64 kept = max_t(s64, local_clock() - freed_at, 1);

	arena->quarantine_ns = min_not_zero(arena->quarantine_ns, kept);
}

/* Its objects have all left the quarantine, and one of its pages is wanted. */
static void slab_erase(struct hwbp_arena *arena, struct hwbp_heap_slab *slab)
{
	const unsigned long first = slab - arena->slabs;
	unsigned int i;

	if (!slab->nr_objects)
		return;
	arena_note_reuse(arena, slab->last_freed_at);
	memset(slab->objects, 0, slab->nr_objects * sizeof(*slab->objects));
	slab->nr_objects = 0;
	for (i = 1; i < hwbp_shape_pages(&slab->shape); i++)
		WRITE_ONCE(arena->slab_of[first + i], slab + i);
}

static struct hwbp_heap_slab *slab_open(struct hwbp_arena *arena, const struct hwbp_shape *shape)
{
	const unsigned int nr_pages = hwbp_shape_pages(shape);
	struct hwbp_heap_slab *slab;
	struct kmem_cache *fake;
	unsigned long first;
	unsigned int i;

	for (;;) {
		first = bitmap_find_next_zero_area(arena->taken, arena->nr_pages, arena->next_page,
						   nr_pages, shape->align_pages - 1);
		if (first + nr_pages <= arena->nr_pages)
			break;
		if (!arena->next_page)
			return NULL;
		arena->next_page = 0;
	}
	bitmap_set(arena->taken, first, nr_pages);
	arena->next_page = first + nr_pages;
	for (i = 0; i < nr_pages; i++)
		slab_erase(arena, arena->slab_of[first + i]);
	slab = &arena->slabs[first];
	slab->shape = *shape;
	slab->nr_objects = PAGE_SIZE / shape->layout.stride ?: 1;
	slab->nr_spare = slab->nr_objects;
	bitmap_zero(slab->spare, HWBP_SLAB_OBJECTS);
	bitmap_set(slab->spare, 0, slab->nr_objects);
	hlist_add_head(&slab->node, arena_bucket(arena, shape));
	/* The real cache would take a later page for a slab's first, and misjudge a user copy. */
	fake = arena->caches + first * hwbp_fake_cache_size();
	hwbp_fake_cache_init(fake, &shape->layout);
	for (i = 0; i < nr_pages; i++) {
		hwbp_fake_slab_init(hwbp_heap_slab_page(slab + i), i ? fake : shape->cache ?: fake);
		WRITE_ONCE(arena->slab_of[first + i], slab);
	}
	return slab;
}

static struct hwbp_heap_slab *slab_find(struct hwbp_arena *arena, const struct hwbp_shape *shape)
{
	struct hwbp_heap_slab *slab;
	struct hlist_node *next;

	hlist_for_each_entry_safe(slab, next, arena_bucket(arena, shape), node) {
		if (memcmp(&slab->shape, shape, sizeof(*shape)))
			continue;
		if (hwbp_frees_pending(slab) >= 0)
			return slab;
		/* Which of its objects were freed will be known only once all have been. */
		hlist_del_init(&slab->node);
	}
	return NULL;
}

static void quarantine_add(struct hwbp_arena *arena, struct hwbp_heap_object *object)
{
	const u32 index = object - arena->objects;

	object->next = 0;
	if (arena->oldest)
		arena->objects[arena->newest].next = index;
	else
		arena->oldest = index;
	arena->newest = index;
}

/* Take the oldest object out of the quarantine. Returns its slab, or NULL if it has to stay. */
static struct hwbp_heap_slab *quarantine_evict(struct hwbp_arena *arena)
{
	const u32 index = arena->oldest;
	struct hwbp_heap_object *object = &arena->objects[index];
	struct hwbp_heap_slab *slab = &arena->slabs[index / HWBP_SLAB_OBJECTS];

	if (!index || (s64)(local_clock() - object->freed_at) < QUARANTINE_MIN_NS)
		return NULL;
	arena->oldest = object->next;
	/* It may be this object's free, which could store to it again. */
	if (hwbp_frees_pending(slab) > 0) {
		quarantine_add(arena, object);
		return slab;
	}
	__set_bit(index % HWBP_SLAB_OBJECTS, slab->spare);
	if (++slab->nr_spare == slab->nr_objects) {
		hlist_del_init(&slab->node);
		bitmap_clear(arena->taken, slab - arena->slabs, hwbp_shape_pages(&slab->shape));
	} else if (hlist_unhashed(&slab->node)) {
		hlist_add_head(&slab->node, arena_bucket(arena, &slab->shape));
	}
	return slab;
}

static bool arena_hold_cache(struct hwbp_arena *arena, const struct kmem_cache *cache)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(arena->real_caches); i++) {
		if (!arena->real_caches[i]) {
			kobject_get((struct kobject *)hwbp_slab_kobject(cache));
			arena->real_caches[i] = cache;
		}
		if (arena->real_caches[i] == cache)
			return true;
	}
	return false;
}

static struct hwbp_heap_slab *arena_make_room(struct hwbp_arena *arena,
					      const struct hwbp_shape *shape)
{
	struct hwbp_heap_slab *slab, *evicted;
	unsigned int left;

	if (hwbp_shape_pages(shape) > arena->nr_pages / OBJECT_SHARE + 1 ||
	    (shape->cache && !arena_hold_cache(arena, shape->cache)))
		return NULL;
	slab = slab_open(arena, shape);
	for (left = EVICTIONS_MAX; !slab && left; left--) {
		evicted = quarantine_evict(arena);
		if (!evicted)
			break;
		slab = evicted->nr_spare == evicted->nr_objects ? slab_open(arena, shape) :
								  slab_find(arena, shape);
	}
	return slab;
}

void *hwbp_arena_take(struct hwbp_arena *arena, const struct hwbp_shape *shape, u16 allocated_by)
{
	struct hwbp_heap_slab *slab = slab_find(arena, shape) ?: arena_make_room(arena, shape);
	struct hwbp_heap_object *object;
	unsigned int index;

	if (!slab)
		return NULL;
	index = find_first_bit(slab->spare, HWBP_SLAB_OBJECTS);
	__clear_bit(index, slab->spare);
	if (!--slab->nr_spare)
		hlist_del_init(&slab->node);
	object = &slab->objects[index];
	if (object->state != HWBP_HEAP_UNUSED) {
		arena_note_reuse(arena, object->freed_at);
		/* The allocator may still have it as the last that was freed. */
		hwbp_fake_slab_forget(hwbp_heap_slab_page(slab));
	}
	*object = (struct hwbp_heap_object) {
		.state = HWBP_HEAP_LIVE, .allocated_by = allocated_by
	};
	slab->nr_live++;
	arena->nr_live++;
	hwbp_fake_slab_get(hwbp_heap_slab_page(slab));
	return (void *)(slab->start + index * shape->layout.stride);
}

void hwbp_arena_free(struct hwbp_arena *arena, const struct hwbp_heap_place *place)
{
	WRITE_ONCE(place->object->state, HWBP_HEAP_FREED);
	place->object->freed_alone = !hwbp_frees_pending(place->slab);
	place->object->freed_at = local_clock();
	place->slab->last_freed_at = place->object->freed_at;
	place->slab->nr_live--;
	arena->nr_live--;
	quarantine_add(arena, place->object);
}

void hwbp_arena_sweep(struct hwbp_arena *arena, struct hwbp_heap_slab *slab)
{
	struct hwbp_heap_place place = { slab, slab->objects };

	if (!slab->nr_live || hwbp_fake_slab_in_use(hwbp_heap_slab_page(slab)) > 0)
		return;
	for (; slab->nr_live; place.object++) {
		if (place.object->state != HWBP_HEAP_LIVE)
			continue;
		hwbp_arena_free(arena, &place);
		place.object->state = HWBP_HEAP_GONE;
	}
}

/* Returns the new least distance. An overrun is from a live object, more likely than not. */
static unsigned long slab_nearest(struct hwbp_heap_slab *slab, unsigned long addr,
				  unsigned long least, struct hwbp_heap_place *nearest)
{
	const struct hwbp_cache_layout *layout = &slab->shape.layout;
	struct hwbp_heap_place place = { slab, slab->objects, slab->start };
	unsigned long distance;

	for (; place.object < slab->objects + slab->nr_objects;
	     place.object++, place.addr += layout->stride) {
		if (place.object->state == HWBP_HEAP_UNUSED)
			continue;
		distance = addr < place.addr ? place.addr - addr :
			   max(addr - place.addr + 1, (unsigned long)layout->size) - layout->size;
		if (distance && place.object->state != HWBP_HEAP_LIVE)
			distance += layout->stride - layout->size;
		if (distance < least) {
			least = distance;
			*nearest = place;
		}
	}
	return least;
}

bool hwbp_arena_nearest(const struct hwbp_arena *arena, unsigned long addr,
			struct hwbp_heap_place *place)
{
	const unsigned long page = (addr - arena->base) >> PAGE_SHIFT;
	unsigned long away, least = slab_nearest(arena->slab_of[page], addr, ULONG_MAX, place);

	for (away = 1; away < arena->nr_pages && (away - 1) * PAGE_SIZE < least; away++) {
		if (away <= page)
			least = slab_nearest(arena->slab_of[page - away], addr, least, place);
		if (page + away < arena->nr_pages)
			least = slab_nearest(arena->slab_of[page + away], addr, least, place);
	}
	return least != ULONG_MAX;
}
