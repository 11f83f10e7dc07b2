# SPDX-License-Identifier: GPL-2.0
# `hwbp slots`, and the slots_query file behind it.
# races: none

setup() {
	use slots
	load_slots
	N=$CAPACITY
}

test_grid() {
	hold task -N "$(printf 'a\033b')"
	assert_status 0 hwbp slots
	assert_match "$OUTPUT" "^$TYPE slots: $N on each CPU$"
	assert_match "$OUTPUT" "^  $ALL +\[1\](\[ \]){$((N - 1))} +$((N - 1)) +$N$"
	assert_says "$OUTPUT" "[1] perf per-task by pid $OWNER (a\\x1bb) on pid $TARGET (target): \
0x1000/4:rw, target stopped"
}

test_json() {
	hold task -N 'yes "7"'
	assert_status 0 hwbp slots --json
	assert_says "$OUTPUT" "\"types\":[{\"type\":\"$TYPE\",\"capacity\":$N,\"rows\":[{\"cpus\":\"$ALL\""
	assert_says "$OUTPUT" "\"free_per_task\":$N,\"holders\":[1],\"registers\":[]}"
	assert_says "$OUTPUT" "\"owner\":$OWNER,\"owner_comm\":\"yes \\\"7\\\"\",\"target\":$TARGET,"
	assert_says "$OUTPUT" '"address":"0x1000","length":4,"access":"rw","enabled":true'
}

test_probe() {
	hold hidden
	assert_status 0 hwbp slots --probe
	assert_says "$OUTPUT" "[1] unattributed, per-task, CPU $ALL"
}

test_explain_agrees_with_add() {
	load_driver
	assert_status 0 hwbp slots --explain hwbp_test_word/4:w
	assert_says "$OUTPUT" "admitted: it needs 1 $TYPE slot, with $N free"
	assert_eq "$(reservations)" ""

	hold task -n "$N"
	assert_status 1 hwbp slots --explain hwbp_test_word/4:w
	assert_says "$OUTPUT" "refused: it needs 1 $TYPE slot, with 0 free"
	echo "$OUTPUT" | grep -E 'held by|remedy' | sed 's/^ *//' >explained
	refused ENOSPC "add hwbp_test_word/4:w"
	assert_eq "$(echo "$OUTPUT" | grep -E 'held by|remedy' | sed 's/^ *//')" "$(cat explained)"
}

test_explain_for_a_task() {
	hold task -n "$N"
	assert_status 0 hwbp slots --explain 0x1000/4:w --pid $$
	assert_status 1 hwbp slots --explain 0x1000/4:w --pid "$TARGET" --json
	assert_says "$OUTPUT" "\"admitted\":false,\"type\":\"$TYPE\",\"needed\":1,\"free\":0,"
	assert_says "$OUTPUT" "\"remedy\":\"end pid $OWNER (slots-hold)\""
}

test_usage_errors() {
	assert_status 2 hwbp slots --pid 1
	assert_status 2 hwbp slots --explain 0x1000 --pid x
	assert_status 2 hwbp slots --explain 0x1000 --probe
	assert_status 2 hwbp slots extra
	assert_status 1 hwbp slots --explain 0x1000 --pid 4194304
	assert_says "$OUTPUT" "there is no task 4194304"
}

# bad_query ERRNO QUERY CAUSE
bad_query() {
	assert_status 0 write-errno "$HWBP/slots_query" "$2"
	assert_eq "$OUTPUT" "$1" "result of '$2'"
	assert_match "$(grep '^\[' "$HWBP/error_log" | tail -n 1)" "$1: .*$3"
}

test_bad_queries() {
	bad_query EINVAL "help" "not a query"
	bad_query EINVAL "probe now" "not a query"
	bad_query EINVAL "explain" ""
	bad_query EINVAL "explain pid=-1 0x1000" "not a pid"
	bad_query EINVAL "explain pid=999999999999999 0x1000" "not a pid"
	bad_query EINVAL "explain 0x1000/3G" ""
	bad_query ENOENT "explain no_such_symbol" no_such_symbol
	bad_query ENOENT "explain absent:symbol" "module absent is not loaded"
	bad_query EINVAL "explain $(printf '%01020d' 0)" "longer than 1024 bytes"
	assert_eq "$(cat "$HWBP/slots_query")" "" "a read with no query"
}
