# SPDX-License-Identifier: GPL-2.0
# A bpftrace watchpoint beside hwbp's own, on the same kernel address.
# arch: arm64
# tools: bpftrace
# timeout: 400
# races: none

use bpftrace
use driver
use perf

test_both_count_exactly_and_kstack_is_right() {
	need_config BPF_EVENTS
	load_driver
	load "watch=$WORD:w,name=w"
	start_bpftrace "watchpoint:$(target_address hwbp_test_word):4:w { @[kstack(3)] = count(); }"
	trigger ordinary -n 1000 --cpus all --irq-load
	stop_bpftrace
	assert_exact w 1000
	assert_eq "$OUTPUT" "@[ hwbp_test_ordinary hwbp_test_middle hwbp_test_outer ]: 1000"
}
