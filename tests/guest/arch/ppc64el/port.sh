# SPDX-License-Identifier: GPL-2.0
# What is particular to POWER's one slot.
# timeout: 400

use control
use slots

setup() {
	load_driver
	load_slots
}

test_breakpoint_is_refused() {
	refused EOPNOTSUPP "add hwbp_test_callee:x" 'no execution breakpoints'
}

test_loads_and_stores_are_told_apart() {
	control "add $WORD:rw"
	trigger_here store value=5
	trigger_here load
	assert_eq "$(events | fields access old new)" "w 0x0 0x5 r 0x5 0x5"
}

test_data_of_the_exception_is_refused() {
	need_config KALLSYMS_ALL
	refused EINVAL "add init_stack+0x100" "on a kernel stack"
	refused EINVAL "add die_chain" "own exception uses"
	refused EINVAL "add hw_breakpoint_exceptions_nb/8" "own exception uses"
	refused EINVAL "add current_brk" "own exception uses"
}

test_atomic_is_a_gap_that_ends() {
	control "add $ATOMIC:w,name=a"
	trigger atomic --cpus 0
	wait_for stat_is a gaps 1
	wait_for stat_is a state armed
	assert_match "$(events)" '^[0-9.]+ watch=a cpu=0 gap=missing gap_ns=[1-9][0-9]*$'
	trigger clear --cpus 0
	assert_eq "$(events | fields old new)" "0x1 0x0"
	assert_stat a gaps 1
}

# perf opens an event for each CPU on the one task. A kernel once counted each on every CPU.
test_perf_record_has_one_reservation_on_each_cpu() {
	local perf

	need_cpus 2
	assert_eq "$CAPACITY" 1 slots
	assert_status 0 perf record -q --no-bpf-event -B -N -e mem:0x10000000 true

	mkfifo stop
	perf record -q --no-bpf-event -B -N -e mem:0x10000000 -- sh -c ': >ready; read -r _ <stop' &
	perf=$!
	wait_for test -e ready
	# The listing folds reservations that differ only in their CPU.
	assert_match "$(reservations)" "^cpus=$ALL kind=perf-task owner=$perf .* address=0x10000000 "
	assert_eq "$(rows)" "cpus=$ALL online=yes cpu_wide=0 per_task=1 unattributed=0 \
free_cpu_wide=0 free_per_task=1 holders=1"
	echo >stop
	wait $perf
}

test_perf_record_is_refused_beside_a_watch() {
	control "add $WORD:w,name=mine"
	! perf record -q --no-bpf-event -B -N -e mem:0x10000000 true || fail "perf got a slot"
	wait_for logged 'ENOSPC: pid [0-9]+ \(perf\) was refused 0x10000000'
	assert_says "$(cat $HWBP/error_log)" "held by hwbp's watch mine: "
}
