# SPDX-License-Identifier: GPL-2.0
# Writing commands to `control`, and reading them back.
# races: writers_do_not_mix

use control

setup() {
	load
}

test_every_option_reads_back() {
	local watch='absent:table+0x10/2:w,name=a,record=count,rearm=irq_work,cpus=0,pid=7'

	watch="$watch,comm=a\\x20b,if=old>-2,ignore=schedule,limit=5,rate=off,action=warn"
	control "add $watch"
	assert_control "add $watch"
}

test_default_names() {
	load_driver
	control "add absent:counter"
	control "add $(target_address hwbp_test_word):w"
	assert_names counter w1
}

test_verbs_take_a_name_or_all() {
	control "$(lines 'add absent:one' 'add absent:two' 'add absent:three' 'disable two')"
	assert_eq "$(awk 'NR > 1 { print $2 }' $HWBP/stats | xargs)" "pending disabled pending"
	control "disable all"
	assert_eq "$(grep -c disabled $HWBP/stats)" 3
	control "enable ALL"
	assert_eq "$(grep -c pending $HWBP/stats)" 3
	control "del two"
	assert_names one three
	control "del all"
	assert_names
	control "del all"
}

test_append_offset_and_missing_newline() {
	echo "add absent:one" >$HWBP/control
	echo "add absent:two" >>$HWBP/control
	printf "add absent:three" >$HWBP/control
	echo "add absent:four" | dd of=$HWBP/control bs=100 seek=9 conv=notrunc status=none
	{
		printf "add absent:five"
		printf "add absent:six"
	} >$HWBP/control
	assert_names one two three four five six
}

test_bad_syntax_stops_the_whole_write() {
	control "add absent:old"
	refused EINVAL "$(lines 'del old' 'add absent:new' 'add absent:bad/0')" 'add absent:bad/0'
	assert_names old
}

test_refused_line_undoes_the_adds_before_it() {
	local free

	load_driver
	control "add absent:old"
	free=$(free_slots w)
	refused EEXIST "$(lines "add $WORD" 'add absent:new' 'disable new' 'add absent:old')"
	assert_names old
	assert_eq "$(free_slots w)" "$free" "free slots"
}

test_write_is_short_if_it_cannot_be_undone() {
	control "add absent:old"
	lines 'add absent:new' 'del old' 'del unknown' 'add absent:never' >list
	assert_status 1 write_blocks 4096 list
	assert_match "$OUTPUT" 'No such file'
	assert_names new
	assert_eq "$(logged_refusals)" 1 "entries in error_log"
}

test_write_after_a_short_one_is_judged_on_its_own() {
	local first

	first=$(lines 'reset old' 'del no-such-name')
	control "add absent:old"
	assert_eq "$(write-each $HWBP/control "$first" 'add absent:other' | xargs)" "10 16"
	assert_names old other
}

test_enabled_option_follows_the_state() {
	control "add absent:one,enabled=no"
	assert_control "add absent:one:rw,name=one,enabled=no" "disable one"
	control "enable one"
	assert_control "add absent:one:rw,name=one"
	control "disable one"
	assert_control "add absent:one:rw,name=one,enabled=no" "disable one"
}

test_quoted_task_name() {
	load_driver
	control "add $WORD:w,name=w,comm=\"$(cat /proc/$$/comm)\""
	trigger_here store
	assert_stat w kept 1
}

test_reading_recreates_the_state_when_slots_are_tight() {
	local saved

	load_driver
	echo "fill w" >$DRIVER/slots
	echo "release 1" >$DRIVER/slots
	control "$(lines "add $WORD:w,name=on" 'disable on' "add $ATOMIC:w,name=off" 'disable off')"
	control "enable on"
	assert_control "add $ATOMIC:w,name=off,enabled=no" "disable off" "add $WORD:w,name=on"

	saved=$(cat $HWBP/control)
	control "del all"
	control "$saved"
	assert_control "$saved"
	assert_stat on state armed
	assert_stat off state disabled
}

test_attached_watches_are_comments_and_go_with_their_own_file() {
	exec 3>$HWBP/control 4>$HWBP/control
	lines 'attach absent:one' 'disable one' 'add absent:kept' >&3
	echo "attach absent:two" >&4
	assert_control "# attach absent:one:rw,name=one,enabled=no" "# disable one" \
		"add absent:kept:rw,name=kept" "# attach absent:two:rw,name=two"
	exec 3>&-
	assert_names kept two
	exec 4>&-
	assert_names kept
}

test_writers_do_not_mix() {
	local writer pids=

	for writer in a b c; do
		(
			for _ in $(seq 20); do
				control "add absent:foo,name=$writer"
				control "del $writer"
			done
		) &
		pids="$pids $!"
	done
	# shellcheck disable=SC2086
	wait $pids
	assert_names
	assert_eq "$(logged_refusals)" 0 "entries in error_log"
}
