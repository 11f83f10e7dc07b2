// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "../lib/text.h"
#include "../lib/util.h"
#include "library.h"

static bool starts_with_any(const char *function, const char * const *starts, size_t count)
{
	function += strspn(function, "_");
	function = text_after(function, "pi_") ?: function;
	function += strspn(function, "_");
	for (size_t i = 0; i < count; i++) {
		if (text_after(function, starts[i]))
			return true;
	}
	return false;
}

bool library_allocates(const char *function)
{
	static const char * const starts[] = {
		"kmalloc", "kzalloc", "kcalloc", "krealloc", "do_kmalloc", "do_krealloc",
		"kvmalloc", "kvzalloc", "kvrealloc", "kmem_cache_", "slab_", "kfree", "kvfree",
		"kmemdup", "kvmemdup", "kstrdup", "kstrndup", "memdup_user", "vmemdup_user",
		"strndup_user", "kasprintf", "kvasprintf", "devm_kmalloc", "devm_krealloc",
		"devm_kmemdup", "devm_kstrdup", "devm_kasprintf", "devm_kvasprintf", "devm_kfree",
		"devres_alloc", "devres_free", "alloc_dr", "free_to_partial_list",
		"alloc_debug_processing", "free_debug_processing", "set_track", "kasan_", "kfence_",
		"poison_slab_object", "poison_kmalloc_", "save_stack", "stack_trace_save",
	};

	/* Despite their names, these are users of the allocator, in the network stack. */
	if (strstr(function, "kmalloc_reserve") || strstr(function, "kfree_skb"))
		return false;
	return starts_with_any(function, starts, ARRAY_SIZE(starts));
}

bool library_has(const char *function)
{
	static const char * const starts[] = {
		"memcpy", "memmove", "memset", "memcmp", "memchr", "memscan", "bcmp", "strlen",
		"strnlen", "strcmp", "strncmp", "strcpy", "strncpy", "strscpy", "sized_strscpy",
		"strlcpy", "strcat", "strncat", "strlcat", "strchr", "strnchr", "strrchr", "strstr",
		"arch_copy_", "arch_clear_user", "copy_to_", "copy_from_", "do_csum", "csum_",
		"list_add_valid", "list_del_entry_valid", "raw_spin_", "raw_read_", "raw_write_",
		"do_raw_", "queued_", "rt_spin_", "mutex_", "refcount_", "find_first_",
		"find_next_", "find_last_", "bitmap_",
	};

	return library_allocates(function) || starts_with_any(function, starts, ARRAY_SIZE(starts));
}
