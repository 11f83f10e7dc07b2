# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Running bpftrace beside a test.

bpftrace_is_ready() {
	kill -0 "$TRACER" || fail "bpftrace has ended: $(cat bpftrace.out)"
	grep -q ready bpftrace.out
}

# start_bpftrace PROGRAM. Output starts only when all probes are attached.
start_bpftrace() {
	: >bpftrace.out
	# Debian 12's bpftrace asks the kernel for its BTF by name, which BTF has only from 5.11.
	kernel_at_least 5.11 || export BPFTRACE_BTF=/sys/kernel/btf/vmlinux
	bpftrace -B none -e "$1 interval:ms:200 { printf(\"ready\\n\"); }" >bpftrace.out &
	TRACER=$!
	WAIT_SECONDS=300 wait_for bpftrace_is_ready
}

# stop_bpftrace: leaves its maps in OUTPUT, on one line and without offsets.
stop_bpftrace() {
	kill -TERM "$TRACER"
	wait "$TRACER"
	# shellcheck disable=SC2034
	OUTPUT=$(sed -n '/^@/,$ { s/+[0-9]*//; p }' bpftrace.out | xargs)
}
