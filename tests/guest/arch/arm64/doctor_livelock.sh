# SPDX-License-Identifier: GPL-2.0
# hwbp doctor meets the real livelock, and comes back from it.
# races: time_limit_on_one_cpu

setup() {
	use doctor
}

one_cpu() {
	local online

	for online in /sys/devices/system/cpu/cpu[1-9]*/online; do
		[ ! -e "$online" ] || echo 0 >"$online"
	done
	assert_eq "$(nproc)" 1 "CPUs online"
}

test_hit_budget_on_one_cpu() {
	one_cpu
	doctor 1 --budget 300 livelock
	reports '^not ok 1 livelock # present: .* and 30[01] unbuffered, until the hit budget ran out$' \
		'^# livelock: remedy: load hwbp '
}

test_time_limit_on_one_cpu() {
	one_cpu
	doctor 1 --budget 2000000000 livelock
	reports '^not ok 1 livelock # present: .*, until the time limit$'
}

test_guard_cures_it() {
	load guard=0
	doctor 1 livelock
	reports '^not ok 1 livelock # present: ' '^# livelock: remedy: write 1 to hwbp/guard'

	echo 1 >"$HWBP/guard"
	doctor 0
	reports '^ok 1 setup # hwbp is loaded' '^# [0-9] passed, 0 failed' \
		"^ok 3 livelock # cured by hwbp's guard: .* ([0-9]+) hits buffered and \\1 unbuffered\$"
}
