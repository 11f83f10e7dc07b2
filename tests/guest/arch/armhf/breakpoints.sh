# SPDX-License-Identifier: GPL-2.0
# Breakpoints on each kind of A32 instruction, and the call stacks from there.

use driver

setup() {
	load_driver
	load
}

test_each_instruction_of_a_frame() {
	local offset

	for offset in $(seq 0 4 40); do
		control "add hwbp_test_frame+$offset:x,name=x"
		trigger_here frame
		assert_exact x 1
		assert_match "$(events | fields stack | sed 's/+[^;]*//g')" \
			'^hwbp_test_call_frame;hwbp_test_run_batch;' "callers at +$offset"
		control del x
	done
}

test_branch() {
	control "add hwbp_test_branch:x,name=x,rate=off"
	trigger branch -n 1000 --cpus all --irq-load
	assert_exact x 1000
}

test_breakpoint_and_watch_on_one_store() {
	control "add hwbp_test_stores+16:x,name=x"
	control "add hwbp_test_stores+20:x,name=next"
	control "add hwbp_test_buffer/8:w,name=w,rearm=step"
	trigger_here stores
	assert_exact x 1
	assert_exact next 1
	assert_exact w 11
}

# The unwinder holds a lock while it adds a module, and calls this function to release it.
test_hit_under_the_unwinders_lock() {
	unload hwbp_test
	control "add _raw_spin_unlock_irqrestore:x,name=x,comm=insmod,rate=off"
	load_driver
	control disable x
	assert_gt "$(watch_stat x kept)" 0
}
