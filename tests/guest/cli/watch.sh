# SPDX-License-Identifier: GPL-2.0
# hwbp watch: what it shows, and that it leaves nothing behind however it ends.
# races: ends_on_a_target_that_never_rests

use cli

test_sysctl_writer() {
	defer "echo $(cat /proc/sys/kernel/panic) >/proc/sys/kernel/panic"
	echo 3 >/proc/sys/kernel/panic
	load
	assert_status 0 hwbp watch panic_timeout:w,if=changed -- sysctl kernel.panic=7
	# In kallsyms a symbol's size includes the padding after it, such as KASAN's.
	assert_match "$OUTPUT" \
		'^[0-9.]+ panic_timeout: write (bytes 0-3: )?3 -> 7 by sysctl\[[0-9]+\] on CPU [0-9]+, .*proc_.*int'
	assert_match "$OUTPUT" '^panic_timeout: 1 hit, exact$'
	assert_match "$OUTPUT" '^100.0% 1  [a-z_]*proc_[a-z_]*int'
	assert_match "$OUTPUT" '^ +proc_sys_call_handler\+'
	assert_eq "$(watch_names)" ''
}

test_hostname_writer() {
	need_config DEBUG_INFO_BTF
	defer "hostname '$(hostname)'"
	load
	load_driver
	need_slots 2
	assert_status 0 hwbp watch uts_namespace.name.nodename@init_uts_ns/8:w -- hostname box
	assert_match "$OUTPUT" '^uts_namespace.name.nodename: [0-9]+ hits?, exact$'
	assert_match "$OUTPUT" 'sys_sethostname\+'
	assert_match "$OUTPUT" 'last: write .* by hostname\['
}

test_mounts_debugfs_and_loads_the_module() {
	load_driver
	umount /sys/kernel/debug
	defer "grep -q debugfs /proc/mounts || mount -t debugfs debugfs /sys/kernel/debug"
	assert_status 0 hwbp watch "$WORD:w" -- hwbp-trigger store -n 3
	assert_match "$OUTPUT" '^hwbp_test_word: 3 hits, exact$'
	assert_eq "$(echo "$OUTPUT" | grep -c ' hwbp_test_word: write ')" 3 "hits shown"
}

test_says_what_is_missing() {
	assert_status 1 hwbp stats
	assert_match "$OUTPUT" 'the module is not loaded'
	mv "$MODULES/hwbp.ko" "$MODULES/away"
	defer "mv $MODULES/away $MODULES/hwbp.ko"
	assert_status 1 hwbp watch jiffies
	assert_match "$OUTPUT" "'modprobe hwbp' failed"
	assert_status 1 su nobody -c 'hwbp watch jiffies'
	assert_match "$OUTPUT" 'only root'
}

test_sigkill_leaves_nothing_though_the_command_lives() {
	load
	load_driver
	start_watch "$WORD:w" -- sh -c 'echo $$ >pid; exec sleep 1000'
	wait_for test -s pid
	assert_no_match "$(ls -l "/proc/$(cat pid)/fd")" 'debug/hwbp'
	kill -KILL "$WATCHER"
	finish_watch 137
	assert_eq "$(watch_names)" ''
	unload
	kill "$(cat pid)"
}

test_hits_stream_and_a_signal_brings_the_summary() {
	load
	load_driver
	start_watch "$WORD:w" -- sh -c 'echo $$ >pid; exec sleep 1000'
	wait_for test -s pid
	trigger_here store n=2 value=5
	wait_for grep -q 'write 5 -> 6' watch.out
	kill -TERM "$WATCHER"
	finish_watch 0
	assert_match "$OUTPUT" '^hwbp_test_word: 2 hits, exact$'
	wait_for has_exited "$(cat pid)"
}

test_ctrl_c_and_colour_on_a_terminal() {
	need_terminals
	load
	load_driver
	TERM=vt100 on-terminal hwbp watch "$WORD:w" >watch.out &
	WATCHER=$!
	wait_for grep -qs watching watch.out
	trigger_here store
	kill -USR1 $WATCHER
	finish_watch 0
	assert_match "$OUTPUT" "hwbp_test_word: 1 hit.*$ESC\\[32mexact"

	assert_status 0 env TERM=vt100 NO_COLOR=1 on-terminal hwbp watch "$WORD:w" -- true
	assert_match "$OUTPUT" '0 hits, exact'
	assert_no_match "$OUTPUT" "$ESC"
}

test_ends_at_the_limit() {
	load
	load_driver
	start_watch "$WORD:w,limit=2"
	trigger_here store n=5
	finish_watch 0
	assert_match "$OUTPUT" '^hwbp_test_word: 2 hits, exact; it stopped at its limit$'
}

test_a_gap_is_not_exact() {
	load
	load_driver
	assert_status 0 hwbp watch "$WORD:w,name=a" -- sh -c \
		"echo disable a >$HWBP/control; echo enable a >$HWBP/control"
	assert_match "$OUTPUT" '^a: 0 hits, not exact \(the watch was off '
}

