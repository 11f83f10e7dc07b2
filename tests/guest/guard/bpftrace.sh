# SPDX-License-Identifier: GPL-2.0
# A bpftrace watchpoint beside hwbp's own, on the same kernel address.
# arch: arm64
# tools: bpftrace
# timeout: 400

use driver
use perf

test_both_count_exactly_and_kstack_is_right() {
	local tracer

	need_config BPF_EVENTS
	need_exact_perf
	load_driver
	load "watch=$WORD:w,name=w"
	# Output starts only when all probes are attached.
	bpftrace -B none -e "watchpoint:$(target_address hwbp_test_word):4:w { @[kstack(3)] = count(); }
		interval:ms:200 { printf(\"ready\\n\"); }" >seen &
	tracer=$!
	WAIT_SECONDS=300 wait_for grep -q ready seen
	trigger ordinary -n 1000 --cpus all --irq-load
	kill -TERM $tracer
	wait $tracer
	assert_exact w 1000
	assert_eq "$(sed -n '/^@/,$ s/+[0-9]*//; /^@/,$ p' seen | xargs)" \
		"@[ hwbp_test_ordinary hwbp_test_middle hwbp_test_outer ]: 1000"
}
