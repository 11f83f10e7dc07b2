# SPDX-License-Identifier: GPL-2.0
# caller= and ignore_caller=, and that the default rate lets a busy writer be.
# arch: arm64
# timeout: 600
# races: none

use driver

LEVEL=hwbp_test:hwbp_test_level/4:w,name=w

setup() {
	load
	load_driver
}

assert_kept() {
	assert_exact w "$1"
	assert_stat w kept "$2"
	assert_stat w exact yes
}

test_all_20_bad_writes_among_400000() {
	control "add $LEVEL,ignore_caller=hwbp_test_tune"
	trigger bug-helper -n 400000 --cpus 0
	assert_kept 400020 20
	assert_eq "$(events | fields new)" \
		"$(for value in $(seq 20000 20000 400000); do printf '0x%x\n' $((0xbad00000 | value)); done | xargs)"
}

# More than the largest first burst.
test_a_busy_task_is_not_throttled() {
	control "add $WORD:w,name=w,record=count"
	trigger store -n 250000 --cpus 0
	assert_exact w 250000
}

test_the_same_storm_in_an_interrupt_is() {
	control "add $WORD:w,name=w,record=count"
	trigger store -n 250000 --cpus 0 --context hardirq
	assert_stat w inexact gaps
}

test_caller_keeps_only_its_own() {
	local how

	for how in '' ,rearm=step ,record=count; do
		control "add $LEVEL,caller=hwbp_test_mistune$how"
		trigger_here bug-helper n=10 value=19995
		assert_kept 11 1
		control del w
	done
}

test_any_frame_counts_and_ignoring_wins() {
	control "add $LEVEL,caller=vfs_write+do_exit,ignore_caller=hwbp_test_mistune"
	trigger_here bug-helper n=10 value=19995
	assert_kept 11 10
	control del w
	control "add $LEVEL,caller=hwbp_test_set_level"
	trigger_here bug-helper n=3
	assert_kept 3 3
}

test_a_stack_too_deep_to_decide_is_kept() {
	control "add $LEVEL,caller=do_exit"
	trigger_here bug-helper n=2
	assert_kept 2 0
	trigger_here deep n=3
	assert_kept 5 3
}

test_interrupted_code_is_no_caller() {
	control "add $LEVEL,ignore_caller=vfs_write+do_idle"
	trigger_here bug-helper n=4 ctx=irq_work
	trigger_here bug-helper n=4 ctx=hardirq
	assert_kept 8 8
	trigger_here bug-helper n=2
	assert_kept 10 8
}

test_a_module_that_loads_later() {
	unload hwbp_test
	control "add panic_timeout/4:w,name=other,caller=hwbp_test:hwbp_test_mistune"
	assert_stat other inexact no-caller
	control "add $LEVEL,caller=hwbp_test:hwbp_test_mistune"
	load_driver
	trigger_here bug-helper n=10 value=19995
	assert_kept 11 1
	assert_stat other inexact none
}

test_an_unknown_caller_is_refused() {
	refused ENOENT "add $LEVEL,caller=hwbp_test_mistuen" 'no function hwbp_test_mistuen'
	refused ENOENT "add $LEVEL,ignore_caller=hwbp_test:vfs_write" 'no function vfs_write'
}
