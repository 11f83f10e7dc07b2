# SPDX-License-Identifier: GPL-2.0
# Watches on the objects of a slab cache. The driver stores all ones where no hit should be.
# arch: arm64
# races: none

use control
use slab

OBJECT=slab:hwbp_test_object+24/4:w,name=w,rate=off,if=new!=0xffffffff

setup() {
	load_driver
	load
	has_config TRACING || {
		refused EOPNOTSUPP "add $OBJECT,while=free" 'tracepoints \(CONFIG_TRACING\)'
		skip "the kernel lacks CONFIG_TRACING"
	}
	set_kfence_interval 0
}

# assert_objects HITS BOUND: and none of the hits was in the wrong half, or the allocator's.
assert_objects() {
	assert_eq "$(grep -E '^(hits|kept|gaps|bound):' $HWBP/watches/w/stats | xargs)" \
		"hits: $1 kept: $1 gaps: 0 bound: $2"
}

# Each allocation zeroes the object. KASAN does not hand the same one out again, hence the hold.
test_write_after_free() {
	control "add $OBJECT,while=free,hold=1us"
	trigger slab-free -n 1000 --cpus 0
	assert_objects 1000 1000
	events >hits
	assert_match "$(head -n 1 hits | fields pc offset bound_by)" \
		'^hwbp_test_set_state\+.* 24 hwbp_test_put\+0x[0-9a-f]+\[hwbp_test\]$'
}

test_write_while_live() {
	control "add $OBJECT,while=live"
	trigger slab-live -n 1000 --cpus 0
	assert_objects 1000 1000
	assert_stat w skipped 0
	assert_stat w state waiting
}

test_object_keeps_its_place_until_it_is_freed() {
	control "add $OBJECT,while=live,hold=1000s"
	trigger slab-keep --cpus 0
	trigger slab-live -n 100 --cpus 0
	assert_objects 0 1
	trigger slab-keep --cpus 0
	assert_objects 0 2
	assert_stat w skipped 100
}

a_newer_object_is_hit() {
	trigger_here slab-live
	stat_is w hits 1
}

test_object_gives_way_after_its_hold() {
	control "add $OBJECT,while=live,hold=200ms"
	trigger_here slab-keep
	wait_for a_newer_object_is_hit
	assert_objects 1 2
}

test_store_from_another_cpu() {
	need_cpus 2
	control "add $OBJECT,while=free"
	trigger slab-free --cpus 0
	trigger slab-stale -n 1000 --cpus 1
	assert_objects 1001 1
	assert_eq "$(cpu_stat w 1 HITS)" 1000
	assert_stat w inexact late,sampled
}

test_from_the_api() {
	add_from_driver "$OBJECT,while=live"
	trigger slab-live -n 100 --cpus 0
	assert_objects 100 100
}

# The free pointer lies in the middle.
test_free_pointer_is_not_reported() {
	control "add slab:hwbp_test_object+56/24:rw,name=w,rate=off,while=free,hold=1us"
	trigger slab-free -n 100 --cpus 0
	assert_objects 0 100
}

test_objects_are_picked_by_caller() {
	control "add $OBJECT,while=free,by=vfs_read"
	trigger slab-free -n 10 --cpus 0
	assert_objects 0 0
	control "del w"
	control "add $OBJECT,while=free,hold=1us,by=vfs_read+hwbp_test_put"
	trigger slab-free -n 10 --cpus 0
	assert_objects 10 10
}

test_bulk_allocation_is_a_new_owner() {
	control "add $OBJECT,while=free"
	trigger slab-free --cpus 0
	assert_stat w state armed
	trigger slab-bulk --cpus 0
	assert_objects 1 1
	assert_stat w state waiting
}

test_object_goes_with_its_slab() {
	control "add $OBJECT,while=free"
	trigger slab-free --cpus 0
	assert_stat w state armed
	trigger slab-shrink --cpus 0
	wait_for stat_is w state waiting
}

test_goes_and_comes_with_its_cache() {
	control "add $OBJECT,while=free,hold=1us"
	unload hwbp_test
	assert_stat w state pending
	load_driver
	trigger slab-free -n 10 --cpus 0
	assert_objects 10 10
}

test_unknown_cache_is_pending_and_says_so() {
	control "add slab:no-such-cache/4:w,while=free,name=w"
	assert_stat w inexact never-armed
	assert_match "$(cat $HWBP/error_log)" 'hint: there is no such cache now'
}

test_merged_cache_is_explained() {
	local link

	need_config SLAB_MERGE_DEFAULT
	link=$(find /sys/kernel/slab -maxdepth 1 -type l | head -n 1)
	control "add slab:${link##*/}/4:w,while=live,name=w"
	assert_match "$(cat $HWBP/error_log)" 'hint: the kernel may merge this cache'
}

test_length() {
	refused EINVAL 'add slab:hwbp_test_object+126/4:w,while=free' 'have only 128 bytes'
	refused ENOENT "add $OBJECT,while=free,by=no_such_function" 'no function no_such_function'
	assert_names
	control 'add slab:hwbp_test_object+112:w,while=free,name=w'
	assert_stat w length 16
}

test_whole_object() {
	control "add slab:hwbp_test_object:w,name=w,rate=off,if=new!=0xffffffff,while=free,hold=1us"
	assert_stat w length 128
	trigger slab-free -n 100 --cpus 0
	assert_objects 100 100
}

test_thread_info_of_a_new_task_is_refused() {
	refused EINVAL 'add slab:task_struct/8:w,while=live' "a task's thread_info"
	refused EINVAL 'add slab:task_struct:w,while=free' "a task's thread_info"
	control 'add slab:task_struct+256/8:w,while=live'
}

# No mask takes in the rest of a task but not its start.
test_mask_stays_clear_of_thread_info() {
	control 'add slab:task_struct+128:w,while=live,name=w'
	wait_for stat_reaches w skipped 3
	assert_stat w bound 0
}
