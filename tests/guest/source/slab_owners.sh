# SPDX-License-Identifier: GPL-2.0
# Slab watches, and the less usual ways in which an object gets or loses its owner.
# arch: arm64
# races: none

use control
use slab

LATE=slab:hwbp_test_late/8:r,name=w,rate=off
LARGE=slab:kmalloc-2k/8:r,name=w,rate=off,hold=1us

setup() {
	need_config TRACING
	load_driver
	load
	set_kfence_interval 0
}

# assert_counts HITS BOUND
assert_counts() {
	assert_eq "$(watch_stat w hits) $(watch_stat w bound)" "$1 $2" 'hits and bound'
}

test_bulk_free_is_missed_and_not_exact() {
	trigger_here late-make
	control "add $LATE,while=free"
	trigger late-free --cpus 0
	trigger late-free-bulk --cpus 0
	assert_counts 1 1
	assert_match "$(watch_stat w inexact)" sampled
}

test_recycling_is_missed_and_not_exact() {
	! has_config KASAN_GENERIC || skip "KASAN reports it"
	trigger_here late-make
	control "add $LATE,while=free"
	trigger late-recycle --cpus 0
	assert_counts 0 1
	assert_match "$(watch_stat w inexact)" sampled
}

test_kfree_rcu_is_missed_and_not_exact() {
	control "add $LARGE,while=free,by=hwbp_test_kfree"
	trigger kmalloc-kinds --cpus 0
	trigger kmalloc-rcu --cpus 0
	assert_counts 19 19
	assert_match "$(watch_stat w inexact)" sampled
}

test_napi_recycling_is_missed_and_not_exact() {
	need_config NET
	control "add slab:skbuff_head_cache/8:r,name=w,while=free,hold=1us"
	trigger skb-recycle --cpus 0
	assert_stat w hits 0
	trigger skb-free --cpus 0
	assert_stat w hits 1
	assert_match "$(watch_stat w inexact)" sampled
}

test_older_object_is_missed_and_not_exact() {
	trigger slab-keep --cpus 0
	control "add slab:hwbp_test_object+24/4:w,name=w,while=live"
	trigger slab-live --cpus 0
	assert_counts 1 1
	assert_match "$(watch_stat w inexact)" sampled
}

test_slow_bulk_allocation_is_a_new_owner() {
	trigger_here late-make-slow
	control "add $LATE,while=free"
	trigger late-bulk --cpus 0
	assert_counts 0 1
	trigger late-free --cpus 0
	assert_counts 1 2
}

test_overlapping_bulk_allocations() {
	trigger_here late-make-slow
	control "add $LATE,while=free"
	trigger late-bulk-nested --cpus 0
	assert_counts 0 0
	assert_stat w skipped 1
	trigger late-free --cpus 0
	assert_counts 1 1
}

test_kmalloc_nolock_is_a_new_owner() {
	kernel_at_least 6.18 || skip "the kernel has no kmalloc_nolock()"
	control "add $LARGE,while=free,by=hwbp_test_kfree"
	trigger kmalloc-nolock --cpus 0
	assert_counts 0 1
}

test_kfence_object_is_skipped() {
	need_config KFENCE
	set_kfence_interval 1
	trigger_here late-make
	control "add $LATE,while=free"
	trigger late-fenced --cpus 0
	assert_counts 0 0
	assert_stat w skipped 1
}

test_strings_beside_a_free_object() {
	! has_config KASAN_GENERIC || skip "KASAN keeps objects apart"
	trigger_here late-make
	control "add $LATE,while=free"
	trigger late-strings --cpus 0
	assert_counts 1 1
	assert_match "$(events | fields pc)" '^hwbp_test_peek\+[^ ]*$'
}

test_all_caches_of_a_kmalloc_size() {
	control "add $LARGE,while=free,by=hwbp_test_kfree"
	trigger kmalloc-kinds --cpus 0
	assert_counts 19 19
}

test_one_kind_of_kmalloc_cache() {
	need_config ZONE_DMA
	control "add slab:dma-${LARGE#slab:},while=free,by=hwbp_test_kfree"
	trigger kmalloc-kinds --cpus 0
	assert_counts 1 1
}

test_by_looks_past_wrappers() {
	local when

	for when in free live; do
		control "add $LARGE,while=$when,by=hwbp_test_use_wrappers"
		trigger kmalloc-wrapped --cpus 0
		assert_stat w bound 5
		control del w
	done
}

test_by_may_name_a_wrapper() {
	control "add $LARGE,while=free,by=devm_kfree"
	trigger kmalloc-wrapped --cpus 0
	assert_stat w bound 1
}

test_by_refuses_a_variable() {
	refused ENOENT "add $LARGE,while=free,by=hwbp_test_word" 'no function hwbp_test_word'
}

test_cache_at_the_address_of_a_destroyed_one() {
	trigger late-make --cpus 0
	control "add $LATE,while=free"
	trigger late-replace --cpus 0
	trigger late-free --cpus 0
	assert_counts 0 0
}

test_cache_that_is_made_later() {
	control "add $LATE,while=free"
	assert_stat w state pending
	trigger_here late-make
	wait_for stat_is w state waiting
	trigger late-free --cpus 0
	assert_counts 1 1
	trigger_here late-replace
	wait_for stat_is w state pending
}

test_typesafe_cache_is_refused_while_free() {
	refused EINVAL 'add slab:sighand_cache/4:w,while=free' SLAB_TYPESAFE_BY_RCU
	control 'add slab:sighand_cache/4:w,while=live'
}
