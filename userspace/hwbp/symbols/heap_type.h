/* SPDX-License-Identifier: GPL-2.0 */
/* Which struct an allocation is. The allocator knows only its size. */
#ifndef HWBP_SYMBOLS_HEAP_TYPE_H
#define HWBP_SYMBOLS_HEAP_TYPE_H

#include "../data/frame.h"
#include "type.h"

/*
 * The one struct of @size bytes that @allocator returns, or has a local pointer to. Failing that,
 * the one that both @accessor and @freer take a pointer to. @allocator and @freer may be NULL.
 * The result has no ops unless there is exactly one.
 */
struct type heap_type(uint64_t size, const struct frame *allocator, const struct frame *accessor,
		      const struct frame *freer);

#endif
