/* SPDX-License-Identifier: GPL-2.0 */
/* The names of slab caches. */
#ifndef HWBP_WHATIS_CACHE_NAME_H
#define HWBP_WHATIS_CACHE_NAME_H

#include <stdbool.h>
#include <string.h>

#include "../lib/text.h"
#include "../lib/util.h"

/* Everyone allocates from these, so the same offset means something else in each object. */
static inline bool cache_is_kmalloc(const char *cache)
{
	return text_after(cache, "kmalloc-") || text_after(cache, "dma-kmalloc-");
}

/* Each boot picks anew among the copies of a kmalloc cache. The plain name stands for them all. */
static inline char *cache_lasting_name(const char *cache)
{
	const char *copy = text_after(cache, "kmalloc-rnd-") ?: text_after(cache, "kmalloc-part-");

	if (!copy || !strchr(copy, '-'))
		return xstrdup(cache);
	return xasprintf("kmalloc%s", strchr(copy, '-'));
}

#endif
