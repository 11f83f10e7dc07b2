# SPDX-License-Identifier: GPL-2.0
# Instructions under a kprobe, which runs them with debug exceptions masked.
# races: none

use kprobes

test_probed_store_is_a_hit() {
	need_config DYNAMIC_FTRACE
	control "add $WORD:w,name=w"
	probe_access store
	trigger_here store n=100 value=8
	assert_exact w 100
	assert_stat w inexact none
	assert_probe_hits 100
	assert_eq "$(events | sed -n 1,2p | fields old new pc)" "0x7 0x8 $PC 0x8 0x9 $PC"
}

test_probed_load_is_a_hit_without_the_guard() {
	need_config DYNAMIC_FTRACE
	echo 0 >$HWBP/guard
	control "add $WORD:r,name=w"
	probe_access load
	control "add $WORD:w,name=writes"
	trigger_here load n=100
	assert_exact w 100
	assert_exact writes 0
}

test_breakpoint_on_a_probed_function() {
	probe hwbp_test_callee
	control "add hwbp_test_callee:x,name=w"
	trigger_here call n=100
	assert_exact w 100
	assert_probe_hits 100
}

test_probe_on_a_function_with_a_breakpoint() {
	control "add hwbp_test_callee:x,name=w"
	probe hwbp_test_callee
	trigger_here call n=100
	assert_exact w 100
	assert_probe_hits 100
}

test_without_the_hook_a_probe_is_named() {
	unload
	if has_config DYNAMIC_FTRACE; then
		echo 0 >/proc/sys/kernel/ftrace_enabled || skip "this kernel cannot turn ftrace off"
		defer "echo 1 >/proc/sys/kernel/ftrace_enabled"
	fi
	load "watch=$WORD:r,name=w"
	! has_config KALLSYMS_ALL || assert_stat w inexact none
	probe_access load
	trigger_here load n=100
	assert_stat w hits 0
	assert_stat w inexact kprobes
}
