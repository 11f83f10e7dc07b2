# SPDX-License-Identifier: GPL-2.0
# events, ftrace and perf script give the right pc and callers. On CPU=max, return addresses are
# signed in all of these.
# timeout: 600
# races: none

use driver
use perf
use trace

# Beyond the test driver's frames, and short of those that depend on what an interrupt met.
DEPTH=7

setup() {
	need_config EVENT_TRACING
	load_driver
	load
	start_ftrace
	echo 1 >$INSTANCE/options/stacktrace
	echo 1 >$INSTANCE/options/sym-offset
	start_perf record -g -e hwbp:hit
}

# access SCENARIO CONTEXT OPTIONS: adds the functions of each hit to the file "expected".
access() {
	local target=$WORD accessor=hwbp_test_$1 handler="" hits

	case $1 in mem*) target=hwbp_test_buffer+8/1 accessor=$1 ;; esac
	[ "$2" = task ] || handler=" hwbp_test_timer"
	control "add $target:w,name=w$3"
	trigger_here "$1" "ctx=$2"
	hits=$(watch_stat w hits)
	control del w

	# A string function may store to a byte twice.
	assert_ge "$hits" 1 "hits of $1"
	for _ in $(seq "$hits"); do
		echo "$accessor hwbp_test_middle hwbp_test_outer hwbp_test_via_$1" \
			"hwbp_test_run_batch$handler"
	done >>expected
}

# every_access [OPTIONS]
every_access() {
	local scenario

	for scenario in ordinary leaf memcpy memset; do
		access $scenario task "${1:-}"
	done
	access ordinary hardirq "${1:-}"
	access leaf hardirq "${1:-}"
}

# Each of these prints a line of frames for each hit.

frames_of_lines() {
	sed -n 's/.* pc=\([^ ]*\) stack=\([^ ]*\).*/\1;\2/p' | tr ';' ' '
}

frames_of_ftrace_stacks() {
	awk '/<stack trace>/ && count++ { print "" } $1 == "=>" { printf "%s ", $2 }
		END { print "" }' $INSTANCE/trace
}

frames_of_perf() {
	perf script -i perf.data -F ip,sym,symoff |
		awk 'NF { printf "%s ", $2; open = 1 } !NF && open { print ""; open = 0 }'
}

# The tools differ in what they add to FUNCTION+OFFSET, and in their pick among memcpy's names.
# arm64's 5.10 also exports KVM's copy of memcpy(), which kallsyms takes for the function before it.
canonical() {
	sed -E 's/^mmio/mem/; s/^__hyp_reset_vectors/memcpy/; s/\[[^]]*\]//g; s,/0x[0-9a-f]*,,g' |
		sed -E 's/^[a-z_]*mem(cpy|move)[a-z0-9_]*/memcpy/; s/^[a-z_]*memset[a-z_]*/memset/' |
		cut -d ' ' -f 1-$DEPTH
}

assert_all_agree() {
	local source

	stop_perf
	events | frames_of_lines >from.events
	traced | frames_of_lines >from.ftrace
	frames_of_ftrace_stacks >from.stacktrace
	! perf_names_the_driver || frames_of_perf >from.perf

	# The unwinders of 32-bit ARM and POWER do not restore a return address that a tracer replaced.
	if [ "${1:-}" = hooked ] && { has_config UNWINDER_ARM || has_config PPC; }; then
		note "this kernel's own unwinder cannot pass the hook: only hwbp's stacks are checked"
		rm from.stacktrace from.perf
	fi

	canonical <from.events >frames
	sed -E 's/\+0x[0-9a-f]*//g; s/(_run_batch( hwbp_test_timer)?) .*/\1/' frames >functions
	diff -U 0 expected functions || fail "events has the wrong functions"
	for source in from.*; do
		canonical <"$source" | diff -U 0 frames - || fail "the frames $source differ"
		# What an interrupt met can really be the tracer's own code.
		assert_no_match "$(sed 's/ hrtimer_interrupt+.*//' "$source")" \
			'return_to_handler|trampoline' "frames $source"
	done
}

test_each_way_past_a_hit() {
	every_access
	every_access ,rearm=step
	every_access ,rearm=irq_work
	assert_all_agree
}

# It replaces the return address of every function from hwbp_test_run_batch down, the accessor's
# and the exception handler's included.
test_under_the_graph_tracer() {
	kernel_at_least 5.16 || skip "this kernel's unwinder cannot undo replaced return addresses"
	need_config FUNCTION_GRAPH_TRACER
	defer "echo >$TRACING/set_graph_function"
	defer "echo nop >$TRACING/current_tracer"
	echo hwbp_test_run_batch >$TRACING/set_graph_function
	echo function_graph >$TRACING/current_tracer
	every_access
	every_access ,rearm=step
	assert_status 0 grep -q -m 1 hwbp_test_middle $TRACING/trace
	assert_all_agree hooked
}

test_under_kretprobes() {
	local function

	need_config KPROBE_EVENTS
	kernel_at_least 5.16 || skip "this kernel's unwinder cannot undo replaced return addresses"
	need_config KRETPROBES
	defer "echo >$TRACING/kprobe_events"
	for function in leaf middle outer; do
		echo "r:returns/$function hwbp_test_$function" >>$TRACING/kprobe_events
	done
	defer "echo 0 >$TRACING/events/returns/enable"
	echo 1 >$TRACING/events/returns/enable
	every_access
	every_access ,rearm=step
	assert_eq "$(xargs <$TRACING/kprobe_profile)" "leaf 4 0 middle 12 0 outer 12 0" returns
	assert_all_agree hooked
}
