// SPDX-License-Identifier: GPL-2.0
/*
 * Finding a slab cache by its name, and an object's cache. A cache of our own shows where the
 * kernel keeps both: its address is known, and so are its kobject in sysfs and an object's page.
 */
#include <linux/kernfs.h>
#include <linux/kobject.h>

#include "locks.h"
#include "slab_cache.h"

#define SURVEY_CACHE	"hwbp_survey"

/* Written once, under the commands lock. */
unsigned int hwbp_slab_cache_word __read_mostly;
static unsigned long kobject_offset;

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
		if (((void **)virt_to_head_page(object))[i] == cache && hwbp_slab_find_text()) {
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