test_a_watch_that_is_replaced_is_missed() {
	load
	load_driver
	assert_status 1 hwbp watch "$WORD:w,name=a" -- sh -c \
		"hwbp del all; hwbp add $WORD:rw,name=a >out; hwbp-trigger store -n 5 >out"
	assert_match "$OUTPUT" '^hwbp: the watch a has been deleted, and what it saw with it$'
	assert_no_match "$OUTPUT" ' a: (write|update)|^a: [0-9]+ hits'
	assert_stat a hits 5
}

test_depth_applies_to_all_output() {
	load
	load_driver
	assert_status 0 hwbp watch -d 2 "$WORD:w" -- hwbp-trigger leaf
	assert_match "$OUTPUT" ', hwbp_test_leaf\+[^ ]+ < hwbp_test_middle$'
	assert_status 0 hwbp watch -d 4 "$WORD:w" -- hwbp-trigger leaf
	assert_match "$OUTPUT" ', hwbp_test_leaf\+[^ ]+ < hwbp_test_middle( < [^ ]+){2}$'
	hwbp watch --json -d 1 "$WORD:w" -- hwbp-trigger leaf >json
	assert_eq "$(jq '.stack // .sites[0].frames // empty | length' json | xargs)" '0 1'
}

test_two_instances_each_show_their_own_hits() {
	load
	load_driver
	need_slots 2
	need_every_matching_slot
	start_watch "$WORD:w"
	assert_status 0 hwbp watch "$WORD:w" -- hwbp-trigger store -n 4
	assert_match "$OUTPUT" '^hwbp_test_word-2: 4 hits, exact$'
	assert_eq "$(echo "$OUTPUT" | grep -o ' hwbp_test_word.*: write ' | uniq -c | xargs)" \
		'4 hwbp_test_word-2: write'
	kill -INT "$WATCHER"
	finish_watch 0
	assert_eq "$(grep -c ' hwbp_test_word: write ' watch.out)" 4 "hits shown"
	assert_no_match "$OUTPUT" 'hwbp_test_word-2'
}

test_an_earlier_run_does_not_show() {
	load
	load_driver
	assert_status 0 hwbp watch --quiet "$WORD:w" -- hwbp-trigger store -n 4
	assert_no_match "$OUTPUT" '^[0-9.]+ hwbp_test_word'
	assert_status 0 hwbp watch "$WORD:w" -- true
	assert_no_match "$OUTPUT" ': write |warning'
}

test_ends_on_a_target_that_never_rests() {
	load
	load_driver
	start_load store
	hwbp watch "$WORD:w,rate=200" -- sh -c "until grep -q '^gaps: [1-9]' $HWBP/watches/*/stats; do :; done" >out
	stop_load
	assert_match "$(cat out)" '^hwbp_test_word: [0-9]+ hits, not exact'
	assert_match "$(cat out)" 'above 200 hits a second'
}

test_the_commands_failure_is_ours() {
	load
	load_driver
	assert_status 1 hwbp watch "$WORD:w" -- sh -c 'exit 3'
	assert_match "$OUTPUT" '0 hits, exact'
	assert_match "$OUTPUT" 'sh exited with status 3'
	assert_status 1 hwbp watch "$WORD:w" -- no-such-command
	assert_match "$OUTPUT" 'cannot run no-such-command: No such file'
	assert_status 1 hwbp watch "$WORD:w" "$WORD:w,colour=red" -- touch ran
	assert_match "$OUTPUT" 'unknown option'
	assert_status 1 test -e ran
	assert_eq "$(watch_names)" ''
}

test_a_hostile_task_name() {
	need_terminals
	load
	load_driver
	cat >hostile <<-END
		printf 'a "b\\047\\n\\033[2J\\377' >/proc/\$\$/comm
		echo store >$DRIVER/run
	END

	assert_status 0 env NO_COLOR=1 on-terminal hwbp watch "$WORD:w" -- sh hostile
	assert_no_match "$OUTPUT" "$ESC"
	assert_eq "$(echo "$OUTPUT" | grep -cF "by a \"b'\\x0a\\x1b[2J\\xff[")" 2 "hit and site: $OUTPUT"

	hwbp watch --json "$WORD:w" -- sh hostile >json
	assert_eq "$(jq -r .type json | xargs)" 'watch hit summary exit'
	assert_eq "$(wc -l <json)" 4
	assert_eq "$(jq -j '.comm // .sites[0].last.comm // empty' json)" \
		"$(printf 'a "b\047\n\033[2J\\xffa "b\047\n\033[2J\\xff')"
}

test_json_is_all_that_is_on_stdout() {
	load
	load_driver
	hwbp watch --json "$WORD:w" -- hwbp-trigger store -n 2 --value 8 >json 2>errors
	assert_match "$(cat errors)" '^accesses: 2'
	assert_eq "$(jq -r 'select(.type == "hit") | .new' json | xargs)" '0x8 0x9'
	assert_eq "$(jq -r 'select(.type == "summary") |
		.hits, .exact, .sites[0].hits, .sites[0].frames[0].function' json | xargs)" \
		'2 true 2 hwbp_test_store'
}
