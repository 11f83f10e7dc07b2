// SPDX-License-Identifier: GPL-2.0
/*
 * Making arenas, and ending them. Objects outlive their watch, and no code of ours runs when they
 * are freed. So a work looks at the slabs' counts, and gives each slab back once it is empty. Until
 * the last has gone, hwbp holds a reference to itself.
 */
#include <linux/gfp.h>
#include <linux/sched/clock.h>
#include <linux/workqueue.h>
#include "kernel/alloc.h"
#include "kernel/compat/slab.h"
#include "kernel/pmu_hook.h"
#include "arena.h"

#define SWEEP_JIFFIES	(HZ / 2)

/* rmmod and lsmod give the names in a module's holders folder as the reason why it is in use. */
#define HOLDER		"objects_of_a_heap_watch"

static DEFINE_MUTEX(arenas_mutex);
static LIST_HEAD(arenas);
static bool arenas_were_used;

/* Does the list have all pieces of the block that @piece lies in? */
static bool block_is_whole(const struct list_head *pieces, const struct page *piece,
			   unsigned long nr_pages, unsigned int order)
{
	const struct page *other;
	unsigned long found = 0;

	list_for_each_entry(other, pieces, lru)
		if ((page_to_pfn(other) ^ page_to_pfn(piece)) < nr_pages)
			found += BIT(order);
	return found == nr_pages;
}

/*
 * An aligned block of the linear map, which one masked watchpoint can cover. The page allocator's
 * largest pieces may be too small, and not every kernel has alloc_contig_pages(). So take pieces
 * until some of them make up a block, and give the others back.
 * Each page of it is to be freed by itself.
 */
static struct page *block_alloc(unsigned long nr_pages)
{
	const unsigned int order = ilog2(min_t(unsigned long, nr_pages, MAX_ORDER_NR_PAGES));
	long allowed = (hwbp_memory_to_spare() >> PAGE_SHIFT) / 2;
	struct page *piece, *next, *block = NULL;
	LIST_HEAD(pieces);

	while (!block && (allowed -= BIT(order)) >= 0) {
		piece = alloc_pages(HWBP_GFP, order);
		if (!piece)
			break;
		list_add(&piece->lru, &pieces);
		if (block_is_whole(&pieces, piece, nr_pages, order))
			block = pfn_to_page(round_down(page_to_pfn(piece), nr_pages));
	}
	list_for_each_entry_safe(piece, next, &pieces, lru) {
		list_del_init(&piece->lru);
		if (block && page_to_pfn(piece) - page_to_pfn(block) < nr_pages)
			split_page(piece, order);
		else
			__free_pages(piece, order);
	}
	return block;
}

/*
 * Pieces come in the order of the free list, and the 64 of a large block are seldom together there.
 * CONFIG_CONTIG_ALLOC looks for a block by address, and moves what is in its way.
 */
static struct page *block_search(unsigned long nr_pages)
{
	struct page *(*search)(unsigned long nr_pages, gfp_t gfp, int nid, nodemask_t *nodes) =
		hwbp_kernel_function_once(HWBP_CONTIG_ALLOCATOR);

	if (!search || nr_pages > (hwbp_memory_to_spare() >> PAGE_SHIFT) / 2)
		return NULL;
	return search(nr_pages, HWBP_GFP, numa_mem_id(), NULL);
}

static void *table_alloc(size_t size)
{
	return size <= hwbp_memory_to_spare() ? kvzalloc(size, HWBP_GFP) : NULL;
}

/* What a retired arena still needs is one allocation. */
static bool arena_alloc_tables(struct hwbp_arena *arena)
{
	const unsigned long count = arena->nr_pages;

	arena->caches = table_alloc(count * (hwbp_fake_cache_size() + sizeof(*arena->slabs) +
					     sizeof(*arena->slab_of) + 1));
	arena->slabs = arena->caches + count * hwbp_fake_cache_size();
	arena->slab_of = (void *)(arena->slabs + count);
	arena->taken = (void *)(arena->slab_of + count);
	arena->objects = table_alloc(count * HWBP_SLAB_OBJECTS * sizeof(*arena->objects));
	arena->stacks = table_alloc(sizeof(*arena->stacks));
	return arena->caches && arena->objects && arena->stacks;
}

static void arena_free_tables(struct hwbp_arena *arena)
{
	kvfree(arena->caches);
	kvfree(arena->objects);
	kvfree(arena->stacks);
	kfree(arena);
}

/*
 * Give back the empty slabs of a retired arena, whose @taken has the pages that it still owns.
 * Returns how many objects are in use.
 */
static unsigned long arena_drain(struct hwbp_arena *arena)
{
	unsigned long first, in_use = 0;

	for_each_set_bit(first, arena->taken, arena->nr_pages) {
		const struct hwbp_heap_slab *slab = &arena->slabs[first];
		unsigned int i, nr_pages = 1;

		if (arena->slab_of[first] != slab)
			continue;
		if (slab->nr_objects) {
			const int count = hwbp_fake_slab_in_use(hwbp_heap_slab_page(slab));

			if (count > 0) {
				in_use += count;
				continue;
			}
			nr_pages = hwbp_shape_pages(&slab->shape);
		}
		for (i = 0; i < nr_pages; i++) {
			__clear_bit(first + i, arena->taken);
			hwbp_fake_slab_free(hwbp_heap_slab_page(slab + i));
		}
	}
	return in_use;
}

