# SPDX-License-Identifier: GPL-2.0
# ARRAY[*COUNT]->OFFSET: one field behind each pointer. The driver stores all ones wherever such a
# watch should not be.
# arch: arm64
# races: stores_on_all_cpus replacing_under_stores del_under_replacing

use arena

SPEED='hwbp_test_ports[*200]->12/4:w,name=w,if=new!=0xffffffff'

setup() {
	load_driver
	load
}

# watch_ports BLOCKS [OPTIONS]
watch_ports() {
	trigger_here ports-make "value=$1"
	control "add $SPEED${2:+,$2}"
}

test_each_field_counts_and_its_neighbours_do_not() {
	local blocks

	for blocks in 1 2 3; do
		watch_ports $blocks
		trigger_here ports-store n=400
		assert_stats w hits=400 kept=400 bound=200 skipped=0 coverage_percent=100 exact=yes
		control "del w"
	done
}

test_hit_names_its_object() {
	watch_ports 2
	trigger_here ports-store value=200
	assert_eq "$(events | fields object offset old new)" \
		"$(value_of $DRIVER/ports 199) 12 0x0 0xc8"
}

test_pointers_past_the_count_are_left_out() {
	trigger_here ports-make value=1
	control 'add hwbp_test_ports+8[*198]->12/4:w,name=w'
	trigger_here ports-store
	trigger_here ports-store value=200
	assert_stat w hits 0
	trigger_here ports-store n=200
	assert_stats w hits=198 bound=198 exact=yes
}

test_range_in_each_object() {
	trigger_here ports-make value=1
	control 'add hwbp_test_ports[*200]->12/8:w,name=w'
	trigger_here ports-store n=200
	assert_stats w hits=400 exact=yes
}

test_null_is_no_object() {
	trigger_here ports-make value=1
	trigger_here port-drop offset=7
	control "add $SPEED"
	trigger_here port-drop offset=8
	trigger_here ports-store n=200
	assert_stats w hits=198 kept=198 bound=199 skipped=0
}

# The spare objects lie outside the blocks that held the first ones.
test_replaced_pointer_is_followed_at_once() {
	watch_ports 1 cpus=0
	trigger port-replace --offset 7 -n 20 --cpus 0
	assert_stats w hits=20 kept=20 bound=220 skipped=0 exact=yes
}

test_array_that_is_filled_after_the_add() {
	control "add $SPEED,cpus=0"
	assert_stats w state=waiting inexact=never-armed
	trigger ports-make --value 1 --cpus 0
	trigger ports-store -n 200 --cpus 0
	assert_stats w hits=200 kept=200 bound=200 exact=yes
}

test_pointer_that_changed_while_disabled() {
	watch_ports 1
	control "disable w"
	trigger_here port-replace offset=7
	control "enable w"
	trigger_here ports-store n=200
	assert_stats w hits=200 kept=200
}

test_once_stays_with_the_first_objects() {
	watch_ports 1 follow=once
	trigger_here port-replace offset=7
	assert_stats w hits=1 kept=0 exact=yes
}

has_seen_each_block() {
	trigger_here ports-store n=8
	events | fields new >>seen
	[ "$(xargs -n 1 <seen | sort -u | wc -l)" = 8 ]
}

test_scattered_objects_take_turns_and_say_so() {
	watch_ports 8
	wait_for has_seen_each_block
	assert_stat w filtered 0
	assert_match "$(watch_stat w inexact)" 'skipped.*sampled'
	# Three blocks of eight.
	assert_match "$(watch_stat w coverage_percent)" '^3[78]$'
}

test_fewer_blocks_by_request() {
	watch_ports 2 objects=1
	assert_stats w mappings=1 coverage_percent=50 exact=no
}

test_one_larger_block_if_slots_are_short() {
	echo "take 2" >$DRIVER/slots
	watch_ports 1
	trigger_here ports-store n=200
	assert_stats w slots=2 hits=200 exact=yes
}

# No block moves, but another CPU could have used the new pointer before the watch knew of it.
test_new_object_in_a_block_is_late_for_other_cpus() {
	need_cpus 2
	trigger_here ports-make value=1
	echo "take 2" >$DRIVER/slots
	trigger_here port-replace offset=6
	control "add $SPEED"
	trigger_here port-replace offset=7
	wait_for stat_is w inexact late
	assert_stat w hits 1
}

