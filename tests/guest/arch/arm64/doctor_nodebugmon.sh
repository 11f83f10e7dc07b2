# SPDX-License-Identifier: GPL-2.0
# append: nodebugmon
# races: none

test_nothing_fires() {
	local list=0

	use doctor
	[ "$CPUS" = 1 ] || list=0-$((CPUS - 1))
	doctor 1 setup firing livelock
	reports '^# setup: cause: nodebugmon is set' '^not ok 1 setup' \
		"^# firing: cause: a watchpoint on CPU $list was accepted, and did not fire\$" \
		"^# firing: cause: a breakpoint on CPU $list was accepted, and did not fire\$" \
		'^# firing: remedy: boot without nodebugmon' '^not ok 2 firing' \
		'^ok 3 livelock # SKIP .* does not fire'
}

test_module_loads_and_refuses_to_watch() {
	load
	assert_eq "$(value_of $HWBP/guard state)" unavailable
	assert_match "$(cat $HWBP/guard)" '^reason: .*nodebugmon'
	refused EPERM "add jiffies/4:w" 'would never fire'
}
