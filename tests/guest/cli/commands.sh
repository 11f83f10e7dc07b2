# SPDX-License-Identifier: GPL-2.0
# hwbp add, del, stats and report, and the command line as a whole.
# races: none

use cli

setup() {
	load
	load_driver
}

test_add_stats_report_del() {
	assert_status 0 hwbp add "$WORD:w,name=a"
	assert_match "$OUTPUT" "^a: watching writes to 4 bytes at $(target_address hwbp_test_word) "
	trigger store -n 3
	trigger leaf

	assert_status 0 hwbp stats
	assert_match "$OUTPUT" '^NAME +STATE +ACCESS +HITS +KEPT +LOST +GAPS +TARGET$'
	assert_match "$OUTPUT" '^a +armed +w +4 +4 +0 +0 +hwbp_test_word'
	assert_eq "$(hwbp stats --json a | jq -c '[.hits, .exact, ([.per_cpu[].hits] | add)]')" \
		'[4,true,4]'

	assert_status 0 hwbp report a
	assert_match "$OUTPUT" '^ 75.0% 3  hwbp_test_store\+'
	assert_match "$OUTPUT" '^ 25.0% 1  hwbp_test_leaf\+'
	assert_status 0 hwbp report --folded
	assert_match "$OUTPUT" '^a;.*;hwbp_test_middle\[hwbp_test\];hwbp_test_leaf\[hwbp_test\] 1$'
	assert_match "$OUTPUT" '^a;.*;hwbp_test_store\[hwbp_test\] 3$'

	assert_status 1 hwbp del a A
	assert_match "$OUTPUT" 'did you mean a\?'
	assert_eq "$(watch_names)" a
	assert_eq "$(hwbp del --json all | jq -c '[.watch, .hits]')" '["a",4]'
	assert_eq "$(watch_names)" ''
}

test_a_full_table_adds_up() {
	hwbp add "$WORD:w,rate=off"
	trigger paths -n 4096
	assert_status 0 hwbp report --folded
	assert_eq "$(echo "$OUTPUT" | awk '{ sum += $NF } END { print sum }')" 4096
	assert_match "$OUTPUT" ';\[unplaced\] [0-9]+$'
}

test_add_is_all_or_nothing() {
	assert_status 1 hwbp add "$WORD:w" "$ATOMIC:w	limit=many"
	assert_match "$OUTPUT" '^hwbp: EINVAL: not a limit'
	assert_match "$OUTPUT" '^ +\^$'
	assert_match "$OUTPUT" '^  remedy: '
	assert_status 1 hwbp add "$(printf '%s\ndel all' "$WORD")"
	assert_match "$OUTPUT" 'more than one line'
	assert_status 1 hwbp add "$WORD,ignore=$(printf '%02000d' 0)"
	assert_match "$OUTPUT" 'longer than 1024 bytes'
	assert_eq "$(watch_names)" ''
}

test_a_perf_event_string() {
	assert_status 0 hwbp add "mem:$(target_address hwbp_test_word)/4:w:k"
	trigger_here store
	assert_exact w1 1
}

test_misspelt_names_get_suggestions() {
	assert_status 1 hwbp add "$WORD:w,ignore=hwbp_test_stroe"
	assert_match "$OUTPUT" 'did you mean hwbp_test_store\?'
	assert_status 1 hwbp add hwbp_test_calee
	assert_match "$OUTPUT" 'did you mean hwbp_test_callee\?'
	assert_status 0 hwbp add hwbp_tset:hwbp_test_word
	assert_match "$OUTPUT" 'waiting for the module'
	assert_match "$OUTPUT" 'did you mean hwbp_test\?'
}

test_the_modules_hint_is_passed_on() {
	need_breakpoints
	assert_status 0 hwbp add hwbp_test_callee:w
	assert_match "$OUTPUT" '^hwbp: hint: .*a data watch does not fire when code runs$'
	assert_match "$OUTPUT" '^  remedy: .* as in hwbp_test_callee:x$'
}

test_untidy_lists_read_as_clean_ones() {
	local address upper list clean

	address=$(target_address hwbp_test_word)
	upper=$(echo "$address" | tr abcdefx ABCDEFX)
	printf '%s\n' "$address/4:w,name=a,if=changed" absent:thing/2:w >list
	hwbp add -f list
	clean=$(cat "$HWBP/control")
	assert_eq "$(watch_names)" 'a thing'

	for list in "$address/4:w,name=a,if=changed\r\nabsent:thing/2:w\r\n" \
		"\357\273\277$address/4:w,name=a,if=changed\nabsent:thing/2:w" \
		"\n\t$address/4:w\tname=a\tif=changed\t# why\n\n# note\nabsent:thing/2:w \n\n" \
		"ADD $upper/4:W,NAME=a,IF=CHANGED\nabsent:thing/2:W\n" "$clean"; do
		control del all
		# shellcheck disable=SC2059
		printf "$list" | hwbp add -f - || fail "refused: $list"
		assert_eq "$(cat "$HWBP/control")" "$clean" "$list"
	done

	control del all
	printf 'absent:thing\r\n\r\nabsent:other/0\r\n' >list
	assert_status 1 hwbp add -f list
	assert_match "$OUTPUT" 'in list:3: absent:other/0$'
	assert_eq "$(watch_names)" ''
}

