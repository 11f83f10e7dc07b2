# SPDX-License-Identifier: GPL-2.0
# Arrays, locks, per-CPU pointers, processes, arguments and polling: each hunt as one command.
# arch: arm64
# races: none

use cli
use process

PORTS=hwbp_test:hwbp_test_ports

setup() {
	load
	load_driver
}

test_a_field_behind_each_pointer() {
	trigger_here ports-make value=2
	resolves "${PORTS}[*]->speed:w" "${PORTS}[*200]->12/4:w"
	assert_status 0 hwbp watch "${PORTS}[*]->speed:w,name=w" -- hwbp-trigger ports-store -n 200 --cpus 0
	assert_match "$OUTPUT" '^w: watching writes to 4 bytes behind each of 200 pointers'
	assert_match "$OUTPUT" '^w: 200 hits, exact; 200 objects watched$'
	assert_match "$OUTPUT" "write 0 -> 8 at offset 12 of $(value_of $DRIVER/ports 7) by "
	assert_eq "$(first_site)" hwbp_test_set_nic_speed
}

# counts WATCH HITS: of a store in each port.
counts() {
	assert_status 0 hwbp watch -q "$1:w,name=w" -- hwbp-trigger ports-store -n 200 --cpus 0
	assert_match "$OUTPUT" "^w: $2 hits?, exact"
}

test_a_count_or_an_index() {
	trigger_here ports-make value=1
	counts "${PORTS}[3]->speed" 1
	counts "${PORTS}[3]->12/4" 1
	counts "${PORTS}[*3]->speed" 3
	counts "${PORTS}[200]->12/4" 200
}

test_a_saved_list_keeps_its_count() {
	trigger_here ports-make value=1
	control "add ${PORTS}[3]->12/4:w,name=w"
	cat "$HWBP/control" >saved
	control "del w"
	assert_status 0 hwbp add -f saved
	assert_eq "$(cat "$HWBP/control")" "$(cat saved)"
	trigger_here ports-store n=200
	assert_exact w 3
}

test_an_array_without_its_type() {
	[ -e /sys/kernel/btf/hwbp_test ] || skip "the driver has no BTF (CONFIG_DEBUG_INFO_BTF_MODULES)"
	hide_driver_file
	trigger_here ports-make value=1
	counts "hwbp_test_nic@${PORTS}[*200]->speed" 200
}

# The path from the task to the array is read through /proc/kcore.
test_an_array_behind_pointers() {
	need_config DEBUG_INFO_BTF
	need_config PROC_KCORE
	need_config KALLSYMS_ALL
	exec 5>file 6>other
	assert_status 0 hwbp watch -q "task($$)->files->fdt->fd[*6]->f_pos:w,name=w" -- \
		sh -c 'dd if=/dev/zero bs=1 count=7 >&5 2>/dev/null; dd if=/dev/zero bs=1 count=9 >&6 2>/dev/null'
	assert_match "$OUTPUT" 'warning: task\([0-9]+\)->files->fdt->fd is at 0x[0-9a-f]+ now'
	assert_match "$OUTPUT" '^w: 7 hits, exact'
}

test_objects_that_take_turns() {
	trigger_here ports-make value=8
	assert_status 0 hwbp watch "${PORTS}[*]->speed:w,name=w" -- true
	assert_match "$OUTPUT" '^w: watched 3[78]% of the objects behind 200 pointers, on average; 0 hits, not exact \(the objects lie too far apart for the slots, and take turns'
}

# forgets WATCH: three of 300 stores lack the lock.
forgets() {
	assert_status 0 hwbp watch -q "$1,name=w" -- hwbp-trigger held-mostly -n 300 --cpus 0
	assert_match "$OUTPUT" '^w: 300 hits, .*; 3 kept, 297 filtered out'
	assert_eq "$(first_site)" hwbp_test_without_lock "$1"
}

test_a_named_lock_of_each_kind() {
	local kind

	for kind in spinlock raw_spinlock mutex rwsem; do
		echo "$kind named" >$DRIVER/lock
		resolves "$WORD:w,unlocked=hwbp_test:hwbp_test_$kind" \
			"$WORD:w,unlocked=$kind:hwbp_test:hwbp_test_$kind"
		forgets "$WORD:w,unlocked=hwbp_test:hwbp_test_$kind"
		assert_match "$OUTPUT" '^w: 300 hits, exact'
	done
}

test_a_lock_in_the_object() {
	echo "mutex object" >$DRIVER/lock
	forgets hwbp_test:hwbp_test_nic.speed:w,unlocked=.mutex
	forgets hwbp_test:hwbp_test_nic.speed:w,unlocked=hwbp_test:hwbp_test_nic.mutex

	trigger_here ports-make value=1
	echo "rwsem port" >$DRIVER/lock
	forgets "${PORTS}[*]->speed:w,unlocked=.rwsem"
	assert_match "$OUTPUT" '^w: 300 hits, exact'
}

