# SPDX-License-Identifier: GPL-2.0
# Watches of more than 32 bytes, which arm64's address mask covers.
# arch: arm64
# races: after_suspend

use arena
use perf

# assert_edges OFFSET LEN: 1 store before it, 2 to its first byte, 4 to its last, and 8 after it.
assert_edges() {
	watch_arena r "$1" "$2" :w,record=count
	store_at $(($1 - 1)) 1
	store_at "$1" 2
	store_at $(($1 + $2 - 1)) 4
	store_at $(($1 + $2)) 8
	assert_stats r hits=6 exact=yes "length=$2"
	control "del r"
}

test_edges_of_seeded_ranges() {
	local seed=17 round len

	for round in $(seq 24); do
		seed=$(((seed * 1103515245 + 12345) % 2147483648))
		len=$((33 + seed / 7 % (32 << round / 2)))
		# With four slots, three, two and one in turn.
		[ $((round % 4)) = 0 ] || echo "take 1" >$DRIVER/slots
		[ $((round % 4)) != 0 ] || echo release >$DRIVER/slots
		assert_edges $((1 + seed / 1024 % 100000)) $len
	done
}

test_edges_of_aligned_ranges() {
	assert_edges 64 64
	assert_edges 16384 16384
	assert_edges 65536 65536
}

test_2_gib() {
	! has_config KASAN_GENERIC || skip "with CONFIG_KASAN_GENERIC, so large a mapping needs all RAM"
	local huge

	# QEMU's window for PCI, in which no device answers.
	echo 0x8000000000 >$DRIVER/phys
	read -r huge <$DRIVER/huge
	control "add $huge/2048M:w,name=r"
	trigger_here huge-store n=5
	assert_stats r hits=10 slots=1 beside=0 gaps=0
	assert_match "$(events | fields offset)" '^(0 2147483647 ?){5}$'
	refused EINVAL "add $huge/2049M:w" 'the length must be 1 byte to 2 GiB'
}

test_a_hit_has_its_offset_and_values() {
	watch_arena r 4096 4K
	trigger_here arena-store offset=5000 size=4 value=0x11223344
	trigger_here arena-store offset=5000 size=4 value=7
	assert_eq "$(events | fields object offset size old new)" \
		"$AT 904 4 0x0 0x11223344 $AT 904 4 0x11223344 0x7"
	assert_control "add $AT/4K:w,name=r"
}

test_cover_wastes_least_with_the_slots_that_are_free() {
	watch_arena r 4096 $((4096 + 1024 + 68))
	assert_stat r slots 4
	store_at $((8192 + 1024 + 68)) 10
	assert_stats r hits=0 beside=0
	control "del r"

	echo "take 2" >$DRIVER/slots
	watch_arena r 4096 $((4096 + 1024 + 68))
	store_at $((8192 + 2047)) 10
	store_at $((8192 + 2048)) 100
	assert_stats r slots=2 hits=0 beside=10 exact=yes
	assert_match "$(cat $HWBP/slots)" 'register=. .*length=2048 access=w'
}

test_a_range_gives_up_slots_for_a_newcomer() {
	watch_arena r 4096 8772
	assert_stat r slots 4
	control "add $WORD:w,name=w"
	store_on_each_cpu 4096 10
	store_on_each_cpu 12867 10
	store_on_each_cpu 12868 10
	trigger store -n 7
	assert_stats r slots=3 hits=$((20 * CPUS)) exact=yes
	assert_exact w 7
}

test_32_bytes_fit_the_last_slot() {
	echo "take 3" >$DRIVER/slots
	assert_edges 4101 32
}

test_each_way_past_an_access() {
	local rearm

	for rearm in auto step; do
		watch_arena r 4100 1000 ":rw,rearm=$rearm"
		trigger_here arena-add offset=4800 n=10
		trigger_here arena-load offset=4801 n=20
		trigger_here arena-add offset=5100 n=40
		assert_stats r hits=30 exact=yes
		control "del r"
	done

	echo "take 3" >$DRIVER/slots
	watch_arena r 4100 1000 :w,rearm=irq_work
	store_at 4800 1
	wait_for stat_is r state armed
	store_at 4097 1
	assert_stats r hits=1 deferred=1
	assert_stat r inexact gaps
}

test_filters_go_by_the_access() {
	watch_arena r 4096 4K :w,if=new==3
	watch_arena c 4096 4K :w,if=changed
	store_at 5000 5
	trigger_here arena-store offset=5000 value=5
	assert_stats r hits=6 kept=1
	assert_stats c hits=6 kept=5
}

test_memset_and_memcpy_are_one_event_for_each_call() {
	local scenario hits

	for scenario in memset memcpy; do
		watch_arena r 65536 64K
		trigger_here "arena-$scenario" offset=65536 size=65536 n=2
		hits=$(watch_stat r hits)
		assert_stats r "folded=$((hits - 2))" lost=0 exact=yes
		assert_eq "$(events | grep -c "stack=.*hwbp_test_arena_$scenario")" 2 events
		assert_eq "$(grep -E '^(sites:|hits=)' $HWBP/watches/r/sites | cut -d' ' -f1,2 |
			sed 's/ time.*//' | xargs)" "sites: 1 hits=$hits"
		control "del r"
	done
}

test_unseen_change() {
	watch_arena r 4096 8K
	store_at 5000 3
	assert_stats r hits=3 unseen=0
	trigger_here arena-alias offset=12287
	assert_stats r hits=3 unseen=1 inexact=unseen
}

# Three slots, with two different masks, and no byte to spare.
watch_odd_range() {
	watch_arena r 4095 $((1 + 4096 + 1024))
}

