# SPDX-License-Identifier: GPL-2.0
# A binding that moves.
# races: none

use driver

setup() {
	load_driver
	load
	FIRST=$(target_address hwbp_test_buffer)
	SECOND=$(hex_add "$FIRST" 68)
	defer "echo del >$DRIVER/api"
}

api() {
	echo "$*" >$DRIVER/api || fail "the API refused: $*"
}

# Each round stores all ones in the word that is not watched.
test_from_a_hard_interrupt() {
	api add "$FIRST" 4 :w,name=w,cpus=0,rate=off,if=new==0xffffffff
	trigger move -n 10000 --cpus 0 --context hardirq
	assert_exact w 10000
	assert_stat w kept 0
	assert_stat w inexact none
}

test_hits_have_the_new_address() {
	api add "$FIRST" 4 :w,name=w
	trigger move -n 3 --cpus 0
	assert_eq "$(events | fields addr new)" "$SECOND 0x1 $FIRST 0x2 $SECOND 0x3"
	assert_stat w address "$SECOND"
	assert_stat w unseen 0
}

test_other_cpus_follow_and_own_up_to_the_wait() {
	need_cpus 2
	api add "$FIRST" 4 :w,name=w
	trigger move --cpus 0
	wait_for stat_reaches w late_ns 1
	trigger poke -n 10 --size 4 --offset 0 --cpus 1
	trigger poke -n 100 --size 4 --offset 68 --cpus 1
	assert_exact w 101
	assert_stat w inexact late
}

test_no_address_is_waiting() {
	api add "$FIRST" 4 :w,name=w
	api move 0
	assert_stat w state waiting
	assert_stat w address none
	trigger_here poke n=10 size=4
	api move "$FIRST"
	assert_stat w state armed
	trigger_here poke n=3 size=4
	assert_exact w 3
}

test_move_lasts_through_a_disable() {
	api add "$FIRST" 4 :w,name=w
	api move "$SECOND"
	control "disable w"
	control "enable w"
	trigger_here poke n=10 size=4
	trigger_here poke n=3 size=4 offset=68
	assert_stat w hits 3
}

test_move_lasts_through_hotplug() {
	need_hotplug
	api add "$FIRST" 4 :w,name=w
	set_cpu 1 0
	api move "$SECOND"
	set_cpu 1 1
	trigger poke -n 10 --size 4 --offset 0 --cpus 1
	trigger poke -n 3 --size 4 --offset 68 --cpus 1
	assert_stat w hits 3
}

test_bad_address_changes_nothing() {
	api add "$FIRST" 4 :w,name=w
	assert_eq "$(write-errno $DRIVER/api "move $(hex_add "$FIRST" 6)")" ERANGE
	assert_eq "$(write-errno $DRIVER/api "move 0x1000")" EINVAL
	trigger_here poke n=3 size=4
	assert_exact w 3
}

test_watch_by_name_stays() {
	api text "$WORD:w,name=w"
	assert_eq "$(write-errno $DRIVER/api "move $FIRST")" EOPNOTSUPP
	trigger_here store n=3
	assert_exact w 3
}
