# SPDX-License-Identifier: GPL-2.0
# The trace event hwbp:hit in bpftrace.
# Debian 12 has no bpftrace for armhf.
# arch: arm64 x86_64 ppc64el
# tools: bpftrace
# timeout: 400

use driver

test_fields_and_kstack() {
	local tracer

	need_config BPF_EVENTS
	load_driver
	load "watch=$WORD:w,name=w"
	# Output starts only when all probes are attached.
	bpftrace -B none -e 'tracepoint:hwbp:hit {
			@[args->watch, args->ctx, kstack(3)] = sum(args->new);
		}
		interval:ms:200 { printf("ready\n"); }' >seen &
	tracer=$!
	WAIT_SECONDS=300 wait_for grep -q ready seen
	trigger leaf -n 100
	kill -TERM $tracer
	wait $tracer
	assert_eq "$(sed -n '/^@/,$ { s/+[0-9]*//; p }' seen | xargs)" \
		"@[w, task, hwbp_test_leaf hwbp_test_middle hwbp_test_outer ]: 5050"
}
