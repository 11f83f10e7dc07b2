# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Guest instructions for `hwbp add`, each on a module that has looked nothing up yet. Under
# -icount shift=0 a nanosecond is one instruction. See docs/performance.md.
set -e
missed=0

# add WATCH LIMIT_IN_MILLIONS
add() {
	local cost verdict=

	load
	cost=$(time-run out hwbp add "$1")
	assert_eq "$(grep -c '^add ' "$HWBP/control")" 1 "watches after $1"
	unload
	[ "$cost" -le $(($2 * 1000000)) ] || { verdict=MISSED; missed=1; }
	printf '%-56s %10d %10d %s\n' "$1" "$cost" $(($2 * 1000000)) "$verdict"
}

printf '%-56s %10s %10s\n' "hwbp add" cost limit
add panic_timeout:w 30
add panic_timeout:w,ignore_caller=vfs_write+vfs_read 30
add 'arg1->f_pos:w,during=vfs_read' 100
add 'netdev(lo)->mtu:w' 100
add 'task(1)->cred->euid:w' 100
load_driver
add hwbp_test:hwbp_test_word/4:w 15
exit $missed
