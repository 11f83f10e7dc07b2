# SPDX-License-Identifier: GPL-2.0
# A watch's own `events` and `recent`.
# races: readers_under_load_miss_nothing_in_silence

use driver

OWN=$HWBP/watches/w

setup() {
	load buffer_kb=64
	load_driver
	control "add $WORD:w,name=w,rate=off"
}

# told FILE: the hits in it, and those that it says were lost.
told() {
	echo $(($(grep -c ' access=' "$1") + $(sum_of lost <"$1")))
}

test_each_reader_gets_every_hit() {
	trigger_here store n=3
	assert_eq "$(drain $OWN/events | fields new)" '0x1 0x2 0x3'
	assert_eq "$(drain $OWN/events | fields new)" '0x1 0x2 0x3'
	assert_eq "$(events | fields new)" '0x1 0x2 0x3'
	control reset w
	trigger_here store value=9
	assert_eq "$(drain $OWN/events | fields new)" 0x9
	assert_eq "$(fields new <$OWN/recent)" 0x9
}

test_no_other_watch_shows() {
	need_slots 1
	control "add hwbp_test_level/4:w,name=other"
	trigger_here store
	trigger_here bug-helper
	assert_eq "$(drain $OWN/events | fields watch)" w
}

test_recent_has_the_latest_and_keeps_them() {
	trigger store -n 3000 --cpus 0
	assert_gt "$(watch_stat w lost)" 0
	cat $OWN/recent >first
	assert_eq "$(cat $OWN/recent)" "$(cat first)"
	assert_gt "$(wc -l <first)" 100
	assert_eq "$(fields new <first)" \
		"$(seq $((3001 - $(wc -l <first))) 3000 | xargs printf '0x%x\n' | xargs)"
}

test_a_slow_reader_is_told_what_it_lost() {
	trigger store -n 3000 --cpus 0
	drain $OWN/events >got
	assert_match "$(head -n 1 got)" '^[0-9.]+ lost=[0-9]+ cpu=0$'
	assert_eq "$(told got)" 3000
}

test_readers_under_load_miss_nothing_in_silence() {
	local first second

	exec 3<$OWN/events 4<$OWN/events
	cat <&3 >first &
	first=$!
	cat <&4 >second &
	second=$!
	trigger store -n 6000 --cpus all
	control del w
	wait $first
	wait $second
	assert_eq "$(told first) $(told second)" '6000 6000'
	assert_eq "$(cat first second | grep -cvE ' lost=| pc=hwbp_test_store\+| gap=')" 0 "torn lines"
}

test_a_reader_outlasts_the_watch_and_its_module() {
	exec 3<$OWN/events 4<$OWN/recent
	trigger_here store value=5
	control del w
	events >/dev/null
	unload hwbp_test
	assert_match "$(cat <&3)" ' new=0x5 pc=hwbp_test_store\+0x[0-9a-f]+\[hwbp_test:unloaded\]'
	assert_eq "$(cat <&4)" ''
}

test_record_count_has_neither() {
	control del w
	control "add $WORD:w,name=w,record=count"
	assert_eq "$(cd $OWN && echo *)" 'sites stats'
	refused EINVAL "add $WORD:w,record=count,dump=oops" 'keeps no hits to print'
}
