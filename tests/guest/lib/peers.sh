# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# The tests of KASAN and LKDTM, as tests/peers/ builds them.

use heap

PEER_RUN=/sys/module/hwbp_peers/parameters/run

setup_peers() {
	[ -e /hwbp_peers.ko ] || skip "the source is that of Debian's 6.12, and so must the kernel be"
	load
	need_heap
	insmod /hwbp_peers.ko
	control "add heap:hwbp_peers,name=w"
	defer "echo del all >$HWBP/control"
}

# cases: run each that standard input lists, as "NAME CAUGHT/BUGS [FAILED_CHECKS]". Nothing may be
# reported but its bugs.
cases() {
	local name expected checks bugs caught wrong failed differences=

	while read -r name expected checks; do
		echo "$name" >$PEER_RUN
		read -r bugs caught wrong failed <$PEER_RUN
		[ "$caught/$bugs $wrong $failed" = "$expected 0 ${checks:-0}" ] ||
			differences="$differences$NEWLINE$name $caught/$bugs, $wrong wrong, $failed failed"
	done
	assert_eq "$differences" "" "the cases that differ"
}
