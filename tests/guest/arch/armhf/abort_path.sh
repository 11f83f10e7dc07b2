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

# The kernel skips the handler of a kprobe that it meets within one, which ends the recursion.
test_breakpoint_in_the_handler_of_a_kprobe_on_the_way() {
	need_config KPROBE_EVENTS
	probe perf_bp_event
	control "add ring_buffer_lock_reserve:x,name=x,record=count"
	control "add $ATOMIC:w,name=a,record=count"
	trigger_here exclusive
	assert_exact a 1
	assert_gt "$(watch_stat x hits)" 0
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
