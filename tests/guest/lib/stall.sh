# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash disable=SC3028
# Whether a watch holds up other work. Only for tests on a clock that counts instructions.

# timed COMMAND [ARG...]: sets TOOK, in microseconds.
timed() {
	local start="$EPOCHREALTIME" end

	"$@"
	end=$EPOCHREALTIME
	TOOK=$(((${end%.*} - ${start%.*}) * 1000000 + 1${end#*.} - 1${start#*.}))
}

# time_unwatched COMMAND [ARG...]
time_unwatched() {
	timed "$@"
	UNWATCHED=$TOOK
}

# assert_no_stall WATCH: the load, as last timed, was not much slower than with no watch. The CPUs
# take turns, so a part of it may also have waited for a tick or two.
assert_no_stall() {
	assert_le "$TOOK" $((2 * UNWATCHED + 20000)) "microseconds for the load under $1"
}

# assert_enough AIMED WANTED: Debian's newer kernels have that many. Others lack or inline more.
assert_enough() {
	local least="$2"

	kernel_at_least 6.12 && has_config DEBUG_INFO_BTF || least=$(($2 / 3))
	assert_ge "$1" "$least" "targets that were watched at work"
}
