// SPDX-License-Identifier: GPL-2.0
/*
 * Finding the code of the slab allocator and of its wrappers.
 *
 * The linker may put a file's functions anywhere, as it does for AutoFDO, so each is found by its
 * name. The lists cover all supported kernels, and no kernel has all of the names.
 */
#include "slab_cache.h"
#include "symbol.h"

/* Written once, under the commands lock. */
struct hwbp_text_set hwbp_slab_text __read_mostly, hwbp_slab_wrapper_text __read_mostly;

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
