# SPDX-License-Identifier: GPL-2.0
# poll=: changes that come with no hit. A slow poll leaves the looking to a reader of the stats.
# arch: arm64
# races: stores_on_all_cpus_are_not_unseen

use arena
use poll

test_change_has_its_place_and_values() {
	watch_arena w 4096 256 :w,poll=10s
	trigger_here arena-alias offset=4095
	trigger_here arena-alias offset=4352
	assert_stats w unseen=0 exact=yes
	trigger_here arena-alias offset=4096
	trigger_here arena-alias offset=4351
	assert_stats w hits=0 unseen=2 inexact=unseen
	assert_eq "$(events | changes unseen offset size old new)" '1 0 1 0x0 0x1 1 255 1 0x0 0x1'
	at 4351
	assert_match "$(cat $HWBP/watches/w/recent)" " unseen=1 addr=$AT "
}

# microseconds TIME
microseconds() {
	echo $((${1%.*} * 1000000 + 1${1#*.} - 1000000))
}

# Hits just before and just after the change tell when it was.
test_timer_finds_it_and_brackets_its_time() {
	local line since found

	watch_arena w 4096 8 :w,poll=1ms
	control "add $WORD:w,name=clock"
	trigger_here store
	trigger_here arena-alias offset=4096
	trigger_here store
	wait_for grep -q unseen= $HWBP/watches/w/recent
	line=$(grep unseen= $HWBP/watches/w/recent)
	found=$(microseconds "${line%% *}") since=$(microseconds "${line##*since=}")
	# shellcheck disable=SC2046
	set -- $(awk '/ access=/ { print $1 }' $HWBP/watches/clock/recent)
	assert_ge "$found" "$(microseconds "$1")" 'time of the event'
	assert_le "$since" "$(microseconds "$2")" since
	assert_le $((found - since)) 20000 'microseconds between the looks'
}

test_run_of_uncached_words_is_one_event() {
	control "add $(value_of $DRIVER/dma uncached)/4K:w,name=w,poll=10s"
	trigger_here dma-change offset=67 size=500 value=0x5a
	trigger_here dma-change offset=1024 size=2 value=0x11
	assert_stats w hits=0 unseen=2
	assert_eq "$(events | changes unseen offset size)" '500 67 32 2 1024 2'
}

test_hits_are_no_changes() {
	local options

	for options in record=stack record=count if=new==0 rearm=step; do
		watch_arena w 4096 4096 ":w,poll=100us,$options"
		store_at 4200 100
		trigger_here arena-add offset=4400 n=100
		trigger_here arena-memset offset=5000 size=2000 value=$((${#options} + 1))
		assert_stats w unseen=0 exact=yes
		control "del w"
	done
}

test_hit_does_not_hide_a_change_beside_it() {
	watch_arena w 4096 256 :w,poll=10s
	trigger_here arena-alias offset=4200
	store_at 4100 1
	store_at 4201 1
	assert_stats w hits=2 unseen=1
	assert_eq "$(events | changes unseen offset)" '1 104'
}

test_hit_does_not_hide_the_change_that_it_overwrites() {
	watch_arena w 4096 8 :w,poll=10s
	trigger_here arena-alias offset=4096
	trigger_here arena-store offset=4096 value=9
	assert_stats w hits=1 unseen=1
}

test_change_across_a_gap_is_not_reported() {
	watch_arena w 4096 64 :w,poll=1ms,rate=10
	control "disable w"
	store_at 4096 1
	control "enable w"
	store_at 4100 100
	wait_for stat_is w state armed
	assert_stats w unseen=0 inexact=gaps
	trigger_here arena-alias offset=4096
	assert_stat w unseen 1
}

test_ends_with_its_memory() {
	control 'add hwbp_test:hwbp_test_buffer/128:w,name=w,poll=100us'
	unload hwbp_test
	assert_stats w state=pending unseen=0
	load_driver
	assert_stats w state=armed unseen=0
}

test_pointer_that_moves_is_no_change() {
	trigger_here ports-make value=1
	control 'add hwbp_test_ports->0/20:w,name=w,poll=100us'
	trigger port-replace -n 50 --cpus 0
	assert_stats w hits=150 unseen=0
}

test_physical_address() {
	control "add phys:$(value_of $DRIVER/page phys)/64:w,name=w,poll=100us"
	trigger_here linear n=50
	trigger_here alias offset=8 n=50
	assert_stats w hits=100 exact=yes
}

test_device_is_refused() {
	need_config RTC_DRV_PL031
	echo 0x9010000 >$DRIVER/phys
	refused EINVAL "add $(cat $DRIVER/huge)/4:w,poll=1ms" device
	refused EINVAL 'add phys:0x9010000/4:w,poll=1ms'
	assert_names
}

test_refusals() {
	refused EINVAL "add $ARENA/65537:w,poll=1ms" 64
	refused EINVAL "add $WORD:w,poll=99us" 100
	refused EINVAL "add $WORD:r,poll=1ms"
	refused EINVAL 'add hwbp_test_ports[*2]->12/4:w,poll=1ms'
	refused EINVAL 'add hwbp_test_percpu/4:w,poll=1ms'
	[ "$CPUS" = 1 ] || refused EINVAL "add $WORD:w,poll=1ms,cpus=0"
	assert_names
}

test_stores_on_all_cpus_are_not_unseen() {
	need_cpus 2
	watch_arena w 4096 256 :w,poll=200us
	store_on_each_cpu 4100 2000
	trigger arena-add --offset 4104 -n $((1000 * CPUS)) --cpus all
	assert_stats w hits=$((3000 * CPUS)) unseen=0 exact=yes
	trigger_here arena-alias offset=4100
	assert_stat w unseen 1
}
