# SPDX-License-Identifier: GPL-2.0
# Instructions under a kprobe, on the ports that need to do nothing for it.
# arch: armhf ppc64el x86_64
# races: none

use kprobes

test_probed_store_is_a_hit() {
	control "add $WORD:w,name=w"
	probe_access store
	trigger_here store n=100 value=8
	assert_probe_hits 100
	assert_exact w 100
}

test_breakpoint_on_a_probed_function() {
	need_breakpoints
	probe hwbp_test_callee
	control "add hwbp_test_callee:x,name=w"
	trigger_here call n=100
	assert_exact w 100
	assert_probe_hits 100
}
