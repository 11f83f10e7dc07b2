# SPDX-License-Identifier: GPL-2.0
# Every access is one hit, wherever it is made.
# timeout: 400

use driver

setup() {
	load_driver
}

test_proc_version_with_a_blocked_reader() {
	local one

	need_symbol linux_proc_banner
	load watch=linux_proc_banner/4:rw
	start_reader seen
	cat /proc/version >/dev/null
	one=$(watch_stat linux_proc_banner hits)
	assert_gt "$one" 0
	case $ARCH-$(uname -r) in arm64-6.12.95*) assert_eq "$one" 11 ;; esac

	trigger version -n 9
	wait_for has_lines seen $((10 * one))
	assert_exact linux_proc_banner $((10 * one))
	assert_eq "$(grep -c 'watch=linux_proc_banner .* access=r' seen)" $((10 * one))
}

# stores COUNT [OPTION...]
stores() {
	load "watch=$WORD:w,name=w,rate=off,record=values"
	trigger store -n "$@"
	assert_exact w "$1"
	assert_stat w kept "$1"
}

test_stores_on_one_cpu() {
	stores 100000 --cpus $LAST_CPU
	assert_eq "$(cpu_stat w $LAST_CPU HITS)" 100000
	assert_eq "$(value_of $DRIVER/values word)" 100000
}

test_stores_on_all_cpus() {
	stores 100000 --cpus all
	assert_eq "$(cpu_stat w $LAST_CPU HITS)" $((100000 / CPUS))
}

test_stores_in_hard_irq() {
	stores 100000 --context hardirq --cpus all
}

test_stores_with_interrupts_off() {
	stores 100000 --context irqsoff --cpus all
}

test_stores_under_interrupt_load() {
	stores 10000 --irq-load --cpus all
	assert_ge "$(value_of trigger.out interrupts)" 100
}

test_each_context_is_named() {
	local context

	load "watch=$WORD:w"
	for context in task irqsoff softirq hardirq irq_work; do
		trigger store --context $context
	done
	assert_eq "$(events | fields ctx)" "task task softirq hardirq hardirq"
}

test_atomics_on_all_cpus_lose_nothing() {
	has_atomic_watches || skip "POWER's kernel disables a watchpoint that an atomic hits"
	load "watch=$ATOMIC:w,name=a,rate=off,record=count"
	trigger atomic -n 10000 --cpus all
	assert_exact a 10000
	assert_eq "$(value_of $DRIVER/values atomic)" 10000
}

test_wakeups_cause_no_repeats() {
	local where=all

	has_values_of_the_access || where=$LAST_CPU
	load "watch=$WORD:w,name=w,record=values"
	start_reader seen
	trigger store -n 500 --cpus $where
	wait_for has_lines seen 500
	assert_exact w 500
	assert_eq "$(fields new <seen | tr ' ' '\n' | sort -u | wc -l)" 500
}
