# SPDX-License-Identifier: GPL-2.0
# What a heap watch with no option makes of the tests of KASAN and LKDTM.
# arch: arm64
# races: none
# tools: peers

use peers

setup() {
	setup_peers
}

# peers_last.sh has three more.
test_kasan_caught() {
	cases <<-END
		kmalloc_oob_right 3/3
		kmalloc_oob_left 1/1
		kmalloc_node_oob_right 1/1
		kmalloc_big_oob_right 1/1
		kmalloc_large_oob_right 1/1
		kmalloc_large_uaf 1/1
		kmalloc_oob_16 1/1
		kmalloc_uaf_16 1/1
		kmalloc_oob_in_memset 1/1
		kmalloc_oob_memset_2 1/1
		kmalloc_oob_memset_4 1/1
		kmalloc_oob_memset_8 1/1
		kmalloc_oob_memset_16 1/1
		kmalloc_memmove_invalid_size 1/1
		kmalloc_uaf 1/1
		kmalloc_uaf_memset 1/1
		kmalloc_uaf2 1/1
		kmalloc_double_kzfree 1/1
		krealloc_more_oob 2/2
		krealloc_less_oob 5/5
		krealloc_large_more_oob 2/2
		krealloc_large_less_oob 5/5
		kmem_cache_oob 1/1
		kmem_cache_double_free 1/1
		kasan_memchr 1/1
		kasan_memcmp 1/1
		kasan_strings 6/6
		kasan_bitops_generic 16/16
		kasan_atomics 50/50
	END
	assert_nothing_missed
}

# Pages are not taken. Two more are missed, and are not run, since they would corrupt the kernel:
# kmem_cache_invalid_free, whose cache is SLAB_TYPESAFE_BY_RCU and so is not taken either, and
# kmem_cache_double_destroy, whose object is the allocator's own.
test_kasan_missed() {
	cases <<-END
		page_alloc_uaf 0/1
	END
	assert_eq "$(stats_of w bound skipped)" "0 1"
}

test_kasan_rightful() {
	cases <<-END
		kfree_via_page 0/0
		kfree_via_phys 0/0
		kmem_cache_accounted 0/0
		kmem_cache_bulk 0/0
	END
	assert_eq "$(stats_of w hits bound skipped)" "0 7 10"
}

# ksize() does not access the object, and gives the size that was asked for, so the last byte of
# that is rightful. A memory pool's reserve is allocated by mempool_init(), and so is not taken.
# The five cases that free such an element wrongly would corrupt the kernel.
test_kasan_other_kinds() {
	cases <<-END
		rcu_uaf 1/1
		workqueue_uaf 1/1
		ksize_unpoisons_memory 2/3 1
		ksize_uaf 2/3
		mempool_kmalloc_oob_right 0/1
		mempool_kmalloc_large_oob_right 0/1
		mempool_slab_oob_right 0/1
		mempool_kmalloc_uaf 0/1
		mempool_kmalloc_large_uaf 0/1
		mempool_slab_uaf 0/1
		mempool_page_alloc_uaf 0/1
	END
}

# WRITE_BUDDY_AFTER_FREE is missed too, and would corrupt the kernel.
test_lkdtm() {
	cases <<-END
		SLAB_LINEAR_OVERFLOW 1/1
		WRITE_AFTER_FREE 1/1
		READ_AFTER_FREE 1/1
		SLAB_FREE_DOUBLE 1/1
		READ_BUDDY_AFTER_FREE 0/1
	END
	assert_eq "$(bugs | cut -d' ' -f1-4)" "$(cat <<-END
		1 after-free r lkdtm_READ_AFTER_FREE
		1 after-free w lkdtm_WRITE_AFTER_FREE
		1 double-free w lkdtm_SLAB_FREE_DOUBLE
		1 past-end w lkdtm_SLAB_LINEAR_OVERFLOW
	END
	)"
}
