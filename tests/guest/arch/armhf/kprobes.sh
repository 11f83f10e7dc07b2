# SPDX-License-Identifier: GPL-2.0
# A store under a kprobe, which the kernel makes from a copy of the instruction.
# races: none

use kprobes

test_probed_store_is_a_hit() {
	control "add $WORD:w,name=w"
	probe_access store
	trigger_here store n=100 value=8
	assert_probe_hits 100
	assert_exact w 100
}
