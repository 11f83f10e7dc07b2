# SPDX-License-Identifier: GPL-2.0
# An object can get its next owner in ways that no tracepoint tells of. That owner is innocent.
# arch: arm64
# races: none

use arena
use slab

setup() {
	need_config TRACING
	load_driver
	load
	set_kfence_interval 0
}

need_prompt_reuse() {
	! has_config KASAN_GENERIC || skip "KASAN keeps free objects in quarantine"
}

test_bulk_allocation_that_is_older_than_the_watch() {
	local allocator

	! kernel_at_least 7.0 || skip "a bulk allocation that has made a slab takes no freed object"
	need_prompt_reuse
	trigger_here late-make-slow
	trigger late-bulk-paused --cpus 0 &
	allocator=$!
	wait_for grep -q Y $DRIVER/paused
	control "add slab:hwbp_test_late/8:r,name=w,while=free"
	trigger late-bulk-resume --cpus 0
	wait $allocator
	assert_stat w hits 0
	wait_for catches_a_read
}

# The watch may take no objects for a while.
catches_a_read() {
	trigger late-free --cpus 0
	stat_is w hits 1
}

test_kmalloc_nolock_in_a_kprobe() {
	kernel_at_least 6.18 || skip "the kernel has no kmalloc_nolock()"
	need_config KPROBES
	control "add slab:kmalloc-2k/8:r,name=w,while=free,by=hwbp_test_kfree"
	trigger kmalloc-probed --cpus 0
	assert_stat w hits 0
}

# assert_only_its_own_stores WAY: the allocator writes nothing to the watched bytes.
assert_only_its_own_stores() {
	control "add arg1+8/8:w,during=hwbp_test_consume,name=w"
	trigger consume -n 10 --offset "$1" --cpus 0
	assert_eq "$(cat $DRIVER/reuses)" 10 "objects that came again"
	assert_stats w hits=10 bound=10
}

test_argument_that_goes_and_comes_in_bulk() {
	need_prompt_reuse
	need_config DYNAMIC_FTRACE
	assert_only_its_own_stores 5
}

test_argument_that_a_mempool_recycles() {
	assert_only_its_own_stores 6
}

test_argument_that_napi_recycles() {
	local access

	need_config NET
	kernel_at_least 5.16 || skip "the driver has no such scenario"
	for access in w r; do
		echo 0 >$DRIVER/reuses
		control "add arg1/4:$access,during=hwbp_test_forward,name=w"
		trigger forward -n 10 --cpus 0
		assert_eq "$(cat $DRIVER/reuses)" 10 "buffers that came again"
		assert_stats w hits=10 bound=10
		control "del w"
	done
}

# hwbp then finds no way to hook a function.
test_recycled_arguments_while_ftrace_is_off() {
	need_config DYNAMIC_FTRACE
	unload
	defer "echo 1 >/proc/sys/kernel/ftrace_enabled"
	echo 0 >/proc/sys/kernel/ftrace_enabled || skip "this kernel keeps ftrace on"
	load
	assert_only_its_own_stores 6
	control "del w"
	test_argument_that_an_interrupt_gives_to_vfree
	control "del w"
	! kernel_at_least 5.16 || test_argument_that_napi_recycles
}

test_argument_that_an_interrupt_gives_to_vfree() {
	control "add arg1/8:w,during=hwbp_test_discard,name=w"
	trigger discard -n 10 --cpus 0
	assert_stats w hits=10 bound=10
}