sees_all_ports() {
	control "reset w"
	trigger_here ports-store n=200
	stat_is w hits 200
}

test_blocks_grow_when_they_no_longer_hold_all() {
	control "add $SPEED"
	trigger_here ports-make value=3
	trigger_here port-replace offset=7
	assert_match "$(watch_stat w inexact)" skipped
	wait_for sees_all_ports
	sees_all_ports
	assert_stats w kept=200 coverage_percent=100 exact=yes
}

test_objects_from_kmalloc() {
	watch_ports 0
	trigger_here ports-store n=200
	assert_stat w filtered 0
	stat_is w exact no || assert_stats w hits=200 coverage_percent=100
}

test_goes_and_comes_with_its_module() {
	trigger_here ports-make value=1
	control "add hwbp_test:$SPEED"
	unload hwbp_test
	assert_stat w state pending
	load_driver
	trigger ports-make --value 1 --cpus 0
	trigger ports-store -n 200 --cpus 0
	assert_stats w hits=200 kept=200
}

# The first words of a port stand in for an array, in a slab object and then in pages.
test_ends_with_the_memory_of_the_array() {
	local blocks port

	need_config TRACING
	for blocks in 0 1; do
		trigger_here ports-make value=$blocks
		port=$(value_of $DRIVER/ports 7)
		control "add ${port}+8[*1]->0/4:w,name=w,follow=once"
		trigger_here ports-store n=200
		assert_no_match "$(watch_stat w state)" ended
		trigger_here ports-make value=$blocks
		assert_stat w state ended
		control "del w"
	done
}

test_array_whose_free_would_not_show_is_not_tracked() {
	! has_config TRACING || skip "the kernel tells of each free"
	trigger_here ports-make value=0
	refused EOPNOTSUPP "add $(value_of $DRIVER/ports 7)+8[*1]->0/4:w" CONFIG_TRACING
}

test_refusals() {
	refused EINVAL 'add hwbp_test_ports[*200]->0/4097:w' 4096
	refused EINVAL 'add hwbp_test_ports+4[*2]->0/4:w' 'align|multiple'
	refused EINVAL 'add 0xfffffffffffff000[*2]->0/4:w'
	echo "take 3" >$DRIVER/slots
	refused ENOSPC "add $SPEED"
	assert_names
}

test_stores_on_all_cpus() {
	need_cpus 2
	watch_ports 3
	trigger ports-store -n $((2000 * CPUS)) --cpus all
	assert_stats w hits=$((2000 * CPUS)) filtered=0 exact=yes
}

# One CPU moves the blocks while the other stores in the rest of the objects.
test_replacing_under_stores() {
	need_cpus 2
	trigger_here ports-make value=1
	control 'add hwbp_test_ports[*200]->12/4:w,name=w,if=new==0xffffffff'
	hwbp-trigger port-replace --offset 199 -n 1000 --cpus 1 >/dev/null &
	taskset 1 sh -c "for i in \$(seq 10); do echo ports-store n=199 >$DRIVER/run; done"
	wait $!
	assert_stats w kept=0 hits=2990 skipped=0
}

test_del_under_replacing() {
	need_cpus 2
	trigger_here ports-make value=3
	hwbp-trigger port-replace --offset 7 -n 1000000000000 --cpus 1 &
	LOAD=$!
	for _ in 1 2 3 4 5; do
		control "add $SPEED"
		wait_for stat_reaches w bound 201
		control "del w"
	done
	stop_load
}

# The third word of a struct kmem_cache is its min_partial, and the fourth its sizes.
test_setting_of_each_kmalloc_cache() {
	local size file value

	[ -e /sys/kernel/slab/kmalloc-128/min_partial ] || skip "the kernel lists no slab caches"
	control 'add kmalloc_caches[*14]->16/8:w,name=w'
	for size in 128 512 4k; do
		file=/sys/kernel/slab/kmalloc-$size/min_partial
		read -r value <$file
		echo "$value" >$file
	done
	assert_stats w hits=3 coverage_percent=100 exact=yes
}
