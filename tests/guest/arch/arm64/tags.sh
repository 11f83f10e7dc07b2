# SPDX-License-Identifier: GPL-2.0
# Pointers that have a tag with KERNEL=vendor CPU=mte. QEMU's watchpoints miss an access through
# one, so the steps here are for a breakpoint.
# races: none

use driver
use arena

setup() {
	load_driver
	load
}

test_a_step_with_the_right_tag() {
	control "add hwbp_test:hwbp_test_load_word:x,name=w"
	trigger overread --offset 40 -n 100 --cpus 0
	assert_stats w hits=100 stepped=100 exact=yes
}

# The load goes on at a fixup. The driver fails if interrupts are still masked there.
test_a_step_that_would_fault_on_its_tag() {
	control "add hwbp_test:hwbp_test_load_word:x,name=w"
	trigger overread --offset 44 --cpus 0
	if [ "$CPU" = mte ]; then
		assert_stats w hits=1 deferred=1 exact=no
	else
		assert_stats w hits=1 stepped=1 exact=yes
	fi
}

test_a_chain_drops_the_tag() {
	control "add $(target_address hwbp_test_string)->40/8:r,name=w"
	assert_match "$(watch_stat w address)" '^0xff[0-9a-f]{13}8$'
}