static void arena_destroy(struct hwbp_arena *arena)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(arena->real_caches) && arena->real_caches[i]; i++)
		kobject_put((struct kobject *)hwbp_slab_kobject(arena->real_caches[i]));
	list_del(&arena->node);
	if (list_empty(&arenas))
		sysfs_remove_link(THIS_MODULE->holders_dir, HOLDER);
	arena_free_tables(arena);
	module_put(THIS_MODULE);
}

static void arena_sweep(struct hwbp_arena *arena)
{
	struct hwbp_heap_slab *slab;

	for (slab = arena->slabs; slab < arena->slabs + arena->nr_pages; slab++) {
		if (!READ_ONCE(slab->nr_live) ||
		    hwbp_fake_slab_in_use(hwbp_heap_slab_page(slab)) > 0)
			continue;
		guard(hwbp_arena)(arena);
		hwbp_arena_sweep(arena, slab);
	}
}

static void arenas_sweep(struct work_struct *work)
{
	struct hwbp_arena *arena, *next;

	guard(mutex)(&arenas_mutex);
	list_for_each_entry_safe(arena, next, &arenas, node) {
		if (!arena->is_retired)
			arena_sweep(arena);
		else if (!arena_drain(arena))
			arena_destroy(arena);
	}
	if (!list_empty(&arenas))
		schedule_delayed_work(to_delayed_work(work), SWEEP_JIFFIES);
}

static DECLARE_DELAYED_WORK(sweep_work, arenas_sweep);

static void arena_lay_out(struct hwbp_arena *arena, struct page *block)
{
	unsigned long page;

	arena->base = (unsigned long)page_address(block);
	arena->created_at = local_clock();
	arena->lock = (arch_spinlock_t)__ARCH_SPIN_LOCK_UNLOCKED;
	for (page = 0; page < arena->nr_pages; page++) {
		struct hwbp_heap_slab *slab = &arena->slabs[page];

		slab->start = arena->base + page * PAGE_SIZE;
		slab->objects = &arena->objects[page * HWBP_SLAB_OBJECTS];
		slab->shape.layout.stride = PAGE_SIZE;
		arena->slab_of[page] = slab;
	}
	/* A red zone for the first object, and the reason why no object has the index 0. */
	__set_bit(0, arena->taken);
}

struct hwbp_arena *hwbp_arena_create(size_t size)
{
	struct hwbp_arena *arena = kzalloc(sizeof(*arena), HWBP_GFP);
	struct page *block = NULL;

	if (!arena)
		return NULL;
	arena->nr_pages = size >> PAGE_SHIFT;
	if (arena_alloc_tables(arena) && try_module_get(THIS_MODULE)) {
		block = block_alloc(arena->nr_pages) ?: block_search(arena->nr_pages);
		if (!block)
			module_put(THIS_MODULE);
	}
	if (!block) {
		arena_free_tables(arena);
		return NULL;
	}
	arena_lay_out(arena, block);
	guard(mutex)(&arenas_mutex);
	if (list_empty(&arenas) &&
	    sysfs_create_link(THIS_MODULE->holders_dir, &THIS_MODULE->mkobj.kobj, HOLDER))
		pr_info("hwbp cannot be unloaded while it has a heap watch\n");
	list_add(&arena->node, &arenas);
	arenas_were_used = true;
	schedule_delayed_work(&sweep_work, SWEEP_JIFFIES);
	return arena;
}

void hwbp_arena_retire(struct hwbp_arena *arena)
{
	unsigned long in_use;

	guard(mutex)(&arenas_mutex);
	arena->is_retired = true;
	kvfree(arena->objects);
	arena->objects = NULL;
	kvfree(arena->stacks);
	arena->stacks = NULL;
	bitmap_fill(arena->taken, arena->nr_pages);
	in_use = arena_drain(arena);
	if (in_use)
		pr_info("%lu objects of a heap watch are still in use. hwbp cannot be unloaded until they are freed\n",
			in_use);
	else
		arena_destroy(arena);
}

struct hwbp_arena *hwbp_arenas_find(unsigned long addr)
{
	struct hwbp_arena *arena;

	guard(mutex)(&arenas_mutex);
	list_for_each_entry(arena, &arenas, node)
		if (!arena->is_retired && hwbp_arena_contains(arena, addr))
			return arena;
	return NULL;
}

void hwbp_arenas_exit(void)
{
	cancel_delayed_work_sync(&sweep_work);
	/* A task may have been preempted in the last instructions of a swap. */
	if (arenas_were_used)
		hwbp_await_stragglers();
	/* After a failed load or a forced unload, objects in use keep all that their free needs. */
	if (list_empty(&arenas))
		hwbp_fake_slabs_exit();
}
