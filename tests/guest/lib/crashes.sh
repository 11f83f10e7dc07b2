# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# For the tests that make the kernel report a bug, and live on.

use cli

setup() {
	echo 0 >/proc/sys/kernel/panic_on_oops
	defer "echo 1 >/proc/sys/kernel/panic_on_oops"
	load
	load_driver
}

# expect_report ERE: as expect_warning, whose own line must not be taken for the report.
expect_report() {
	expect_warning "$1"
	dmesg -c >/dev/null
}

# The log as each tool gives it.
save_logs() {
	dmesg >dmesg.log
	sed 's/^\[[ 0-9.]*\]/[Tue Dec 29 21:25:01 2026]/' dmesg.log >dmesg-T.log
	sed 's/^\[[ 0-9.]*\]/Dec 29 21:25:01 board kernel:/' dmesg.log >journal.log
	{
		printf 'U-Boot\000\377\r\nboard login: %s[0;1m' "$ESC"
		sed 's/^\(\[[ 0-9.]*\]\)/\1[  T123]/; s/$/\r/' dmesg.log
	} >serial.log
}

# all_logs_give OUTPUT ARG...
all_logs_give() {
	local expected="$1" log

	shift
	for log in *.log; do
		assert_eq "$(hwbp "$@" <"$log" 2>errors)" "$expected" "$log, $(cat errors "$log")"
	done
}

# catches WATCH SCENARIO FUNCTION
catches() {
	assert_status 0 hwbp watch -q -d 1 "$1" -- hwbp-trigger "$2" --cpus 0
	assert_match "$OUTPUT" "% 1  $3\+"
}