test_a_holder_that_cannot_be_told() {
	need_cpus 2
	! has_config DEBUG_SPINLOCK || skip "this kernel's spinlocks have an owner"
	trigger_here ports-make value=1
	echo "raw_spinlock port" >$DRIVER/lock
	forgets "${PORTS}[*]->speed:w,unlocked=.raw_lock"
	assert_match "$OUTPUT" "not exact \(hits were filtered out where the lock's holder could not be told\)"
}

test_a_percpu_counter_adds_up_over_all_cpus() {
	local pointer

	pointer=$(value_of $DRIVER/counters pointer)
	assert_status 0 hwbp add 'hwbp_test:hwbp_test_stats->packets:w,name=w'
	assert_stat w target "percpu:$pointer+0x4"
	trigger count -n $((50 * CPUS)) --cpus all
	assert_exact w $((50 * CPUS))
	assert_match "$(hwbp report --balance w)" "^net change: \+$((50 * CPUS))$"
}

test_whatis_proposes_a_percpu_watch() {
	local watch

	watch=$(hwbp whatis "$(hex_add "$(value_of $DRIVER/counters pointer)" 4)" |
		grep -o 'percpu:0x.*')
	assert_status 0 hwbp watch -q "$watch,name=w" -- hwbp-trigger count -n $((5 * CPUS)) --cpus all
	assert_match "$OUTPUT" "^w: $((5 * CPUS)) hits, exact"
}

test_a_buffer_of_a_process() {
	need_user_watches
	start_process
	assert_match "$(hwbp whatis 0x10000040)" 'watch user:PID:0x10000040:w$'
	start_watch "user:$PROCESS:0x10000040/4:w,name=w" 7>&- 8<&-
	ask put 64 10
	ask put 68 10
	ask store 64 10
	end_process
	finish_watch 0
	assert_match "$OUTPUT" "^w: watching writes to 4 bytes at user:$PROCESS:0x10000040, by the kernel$"
	assert_match "$OUTPUT" "write 8 -> 9 .*by user-buffer\[$PROCESS\]"
	assert_match "$OUTPUT" '^w: 10 hits, exact; its process or its mapping has gone$'
}

test_a_pid_of_another_namespace_is_refused() {
	need_config PID_NS
	assert_status 1 unshare -pf hwbp add user:1:0x10000000/4:w
	assert_match "$OUTPUT" 'in this PID namespace, tasks have other numbers'
}

test_the_call_with_one_argument() {
	trigger_here ports-make value=1
	assert_status 0 hwbp watch "hwbp_test_set_nic_speed:x,name=w,if=arg1==$(value_of $DRIVER/ports 7)" -- \
		hwbp-trigger ports-store -n 400 --cpus 0
	assert_match "$OUTPUT" '^w: 400 hits, exact; 2 kept, 398 filtered out$'
	assert_match "$OUTPUT" "last: execute \($(value_of $DRIVER/ports 7),0xd0,"
}

test_a_change_without_a_hit() {
	local watch change='40 bytes changed without a hit at offset 64, after [0-9.]+: the first 32 0 -> 0x0?7(07){31}$'

	watch=$(value_of $DRIVER/dma uncached)/256:w,name=w
	assert_status 0 hwbp watch "$watch,poll=1ms" -- \
		sh -c "echo dma-change offset=64 size=40 value=7 >$DRIVER/run"
	assert_match "$OUTPUT" '^w: 0 hits, not exact \(the bytes changed without a hit 1 time\)$'
	assert_eq "$(echo "$OUTPUT" | grep -cE "^[0-9.]+ w: $change")" 2 "as it came and in the summary, in $OUTPUT"

	hwbp watch --json "$watch,poll=1ms" -- \
		sh -c "echo dma-change offset=3 size=2 value=1 >$DRIVER/run" >json
	assert_eq "$(jq -c 'select(.type == "unseen"), .changes[]? |
		[.unseen, .offset, .old, .new, .since <= .time]' json | xargs)" \
		'[2,3,0x0,0x101,true] [2,3,0x0,0x101,true]'
}

test_report_has_the_changes() {
	local change='^[0-9.]+ w: 1 byte changed without a hit at offset 9, after [0-9.]+: 0 -> 5$'

	hwbp add "$(value_of $DRIVER/dma uncached)/256:w,name=w,poll=1ms" >out
	trigger_here dma-change offset=9 size=1 value=5
	assert_match "$(hwbp report w)" "$change"
	events >saved
	assert_match "$(hwbp report ./saved)" "$change"
	sed 's/ since=.*//' saved >torn
	assert_status 1 hwbp report ./torn
	assert_match "$OUTPUT" 'events that are cut off, and left out: 1$'
}
