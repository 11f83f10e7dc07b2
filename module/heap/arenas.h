/* SPDX-License-Identifier: GPL-2.0 */
/* The life of an arena. All of this sleeps. */
#ifndef HWBP_HEAP_ARENAS_H
#define HWBP_HEAP_ARENAS_H

#include "arena.h"

/* After hwbp_fake_slabs_prepare(). @size is a power of two. NULL if there is no memory. */
struct hwbp_arena *hwbp_arena_create(size_t size);

/* Nothing is taken from it or watches it any more. It goes when its last object is freed. */
void hwbp_arena_retire(struct hwbp_arena *arena);

void hwbp_arenas_exit(void);

#endif
