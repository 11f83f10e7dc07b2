// SPDX-License-Identifier: GPL-2.0
/*
 * Finding a slab cache by its name, and an object's cache. A cache of our own shows where the
 * kernel keeps both: its address is known, and so are its kobject in sysfs and an object's page.
 *
 * And finding the code of the allocator and of its wrappers. The linker may put a file's functions
 * anywhere, as it does for AutoFDO, so each is found by its name. The lists cover all supported
 * kernels, and no kernel has all of the names.
 */
#include <linux/kernfs.h>
#include <linux/kobject.h>
#include "alloc.h"
#include "locks.h"
#include "slab_cache.h"

#define SURVEY_CACHE	"hwbp_survey"

/* Written once, under the commands lock. */
unsigned int hwbp_slab_cache_word __read_mostly;
struct hwbp_text_set hwbp_slab_text __read_mostly, hwbp_slab_wrapper_text __read_mostly;
static unsigned long kobject_offset;
static struct kset *all_caches;

/* Returns a reference, or NULL. Only the name of a cache that can be merged is a link. */
static struct kernfs_node *find_folder(const char *name, bool *mergeable)
{
	struct kernfs_node *dir = kernfs_find_and_get(kernel_kobj->sd, "slab");
	struct kernfs_node *node = dir ? kernfs_find_and_get(dir, name) : NULL;
	struct kernfs_node *folder = node;

	*mergeable = node && kernfs_type(node) == KERNFS_LINK;
	if (*mergeable) {
		folder = node->symlink.target_kn;
		kernfs_get(folder);
		kernfs_put(node);
	}
	kernfs_put(dir);
	return folder;
}

static unsigned long find_kobject(const char *name, bool *mergeable)
{
	struct kernfs_node *folder = find_folder(name, mergeable);
	unsigned long kobject = folder ? (unsigned long)folder->priv : 0;

	kernfs_put(folder);
	return kobject;
}

struct kobject *hwbp_slab_kobject(const struct kmem_cache *cache)
{
	return (void *)cache + kobject_offset;
}

struct kmem_cache *hwbp_slab_find(const char *name, bool *mergeable)
{
	unsigned long kobject = find_kobject(name, mergeable);

	lockdep_assert_held(&hwbp_commands_mutex);
	return kobject ? (struct kmem_cache *)(kobject - kobject_offset) : NULL;
}

/* Take a reference to @cache, unless it has gone. It leaves the kset before it is freed. */
static bool get_cache(const struct kmem_cache *cache)
{
	struct kobject *kobject;
	bool got = false;

	spin_lock(&all_caches->list_lock);
	list_for_each_entry(kobject, &all_caches->list, entry)
		if (kobject == hwbp_slab_kobject(cache))
			got = kobject_get_unless_zero(kobject);
	spin_unlock(&all_caches->list_lock);
	return got;
}

/* Returns 1 if @cache has SLAB_TYPESAFE_BY_RCU, 0 if not, or -ENOMEM. Only sysfs tells. */
static int is_typesafe(const struct kmem_cache *cache, const char *name)
{
	struct kobject *kobject = hwbp_slab_kobject(cache);
	char *text = (char *)get_zeroed_page(HWBP_GFP);
	struct kernfs_node *dir, *file;
	bool mergeable;
	int ret;

	if (!text)
		return -ENOMEM;
	dir = find_folder(name, &mergeable);
	file = dir ? kernfs_find_and_get(dir, "destroy_by_rcu") : NULL;
	if (file)
		kobject->ktype->sysfs_ops->show(kobject, file->priv, text);
	ret = text[0] == '1';
	kernfs_put(file);
	kernfs_put(dir);
	free_page((unsigned long)text);
	return ret;
}

static void add_member(struct hwbp_slab_family *family, const struct kmem_cache *cache)
{
	if (cache && !hwbp_slab_family_has(family, cache))
		family->others[family->nr_others++] = cache;
}

/* kmalloc() picks one of the caches of a size by the flags, and perhaps by its caller. */
static void find_kmalloc_members(struct hwbp_slab_family *family, const char *name)
{
	unsigned int type, other, index;

	for (type = 0; type < NR_KMALLOC_TYPES; type++) {
		for (index = 0; index <= KMALLOC_SHIFT_HIGH; index++) {
			if (kmalloc_caches[type][index] != family->named)
				continue;
			family->serves_kmalloc = true;
			if (type != KMALLOC_NORMAL || !strstarts(name, "kmalloc-"))
				return;
			for (other = 0; other < NR_KMALLOC_TYPES; other++)
				add_member(family, kmalloc_caches[other][index]);
		}
	}
}

int hwbp_slab_family_get(struct hwbp_slab_family *family, const char *name)
{
	struct kmem_cache *cache = hwbp_slab_find(name, &family->mergeable);
	int ret;

	if (!cache || !get_cache(cache))
		return -ENOENT;
	family->named = cache;
	/* Until the reference was taken, another cache could have got that address. */
	ret = hwbp_slab_family_is_stale(family, name) ? -ENOENT : is_typesafe(cache, name);
	if (ret < 0) {
		hwbp_slab_family_put(family);
		return ret;
	}
	family->typesafe = ret;
	family->size = kmem_cache_size(cache);
	find_kmalloc_members(family, name);
	return 0;
}

void hwbp_slab_family_put(struct hwbp_slab_family *family)
{
	if (family->named)
		kobject_put(hwbp_slab_kobject(family->named));
	memset(family, 0, sizeof(*family));
}

