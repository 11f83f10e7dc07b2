# SPDX-License-Identifier: GPL-2.0
# Debug exceptions nest on 32-bit ARM, so the kernel's way to the handler cannot be watched.
# timeout: 400

use driver
use kprobes

setup() {
	load_driver
	load
}

test_its_code_is_refused() {
	local function

	for function in do_DataAbort do_PrefetchAbort hw_breakpoint_pending perf_bp_event \
		__perf_event_overflow memset; do
		refused EINVAL "add $function:x" 'on the way to the handler|kprobe blacklist'
	done
}

test_stacks_and_vectors_are_refused() {
	local stack

	read -r stack <$DRIVER/stack
	refused EINVAL "add $stack/4:w" 'is in a kernel stack'
	refused EINVAL "add 0xffff0fe0/4:r" 'is in the exception vectors'
}

test_what_may_become_a_task_or_a_perf_event_is_refused() {
	make_address free-page
	refused EINVAL "add $ADDRESS/4:w" 'is in a free page'
	make_address dead-task
	refused EINVAL "add $ADDRESS/4:w" 'is in a freed task'
	make_address perf-event
	refused EINVAL "add $ADDRESS/4:w" 'is in the memory of perf events'
}

# The kernel keeps such a stack for the next task, so none may start before the add.
test_stack_of_a_task_that_has_gone_is_refused() {
	local stack

	stack=$(cat $DRIVER/stack)
	if echo "add $stack/4:w,enabled=no" 2>/dev/null >$HWBP/control; then
		fail "$stack was accepted"
	fi
	assert_match "$(cat $HWBP/error_log)" 'is in a kernel stack|is not mapped'
}

test_other_memory_is_accepted() {
	local kind

	for kind in kmalloc vmalloc live-task; do
		make_address $kind
		control "add $ADDRESS/4:rw,record=count"
		control "del all"
	done
}

test_what_it_reads_can_only_be_watched_for_writes() {
	refused EINVAL "add $(address_of do_DataAbort)/4:rw" 'remedy: watch only the writes'
	control "add $(address_of do_DataAbort)/4:w"
}

# Every function that the tracer sees in a debug exception is refused, or does no harm.
test_traced_way_is_covered() {
	local function

	need_config FUNCTION_GRAPH_TRACER
	control "add $ATOMIC:w,name=a,record=count"
	defer "echo >$TRACING/set_graph_function"
	defer "echo nop >$TRACING/current_tracer"
	echo hw_breakpoint_pending >$TRACING/set_graph_function
	echo function_graph >$TRACING/current_tracer
	trigger_here exclusive ctx=irqsoff
	assert_exact a 1
	sed -n 's/.*| *\([a-zA-Z_0-9.]*\)().*/\1/p' $TRACING/trace | sort -u >functions
	echo nop >$TRACING/current_tracer
	assert_match "$(cat functions)" '^hw_breakpoint_pending$'

	while read -r function; do
		echo "add $function:x,name=x,record=count" 2>/dev/null >$HWBP/control || continue
		control reset a
		trigger_here exclusive
		assert_exact a 1
		control del x
	done <functions
}

# A kprobe's own exception would lengthen the way.
test_kprobes_are_kept_off_it_until_unload() {
	local function

	need_config KPROBE_EVENTS
	defer "echo >$TRACING/kprobe_events"
	for function in do_DataAbort perf_bp_event perf_swevent_event hwbp:hwbp_detour_handler \
		hwbp:hwbp_detour_run hwbp:hwbp_monitor_pause; do
		echo "p:probed/here $function" 2>/dev/null >>$TRACING/kprobe_events || true
		assert_eq "$(cat $TRACING/kprobe_events)" "" "kprobes after one on $function"
	done
	unload
	probe perf_bp_event
	assert_eq "$(cat $TRACING/kprobe_events)" "p:probed/here perf_bp_event"
}

test_kprobe_on_it_prevents_loading() {
	local list=/sys/kernel/debug/kprobes/blacklist

	need_config KPROBE_EVENTS
	unload
	cat $list >before
	probe perf_bp_event
	! insmod "$MODULES/hwbp.ko" 2>/dev/null || fail "hwbp was loaded"
	assert_match "$(dmesg -c)" 'hwbp: remove the kprobe at perf_bp_event\+0x0/'
	assert_eq "$(cat $list)" "$(cat before)" "the blacklist"

	echo 0 >$TRACING/events/probed/enable
	echo >$TRACING/kprobe_events
	load
	probe hwbp_test_callee
}

# The tracer cannot show its own functions. Its clock is read before it looks for recursion.
test_what_the_graph_tracer_runs_is_refused() {
	local function

	need_config FUNCTION_GRAPH_TRACER
	for function in sched_clock trace_clock_local ftrace_return_to_handler; do
		refused EINVAL "add $function:x" 'on the way to the handler|kprobe blacklist'
	done
}

test_guard_says_why_it_is_unavailable() {
	assert_eq "$(value_of $HWBP/guard state)" unavailable
	assert_match "$(value_of $HWBP/guard reason)" 'nothing to guard'
}
