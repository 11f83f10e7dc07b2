// SPDX-License-Identifier: GPL-2.0
/*
 * Finding a slab cache by its name, and an object's cache. A cache of our own shows where the
 * kernel keeps both: its address is known, and so are its kobject in sysfs and an object's page.
 */
#include <linux/kernfs.h>
#include <linux/kobject.h>
#include <linux/sizes.h>

#include "locks.h"
#include "slab_cache.h"
#include "symbol.h"

#define SURVEY_CACHE	"hwbp_survey"
#define SLUB_TEXT_MAX	SZ_512K

/* Written once, under the commands lock. */
unsigned int hwbp_slab_cache_word __read_mostly;
static unsigned long kobject_offset, text_start, text_size;

/* Only the name of a cache that can be merged with others is a link. */
static unsigned long find_kobject(const char *name, bool *mergeable)
{
	struct kernfs_node *dir = kernfs_find_and_get(kernel_kobj->sd, "slab");
	struct kernfs_node *node = dir ? kernfs_find_and_get(dir, name) : NULL;
	unsigned long kobject = 0;

	if (node) {
		*mergeable = kernfs_type(node) == KERNFS_LINK;
		kobject = (unsigned long)(*mergeable ? node->symlink.target_kn : node)->priv;
	}
	kernfs_put(node);
	kernfs_put(dir);
	return kobject;
}

struct kmem_cache *hwbp_slab_find(const char *name, bool *mergeable)
{
	unsigned long kobject = find_kobject(name, mergeable);

	lockdep_assert_held(&hwbp_commands_mutex);
	return kobject ? (struct kmem_cache *)(kobject - kobject_offset) : NULL;
}

const struct kobject *hwbp_slab_kobject(const struct kmem_cache *cache)
{
	return (const void *)cache + kobject_offset;
}

/* The code of mm/slub.c lies together, in the compiler's order. These are in no other file. */
static bool survey_text(void)
{
	static const char * const names[] = {
		"slab_attr_show", "slab_attr_store", "kmem_cache_release", "___slab_alloc",
		"__slab_free", "kmem_cache_free", "kmem_cache_free_bulk", "__kmem_cache_shutdown",
		"__kmem_cache_shrink", "sysfs_slab_release", "validate_slab_cache", "get_slabinfo",
		"fixup_red_left", "kmem_cache_flags", "kmem_cache_alloc", "kmem_cache_alloc_noprof",
	};
	unsigned long first = ULONG_MAX, last = 0;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(names); i++) {
		unsigned long addr = hwbp_kernel_symbol(names[i]);

		first = min(first, addr ?: ULONG_MAX);
		last = max(last, addr);
	}
	if (!last || last - first > SLUB_TEXT_MAX)
		return false;
	text_start = first;
	text_size = last + hwbp_symbol_size(last) - first;
	return true;
}

bool hwbp_slab_runs(unsigned long pc)
{
	return pc - text_start < text_size;
}

static int survey_cache(struct kmem_cache *cache)
{
	void *object = kmem_cache_alloc(cache, GFP_KERNEL);
	unsigned long offset;
	int ret = -EOPNOTSUPP;
	bool mergeable;
	unsigned int i;

	if (!object)
		return -ENOMEM;

	offset = find_kobject(SURVEY_CACHE, &mergeable) - (unsigned long)cache;
	for (i = 0; offset < PAGE_SIZE && i < sizeof(struct page) / sizeof(void *); i++) {
		if (((void **)virt_to_head_page(object))[i] == cache && survey_text()) {
			hwbp_slab_cache_word = i;
			kobject_offset = offset;
			ret = 0;
		}
	}
	kmem_cache_free(cache, object);
	return ret;
}

/* A cache with a constructor is merged with no other. */
static void construct(void *object)
{
}

int hwbp_slab_survey(void)
{
	struct kmem_cache *cache;
	int ret;

	lockdep_assert_held(&hwbp_commands_mutex);

	if (kobject_offset)
		return 0;
	cache = kmem_cache_create(SURVEY_CACHE, sizeof(long), 0, 0, construct);
	if (!cache)
		return -ENOMEM;
	ret = survey_cache(cache);
	kmem_cache_destroy(cache);
	return ret;
}
