# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Guest instructions to read one hit with its stack, through a module's frames and the kernel's:
#   CLOCK=exact SMP=1 tests/vm/run tests/bench/reading.sh
set -e
use driver
load buffer_kb=1024
load_driver

HITS=3000
LIMIT=5000
MISSED=

# row NAME FILE: the opening of the file and the first look-up of each name are included.
row() {
	local cost

	cost=$(($(time-drain "$2") / HITS))
	printf '%-24s %8d %8d\n' "$1" "$cost" $LIMIT
	[ "$cost" -le $LIMIT ] || MISSED="$MISSED $1;"
}

control "add $WORD:w,name=w"
trigger ordinary -n $HITS
assert_stat w lost 0
assert_eq "$(wc -l <"$HWBP/watches/w/recent")" $HITS "hits to read"

printf '%-24s %8s %8s\n' "reading a hit" cost limit
row events "$HWBP/events"
row "a watch's events" "$HWBP/watches/w/events"
row recent "$HWBP/watches/w/recent"
unload hwbp_test
row "recent, module unloaded" "$HWBP/watches/w/recent"
assert_eq "$MISSED" "" "over the limit"
