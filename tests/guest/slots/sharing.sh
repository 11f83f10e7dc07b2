# SPDX-License-Identifier: GPL-2.0
# More watches than slots: neighbours in one slot, and turns.
# arch: arm64
# races: del_under_load

use arena

TEN='0 1 2 3 4 5 6 7 8 9'

# watch_ten STRIDE REST
watch_ten() {
	local i

	for i in $TEN; do
		watch_arena "v$i" $((4096 + $1 * i)) 4 "$2"
	done
}

# Variable i gets i + 1 stores from each CPU.
store_ten() {
	local i

	for i in $TEN; do
		store_on_each_cpu $((4096 + 24 * i)) $((i + 1))
	done
}

test_ten_neighbours_are_exact() {
	local i

	watch_ten 24 :w
	assert_eq "$(free_slots w)" 0
	store_ten
	store_at $((4096 + 24 * 8 + 4)) 50
	for i in $TEN; do
		assert_stats "v$i" "hits=$(((i + 1) * CPUS))" exact=yes
	done
	assert_stats v9 sharers=6
	assert_match "$(cat $HWBP/slots)" 'kind=watch name=v3 .* sharers=6'
}

test_mates_keep_the_slot_when_its_first_watch_goes() {
	watch_ten 24 :w
	control "del v3"
	control "disable v9"
	store_ten
	assert_stats v4 "hits=$((5 * CPUS))" exact=yes sharers=4
	assert_stats v9 hits=0
	assert_match "$(cat $HWBP/slots)" 'kind=watch name=v4 '
	control "del all"
	assert_eq "$(free_slots w)" 4
}

# A hit is beside just those mates that are on at the time, and is not counted twice.
test_hits_are_beside_the_mates() {
	echo "take 3" >$DRIVER/slots
	watch_arena a 4096 1 :w,record=count
	watch_arena b 4160 4
	store_at 4096 3
	watch_arena c 4224 4 :w,limit=2
	store_at 4096 10
	trigger_here arena-add offset=4160 n=20
	control "reset b"
	trigger_here arena-store offset=4160 size=4 n=40
	assert_stats c hits=0 beside=70
	store_at 4224 2
	wait_for stat_is c slots 0
	store_at 4096 100
	store_at 4100 200
	assert_stats b hits=40 beside=302
	store_at 4160 400
	control "del b"
	assert_stats a hits=113 beside=662 exact=yes
	assert_stats c hits=2 beside=70
}

# The same instruction and address, while the watches there come and go.
test_a_hit_goes_to_the_mates_of_the_moment() {
	echo "take 3" >$DRIVER/slots
	watch_arena a 4096 4
	watch_arena b 4160 4
	watch_arena z 4224 4
	store_at 4160 3
	watch_arena c 4160 1
	store_at 4160 10
	assert_stats b hits=13
	control "del b"
	store_at 4160 20
	assert_stats c hits=30
	control "del c"
	store_at 4160 40
	assert_stats a hits=0 beside=73 exact=yes
}

test_reads_beside_writes() {
	echo "take 3" >$DRIVER/slots
	watch_arena w 4096 4 :w
	watch_arena r 4200 4 :r
	trigger_here arena-load offset=4096 n=1
	trigger_here arena-load offset=4200 n=2
	store_at 4096 4
	store_at 4200 8
	assert_stats w hits=4 exact=yes
	assert_stats r hits=2 exact=yes
}

test_one_access_hits_several() {
	echo "take 3" >$DRIVER/slots
	watch_arena a 4096 1
	watch_arena b 4097 1
	watch_arena c 4099 4
	trigger_here arena-store offset=4096 size=4 value=0x04030201
	assert_eq "$(events | sort -k2 | fields watch new)" "a 0x1 b 0x2 c 0x4"
}

test_a_mate_at_its_limit_leaves_the_others_exact() {
	echo "take 3" >$DRIVER/slots
	watch_arena a 4096 4
	watch_arena b 4160 4 :w,limit=3
	watch_arena c 4224 4
	store_at 4160 10
	wait_for stat_is b slots 0
	store_at 4096 5
	store_at 4224 6
	assert_stats a hits=5 exact=yes
	assert_stats b hits=3 state=done
	assert_stats c hits=6 exact=yes
}

test_through_hotplug() {
	need_hotplug
	watch_ten 24 :w
	set_cpu 1 0
	control "del v3"
	set_cpu 1 1
	store_ten
	assert_stat v4 hits $((5 * CPUS))
	assert_stat v9 hits $((10 * CPUS))
}

test_del_under_load() {
	local round

	echo "take 3" >$DRIVER/slots
	watch_arena a0 4096 4 :w,record=count
	start_load arena-store --offset 4096
	for round in 1 2 3 4 5 6; do
		watch_arena "a$round" 4096 4 :w,record=count
		control "del a$((round - 1))"
		wait_for stat_reaches "a$round" hits 10
	done
	stop_load
}

test_far_ones_are_refused_with_the_ways_out() {
	local i

	for i in 0 1 2 3; do
		watch_arena "v$i" $((16384 * i)) 4
	done
	at 131072
	refused ENOSPC "add $AT/4:w" 'as one range; or take turns, with share=yes on this watch and on v'
	refused ENOSPC "add $AT/4:w,share=yes"
	assert_stats v0 exact=yes
}

# has_been_found NUMBER
has_been_found() {
	store_at $((4096 + 16384 * $1)) 1
	stat_reaches "v$1" hits 1
}

test_ten_scattered_ones_take_turns() {
	local i share

	watch_ten 16384 :w,share=yes
	assert_eq "$(awk '{ print $2 }' $HWBP/stats | grep -cE '^(armed|queued)$')" 10
	for i in $TEN; do
		wait_for has_been_found "$i"
		assert_match "$(cat "$HWBP/watches/v$i/sites")" hwbp_test_arena_store
	done
	for i in $TEN; do
		wait_for stat_reaches "v$i" gaps 1
		assert_stat "v$i" inexact gaps
		share=$(watch_stat "v$i" share_percent)
		assert_gt "$share" 0
		assert_lt "$share" 100
	done
	assert_match "$(hwbp report v0)" '^v0: 1 hit, not exact .*; armed [0-9]+% of the time'
}

test_turns_leave_room_for_a_plain_watch_but_keep_one_slot() {
	local i

	watch_ten 16384 :w,share=yes
	for i in 0 1 2; do
		watch_arena "p$i" $((180000 + 16384 * i)) 4
	done
	at 250000
	refused ENOSPC "add $AT/4:w"
	wait_for has_been_found 9
	wait_for has_been_found 0
	store_at 180000 10
	assert_stats p0 hits=10 exact=yes share_percent=100
}