test_a_saved_list_is_restored() {
	local saved

	control "add $WORD:w,name=off,action=warn"
	control disable off
	control "add $ATOMIC:w,name=on"
	control add absent:thing
	saved=$(cat "$HWBP/control")
	control del all
	echo "$saved" | hwbp add -f -
	assert_eq "$(cat "$HWBP/control")" "$saved"

	control del all
	printf 'add %s\ndisable off\n' "$WORD:w,name=off" >list
	assert_status 0 hwbp add -f list
	assert_eq "$OUTPUT" "off: added for hwbp_test_word, and disabled"
	assert_stat off state disabled

	control del all
	assert_status 0 hwbp add -f "$HWBP/control"
}

test_a_watch_that_never_armed_is_not_exact() {
	assert_status 0 hwbp watch absent:word/8:w -- true
	assert_match "$OUTPUT" '^word: 0 hits, not exact \(the watch was never armed\); its module'
	hwbp add absent:word/8:w
	assert_match "$(hwbp stats)" '^word +pending .* absent:word  \(not exact: never-armed\)$'
	assert_eq "$(hwbp stats --json | jq -c '[.exact, .inexact, .unseen]')" \
		'[false,["never-armed"],0]'
	assert_eq "$(hwbp stats --prometheus | grep -E '^hwbp_watch_(in)?exact')" \
		'hwbp_watch_exact{watch="word"} 0
hwbp_watch_inexact{watch="word",reason="never-armed"} 1'
}

test_dry_run_and_control_agree() {
	local line ours theirs expected

	for line in taken=mem:jiffies:k refused=jiffies/99:q 'taken=jiffies:w#x' \
		"taken=jiffies:w # $(printf '%01100d' 0)"; do
		ours=taken theirs=taken expected=${line%%=*} line=${line#*=}
		echo "add $line" >list
		hwbp add --dry-run -f list >out 2>&1 || ours=refused
		cat list 2>out >"$HWBP/control" || theirs=refused
		assert_eq "$ours $theirs" "$expected $expected" "$line"
		control del all
	done
}

test_closed_streams_stay_closed() {
	hwbp watch "$WORD:w" -- true 2>&- >out
	assert_eq "$(cat out)" 'hwbp_test_word: 0 hits, exact'
	assert_eq "$(cat "$HWBP/error_log")" ''
	assert_status 1 sh -c "hwbp add $WORD:w >&-"
	assert_eq "$OUTPUT" 'hwbp: cannot write the output: Bad file descriptor'
	assert_status 1 sh -c 'hwbp add -f - <&-'
	assert_eq "$OUTPUT" 'hwbp: -: Bad file descriptor'
	assert_eq "$(watch_names)" ''
}

test_output_that_cannot_be_written_leaves_nothing() {
	local command

	for command in "add $WORD:w" "add --json $WORD:w" "watch --json $WORD:w -- touch ran"; do
		assert_status 1 sh -c "hwbp $command >/dev/full"
		assert_eq "$OUTPUT" 'hwbp: cannot write the output: No space left on device'
		assert_eq "$(watch_names)" ''
	done
	assert_status 1 test -e ran

	mkfifo pipe
	assert_status 1 sh -c "hwbp add $WORD:w 3<>pipe >pipe 3<&-"
	assert_eq "$OUTPUT" 'hwbp: cannot write the output: Broken pipe'
	assert_eq "$(watch_names)" ''
}

test_rates() {
	hwbp add "$WORD:w"
	trigger_here store n=100
	hwbp stats --json --interval 0.1 >rates &
	wait_for test -s rates
	trigger_here store n=50
	wait_for grep -q '"hits":150,"emulated' rates
	kill $!
	assert_eq "$(jq -s 'map(.interval * .hits_per_second) | add | round' rates)" 50
	assert_status 0 hwbp stats -i 0.01 -c 2
	assert_eq "$(echo "$OUTPUT" | grep -cE ' 150 +150 +0 +0 +0\.0 ')" 2 "$OUTPUT"
}

test_prometheus() {
	hwbp add "$WORD:w,name=a,if=new>3"
	trigger_here store n=5
	assert_status 0 hwbp stats --prometheus
	assert_match "$OUTPUT" '^hwbp_hits_total\{watch="a"\} 5$'
	assert_match "$OUTPUT" '^hwbp_kept_total\{watch="a"\} 2$'
	assert_match "$OUTPUT" '^hwbp_guard_on [01]$'
	assert_eq "$(echo "$OUTPUT" | grep -vE '^(# (HELP|TYPE) .*|hwbp_[a-z_]+(\{.*\})? [0-9.]+)$')" ''
	unload
	assert_status 0 hwbp stats --prometheus
	assert_match "$OUTPUT" '^hwbp_module_loaded 0$'
}

test_usage() {
	local arguments

	assert_status 0 hwbp --version
	assert_eq "$OUTPUT" "hwbp $(cat /src/VERSION)"
	for arguments in '' what watch 'watch a --' 'watch a --what' add del 'stats -i 0' \
		'stats -i nan' 'stats -c 1' 'stats --json --prometheus' 'report -d -1' 'del -q a'; do
		# shellcheck disable=SC2086
		assert_status 2 hwbp $arguments
		assert_match "$OUTPUT" "try 'hwbp .*--help'"
	done
	assert_status 1 sh -c 'hwbp stats >/dev/full'
	assert_match "$OUTPUT" 'cannot write the output'
}
