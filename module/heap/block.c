// SPDX-License-Identifier: GPL-2.0
/*
 * An aligned block of the linear map, which one masked watchpoint can cover. The page allocator's
 * largest pieces may be too small, and not every kernel has alloc_contig_pages(). So take pieces
 * until some of them make up a block, and give the others back.
 */
#include <linux/gfp.h>
#include <linux/mm.h>

#include "kernel/alloc.h"
#include "block.h"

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

struct page *hwbp_block_alloc(unsigned long nr_pages)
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
