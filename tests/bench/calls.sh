# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Guest instructions that a watch adds to one call, for every shape of during=. Under -icount
# shift=0 a nanosecond is one instruction.
set -e
use driver
load_driver
load

N=500
LIMIT=3200
missed=0

# best SCENARIO [OPTION...]: the better of two runs of N calls, since a tick may land in one
best() {
	for _ in 1 2; do
		hwbp-trigger "$@" -n $N
	done | awk '$1 == "ns:" && (!least || $2 < least) { least = $2 } END { print least }'
}

# shape WHAT HITS WATCH SCENARIO [OPTION...]: each call makes HITS hits
shape() {
	local what="$1" hits="$2" watch="$3" verdict=ok bare cost

	shift 3
	bare=$(best "$@")
	control "add $watch,name=w,rate=off,record=count"
	cost=$((($(best "$@") - bare + N / 2) / N))
	assert_stat w hits $((hits * 2 * N))
	assert_stat w bound $((2 * N))
	control "del w"

	[ "$cost" -le "$LIMIT" ] || verdict=MISSED missed=1
	printf '%-28s %6d  at most %d  %s\n' "$what" "$cost" "$LIMIT" $verdict
}

# The kernel takes 1,900 of these, and more for each further slot. A range needs a new cover, and
# new control registers, at each call.
XMIT=during=hwbp_test_xmit
echo "Instructions per call, $(uname -r):"
shape "an argument, one hit" 1 arg2+8/4:w,$XMIT xmit
shape "objects=3, one hit" 1 arg2+8/4:w,$XMIT,objects=3 xmit
shape "cpus=caller, one hit" 1 arg2+8/4:w,$XMIT,cpus=caller xmit
shape "two slots, one hit" 1 arg2/16:w,$XMIT xmit
LIMIT=4650 shape "a range, one hit" 1 arg2/64:w,$XMIT xmit
shape "an arrow, one hit" 1 'arg1->8/4:w,during=hwbp_test_deliver,follow=once' deliver
shape "sp+N, no hit" 0 sp+0/8:w,during=hwbp_test_parse frame --offset 8
shape "canary, no hit" 0 canary:w,during=hwbp_test_parse frame --offset 8
assert_eq $missed 0 "rows missed"
