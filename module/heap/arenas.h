/* SPDX-License-Identifier: GPL-2.0 */
/* The life of an arena. All of this sleeps. */
#ifndef HWBP_HEAP_ARENAS_H
#define HWBP_HEAP_ARENAS_H

#include "arena.h"

/* After hwbp_fake_slabs_prepare(). @size is a power of two. NULL if there is no memory. */
struct hwbp_arena *hwbp_arena_create(size_t size);

/* Nothing is taken from it or watches it any more. It goes when its last object is freed. */
void hwbp_arena_retire(struct hwbp_arena *arena);

/* An object as its owner sees it. A caller is 0 if it is not known. */
struct hwbp_heap_facts {
	unsigned long start, size;
	bool is_freed;
	unsigned long allocator, freer;
	u64 since;			/* the callers are no older than this */
};

/* The object nearest to @addr, if that is in the arena of a watch. */
bool hwbp_arenas_find(unsigned long addr, struct hwbp_heap_facts *facts);

void hwbp_arenas_exit(void);

#endif