bool hwbp_slab_family_is_stale(const struct hwbp_slab_family *family, const char *name)
{
	bool mergeable;

	return kobject_offset && hwbp_slab_find(name, &mergeable) != family->named;
}

static int survey_cache(struct kmem_cache *cache)
{
	void *object = kmem_cache_alloc(cache, HWBP_GFP);
	unsigned long offset;
	bool mergeable;
	unsigned int i;

	if (!object)
		return -ENOMEM;
	offset = find_kobject(SURVEY_CACHE, &mergeable) - (unsigned long)cache;
	for (i = 0; i < sizeof(struct page) / sizeof(void *); i++)
		if (((void **)virt_to_head_page(object))[i] == cache)
			hwbp_slab_cache_word = i;
	kmem_cache_free(cache, object);
	if (!hwbp_slab_cache_word || offset >= PAGE_SIZE)
		return -EOPNOTSUPP;
	kobject_offset = offset;
	all_caches = hwbp_slab_kobject(cache)->kset;
	return 0;
}

/* A cache with a constructor is merged with no other. */
static void construct(void *object)
{
}

int hwbp_slab_survey_layout(void)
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

/* The ways into the allocator, and what may touch an object after a tail call or from a worker. */
static const char * const allocator[] = {
	/* Allocating */
	"kmem_cache_alloc*", "kmalloc", "kmalloc_cache", "kmalloc_cache_node", "kmalloc_flags",
	"kmalloc_large*", "kmalloc_node", "kmalloc_node_trace", "kmalloc_node_track_caller",
	"kmalloc_nolock", "kmalloc_order*", "kmalloc_trace", "kmalloc_track_caller",
	"do_kmalloc_node", "kvmalloc_node", "krealloc", "krealloc_node_align", "do_krealloc",
	"ksize", "slab_alloc", "slab_alloc_node", "slab_post_alloc_hook", "maybe_wipe_obj_freeptr",
	/* Freeing */
	"kmem_cache_free*", "kfree", "kfree_nolock", "slab_free*", "do_slab_free", "cache_free",
	"build_detached_freelist", "free_to_partial_list", "memcg_alloc_abort_single", "defer_free",
	"free_deferred_objects", "deferred_percpu_work_fn", "kvfree_rcu_cb",
	/* Slabs and their free lists */
	"new_slab", "allocate_slab", "setup_object", "shuffle_freelist", "build_slab_freelist",
	"alloc_from_new_slab", "alloc_single_from_*", "get_partial_node*", "get_from_partial*",
	"get_from_any_partial", "get_freepointer*", "set_freepointer", "deactivate_slab",
	"flush_cpu_slab", "slub_cpu_dead", "slab_try_return_freelist", "free_slab", "discard_slab",
	"rcu_free_slab", "kmem_cache_shrink", "kmem_cache_do_shrink", "kmem_cache_shutdown",
	/* Sheaves */
	"alloc_from_pcs*", "free_to_pcs*", "pcs_replace_*", "pcs_flush_all*", "refill_objects*",
	"refill_sheaf*", "sheaf_flush_*", "rcu_free_sheaf*", "kfree_rcu_sheaf", "barn_shrink",
	"kmem_cache_prefill_sheaf", "kmem_cache_refill_sheaf", "kmem_cache_return_sheaf",
	/* slab_debug and KFENCE */
	"alloc_debug_processing", "free_debug_processing", "check_bytes_and_report", "init_object",
	"check_object", "on_freelist", "validate_slab*", "fill_map", "kfence_alloc", "kfence_free",
	"kfence_guarded_*",
	NULL
};

/* These allocate or free on behalf of their caller, and the tracepoint may name them instead. */
static const char * const wrappers[] = {
	"kmemdup*", "kvmemdup", "kstrdup*", "kstrndup", "kasprintf*", "kvasprintf*",
	"memdup_user*", "vmemdup_user", "strndup_user", "kvmalloc*", "kvzalloc*", "kvcalloc*",
	"krealloc*", "do_krealloc", "kvrealloc*", "kvfree", "kvfree_atomic", "kvfree_sensitive",
	"kfree_sensitive", "kfree_const", "bitmap_alloc*", "bitmap_zalloc*", "bitmap_free",
	/* Inline functions, of which a compiler may make copies */
	"kzalloc*", "kcalloc*", "kmalloc_array*", "kmem_cache_zalloc",
	/* Managed resources */
	"devm_kmalloc", "devm_kzalloc", "devm_kcalloc", "devm_kmalloc_array", "devm_krealloc*",
	"devm_kmemdup*", "devm_kstrdup*", "devm_kasprintf*", "devm_kvasprintf", "devm_kfree",
	"devm_bitmap_*", "devres_alloc*", "alloc_dr", "devres_free", "devres_destroy",
	"devres_release", "free_dr", "dr_node_free",
	/* Memory pools */
	"mempool_alloc*", "mempool_free*", "mempool_kmalloc", "mempool_kfree", "mempool_kvmalloc",
	"mempool_kvfree",
	NULL
};

int hwbp_slab_survey(void)
{
	static const struct hwbp_named_text sets[] = {
		{ allocator, &hwbp_slab_text },
		{ wrappers, &hwbp_slab_wrapper_text },
	};
	static bool has_text;
	int ret = hwbp_slab_survey_layout();

	if (ret || has_text)
		return ret;
	has_text = !hwbp_text_sets_fill(sets, ARRAY_SIZE(sets)) &&
		   hwbp_slab_runs(hwbp_kernel_symbol("kfree"));
	return has_text ? 0 : -EOPNOTSUPP;
}
