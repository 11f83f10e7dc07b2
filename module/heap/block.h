/* SPDX-License-Identifier: GPL-2.0 */
#ifndef HWBP_HEAP_BLOCK_H
#define HWBP_HEAP_BLOCK_H

#include <linux/mm_types.h>

/*
 * The first of @nr_pages pages in a row, aligned to that power of two; or NULL. Each is to be freed
 * by itself. It sleeps, and does not call the OOM killer.
 */
struct page *hwbp_block_alloc(unsigned long nr_pages);

#endif
