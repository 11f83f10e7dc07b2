# SPDX-License-Identifier: GPL-2.0
# The guest is the one that was asked for, and its tools work.
# races: none

test_kernel_is_the_one_asked_for() {
	case $KERNEL in
	debug) has_config KASAN ;;
	bare)
		assert_status 1 has_config KPROBES
		has_config ARM64_64K_PAGES
		;;
	vendor)
		has_config CFI_CLANG
		assert_status 1 has_config FUNCTION_TRACER
		assert_match "$(cat /tmp/boot.log)" 'heap alloc:on'
		assert_match "$(cat /tmp/boot.log)" 'kfence: (initialized|disabled as KASAN HW tags)'
		assert_status 0 test -e /sys/kernel/slab/kmalloc-rnd-15-256
		assert_status 0 test -e /sys/kernel/slab/kmalloc-cg-256
		;;
	*) assert_match "$(uname -r)" "^${KERNEL%-*}[.+-]" ;;
	esac
	case $KERNEL in
	*-rt) has_config PREEMPT_RT ;;
	*-16k) has_config ARM64_16K_PAGES ;;
	esac
}

test_cpu_is_the_one_asked_for() {
	case $CPU in
	vhe) assert_match "$(cat /tmp/boot.log)" 'detected: Virtualization Host' ;;
	mte) assert_match "$(cat /tmp/boot.log)" 'initialized .hw-tags, mode=sync' ;;
	raspi3b) assert_match "$(cat /tmp/boot.log)" 'Machine model: Raspberry Pi 3' ;;
	*) assert_status 1 has_cpu_feature mte ;;
	esac
}

test_perf_runs() {
	assert_status 0 perf stat -x, -e page-faults true
	assert_match "$OUTPUT" '^[1-9][0-9]*,,page-faults'
}
