# SPDX-License-Identifier: GPL-2.0
# Watchpoints on user space behave as they do without hwbp.
# arch: arm64

use driver

setup() {
	load_driver
}

# same_with_hwbp EXPECTED COMMAND...: without hwbp, and beside a kernel watch that is being hit.
same_with_hwbp() {
	local expected="$1" hits

	shift
	assert_eq "$("$@")" "$expected" "without hwbp"
	load "watch=$ATOMIC:rw,name=a,rate=off,record=count"
	start_load exclusive --context hardirq
	wait_for stat_reaches a hits 1
	assert_eq "$("$@")" "$expected" "with hwbp"
	stop_load
	hits=$(watch_stat a hits)
	assert_stat a gaps 0
	assert_eq "$(value_of $DRIVER/values atomic)" "$hits"
	assert_eq "$(value_of $HWBP/guard hits)" 0
}

count_with_perf() {
	perf stat -x, -e mem:0x10000000/4:w:u user-watch store 1000 2>&1 | cut -d, -f1
}

test_perf() {
	same_with_hwbp 1000 count_with_perf
}

test_ptrace() {
	same_with_hwbp "stops: 50 masked: 0" user-watch ptrace 50
}