# assert_masks_hold [KEY=VALUE...]
assert_masks_hold() {
	store_on_each_cpu 4094 1
	store_on_each_cpu 4095 2
	store_on_each_cpu 8191 4
	store_on_each_cpu 9215 8
	store_on_each_cpu 9216 16
	assert_stats r hits=$((14 * CPUS)) beside=0 "$@"
}

test_after_perf_has_rescheduled() {
	watch_odd_range
	perf stat -a -o counts -e "$(data_event hwbp_test_word w)" true
	assert_masks_hold exact=yes
}

# Before Linux 5.11 that is a gap.
test_after_hotplug() {
	need_hotplug
	watch_odd_range
	set_cpu 1 0
	set_cpu 1 1
	assert_masks_hold
}

test_after_suspend() {
	watch_odd_range
	suspend_and_resume
	assert_masks_hold exact=yes
}

test_after_a_power_down() {
	watch_odd_range
	power_down
	assert_masks_hold exact=yes
}

test_beside_a_debugger() {
	watch_odd_range
	assert_eq "$(user-watch ptrace 50)" "stops: 50 masked: 0"
	assert_masks_hold exact=yes
}

test_a_lost_mask_is_a_gap_and_is_mended() {
	watch_arena r 4096 4K
	trigger unmask --cpus 0
	assert_stats r gaps=1 inexact=gaps
	trigger arena-store --offset 8191 -n 100 --cpus 0
	assert_stat r hits 100
}

# assert_beside_perf OFFSET ACCESS HITS COUNT: perf has 4 bytes there, and the range starts at 4096.
assert_beside_perf() {
	at "$1"
	start_perf stat -e "mem:$AT/4:$2"
	store_on_each_cpu 8180 100
	store_on_each_cpu "$1" 10
	trigger arena-load --offset "$1" -n "$CPUS" --cpus all
	stop_perf
	assert_exact r $(($3 * CPUS))
	assert_eq "$(perf_counts)" $(($4 * CPUS)) "perf's count"
	control "reset r"
}

test_perf_just_past_the_range() {
	watch_arena r 4096 4K
	assert_beside_perf 8192 w 100 10
	assert_beside_perf 8192 rw 100 11
}

test_perf_within_the_range() {
	watch_arena r 4096 4K
	assert_beside_perf 8000 w 110 10
}

test_perf_was_there_first_and_samples() {
	unload
	at 8192
	start_perf record -e "mem:$AT/4:w"
	load
	watch_arena r 4096 4K
	store_on_each_cpu 8180 100
	store_on_each_cpu 8192 10
	assert_exact r $((100 * CPUS))
	assert_match "$(cat $HWBP/slots)" 'kind=perf-cpu .* length=4 access=w '
	stop_perf
	assert_eq "$(perf_counts)" $((10 * CPUS)) "perf's samples"
}

test_a_range_in_an_object() {
	control "add arg2/48:w,during=hwbp_test_xmit,name=r,if=new!=0xffffffff"
	trigger xmit -n 100 --cpus 0
	assert_stats r hits=100 kept=100 bound=100 skipped=0
}

test_what_must_not_be_covered() {
	local start

	make_address init-task
	start=$(hex_add "$ADDRESS" 0)
	refused EINVAL "add $(hex_add "$start" -64)/128:w" "range that takes in a task's thread_info"
	echo "take 3" >$DRIVER/slots
	# Across the end of its page, so that one block would take in all of that.
	refused ENOSPC "add $(hex_add "${start%???}000" 4056)/48:w" \
		'with fewer slots its cover would take in'
	assert_names
}

test_without_masks() {
	reload_without_masks
	at 0
	refused EINVAL "add $AT/33:w" 'must be 1 to 32 bytes, and is 33: hwbp was loaded with masks=0'
}

test_a_driver_s_watch_is_armed_again_where_only_a_mask_fits() {
	echo "take 3" >$DRIVER/slots
	at 4096
	echo "add $AT 16 :w,name=r" >$DRIVER/api
	at 4100
	echo "move $AT" >$DRIVER/api
	control "disable r"
	echo release >$DRIVER/slots
	control "enable r"
	store_at 4115 10
	assert_stats r hits=10 slots=1
}

test_moving_a_slot_that_is_off_hides_no_gap() {
	at 4096
	echo "add $AT 8 :w,name=r" >$DRIVER/api
	trigger silence --cpus 0
	at 4104
	taskset 1 sh -c "echo move $AT >$DRIVER/api"
	assert_stats r gaps=1
}

# Its bytes come to need three slots, and its next turn finds the two that they first needed.
test_a_watch_that_moves_while_it_waits_counts_in_its_next_turn() {
	echo "take 3" >$DRIVER/slots
	at 4096
	echo "add $AT 16 :w,name=r,share=yes" >$DRIVER/api
	watch_arena other 65536 4 :w,share=yes
	wait_for stat_is r state queued
	at 4100
	echo "move $AT" >$DRIVER/api
	echo "release 1" >$DRIVER/slots
	control "del other"
	wait_for stat_is r state armed
	store_at 4115 10
	assert_stats r hits=10
	assert_match "$(watch_stat r inexact)" gaps
}

# It lies across the end of a task's page, and the one slot that is left would take in the task.
test_a_watch_that_has_moved_to_where_it_no_longer_fits_stays_in_its_gap() {
	at 4100
	echo "add $AT 16 :w,name=r" >$DRIVER/api
	make_address init-task
	echo "move $(hex_add "${ADDRESS%???}000" 4084)" >$DRIVER/api
	control "disable r"
	echo "take 3" >$DRIVER/slots
	refused ENOSPC "enable r"
	assert_stats r state=disabled gaps=1 exact=no
}
