# SPDX-License-Identifier: GPL-2.0
# Watches that last for a call, or from one function to another. The driver stores all ones
# wherever such a watch should not be.
# arch: arm64
# races: calls_on_all_cpus del_and_unload_under_calls counts_and_verdict_agree
# timeout: 400

use arena

STATE_IN='arg2+8/4:w,during=hwbp_test_xmit,name=w,rate=off,if=new!=0xffffffff'
LIFE='retval+8/4:w,from=hwbp_test_alloc,until=hwbp_test_free,name=w,rate=off,if=new!=0xffffffff'

setup() {
	load_driver
	load
}

# assert_objects HITS BOUND SKIPPED: and none of the hits was outside.
assert_objects() {
	assert_eq "$(grep -E '^(state|hits|kept|gaps|unseen|bound|skipped):' $HWBP/watches/w/stats |
		xargs)" "state: ${STATE_NOW:-waiting} hits: $1 kept: $1 gaps: 0 unseen: 0 bound: $2 skipped: $3"
}

test_argument_is_watched_from_entry_to_return() {
	control "add $STATE_IN"
	# Without tracepoints two more lie on kfree() and kmem_cache_free().
	if has_config TRACING; then assert_stat w slots 4; else assert_stat w slots 6; fi
	trigger xmit -n 1000 --cpus 0
	assert_objects 1000 1000 0
}

test_call_in_an_interrupt() {
	control "add $STATE_IN"
	trigger xmit -n 100 --cpus 0 --context hardirq
	trigger xmit -n 100 --cpus 0 --context softirq
	assert_objects 200 200 0
}

test_tail_call() {
	control "add $STATE_IN"
	trigger xmit-tail -n 100 --cpus 0
	assert_objects 100 100 0
}

test_migration() {
	control "add $STATE_IN"
	trigger xmit-migrate -n 100
	assert_objects 100 100 0
}

test_recursion_takes_an_object_for_each_level() {
	control "add $STATE_IN"
	trigger xmit-recurse -n 100 --cpus 0
	assert_objects 100 100 100
	assert_match "$(watch_stat w inexact)" '^skipped'
	control "del w"
	control "add $STATE_IN,objects=2"
	trigger xmit-recurse -n 100 --cpus 0
	assert_objects 200 200 0
}

test_task_that_exits_inside() {
	control "add $STATE_IN"
	trigger xmit-exit -n 10
	assert_objects 10 10 0
}

test_only_where_the_caller_runs() {
	need_config TRACING
	control "add $STATE_IN,cpus=caller"
	trigger xmit-migrate -n 100
	assert_objects 100 100 0
	assert_stat w inexact none
}

test_hit_says_where_its_object_came_from() {
	control "add $STATE_IN"
	trigger xmit --cpus 0 --value 2
	assert_match "$(events | fields new object offset bound_by)" \
		"^0x2 $(value_of $DRIVER/frame requests) 8 xmit_each\\+0x[0-9a-f]+\\[hwbp_test\\]\$"
}

start_graph_tracer() {
	need_config FUNCTION_GRAPH_TRACER
	defer "echo >$TRACING/set_ftrace_filter"
	echo ':mod:hwbp_test' >$TRACING/set_ftrace_filter
	defer "echo nop >$TRACING/current_tracer"
	echo function_graph >$TRACING/current_tracer
}

test_under_the_graph_tracer() {
	start_graph_tracer
	control "add $STATE_IN"
	trigger xmit -n 100 --cpus 0
	trigger xmit-tail -n 100 --cpus 0
	assert_objects 200 200 0
}

test_under_a_kretprobe() {
	need_config KPROBE_EVENTS
	defer "echo >$TRACING/kprobe_events"
	echo "r:returns/xmit hwbp_test_xmit" >>$TRACING/kprobe_events
	defer "echo 0 >$TRACING/events/returns/enable"
	echo 1 >$TRACING/events/returns/enable
	control "add $STATE_IN"
	trigger xmit -n 100 --cpus 0
	assert_objects 100 100 0
	assert_eq "$(xargs <$TRACING/kprobe_profile)" "xmit 100 0"
}

start_waiting_call() {
	hwbp-trigger xmit-wait --cpus 0 --value 2 >/dev/null &
	WAITING=$!
	wait_for stat_is w state armed
}

end_waiting_call() {
	trigger_here release
	wait $WAITING
}

# The other call has the same request, and is skipped. Its three stores are hits of the first.
test_stores_by_others_count_while_the_call_sleeps() {
	control "add $STATE_IN"
	start_waiting_call
	trigger xmit --cpus 0 --value 4
	end_waiting_call
	assert_stat w hits 4
	assert_stat w kept 2
	assert_stat w skipped 1
	assert_stat w state waiting
}

test_power_down_in_the_middle_of_a_call() {
	control "add $STATE_IN"
	start_waiting_call
	power_down
	end_waiting_call
	trigger xmit -n 10 --cpus 0
	assert_objects 11 11 0
}

test_disable_in_the_middle_of_a_call() {
	control "add $STATE_IN"
	start_waiting_call
	control "disable w"
	end_waiting_call
	control "enable w"
	assert_stat w state waiting
	trigger xmit -n 10 --cpus 0
	assert_stat w hits 10
	assert_stat w kept 10
}

test_unload_in_the_middle_of_a_call() {
	control "add $STATE_IN"
	start_waiting_call
	unload
	end_waiting_call
	assert_eq "$(free_slots x)" 6
}

test_goes_and_comes_with_its_module() {
	control "add $STATE_IN"
	unload hwbp_test
	assert_stat w state pending
	load_driver
	trigger xmit -n 10 --cpus 0
	assert_objects 10 10 0
}

test_parameter_waits_for_the_module() {
	unload hwbp_test
	unload
	load 'watch=arg2+8/4:w,during=hwbp_test:hwbp_test_xmit'
	assert_control 'add arg2+0x8/4:w,during=hwbp_test:hwbp_test_xmit,name=hwbp_test_xmit'
	assert_stat hwbp_test_xmit inexact never-armed
	load_driver
	trigger xmit -n 10 --cpus 0
	assert_exact hwbp_test_xmit 10
}

test_from_the_api() {
	add_from_driver "$STATE_IN"
	trigger xmit -n 100 --cpus 0
	assert_objects 100 100 0
	assert_eq "$(write-errno $DRIVER/api "move 0")" EOPNOTSUPP
	echo del >$DRIVER/api
	add_from_driver "$LIFE,until_arg=2"
	trigger life -n 100 --cpus 0
	assert_objects 100 100 0
}

# The first call returns NULL.
test_lifetime() {
	control "add $LIFE,until_arg=2"
	trigger life -n 1001 --value 0 --cpus 0
	assert_objects 1000 1000 0
}

# The call starts with CPU 0's request, and stores in it on CPU 1.
test_store_from_another_cpu_in_a_lifetime() {
	need_cpus 2
	control "add $LIFE"
	trigger leak --value 4 --cpus 0
	trigger xmit-migrate --value 2 --cpus 0
	assert_eq "$(events | fields cpu new)" "0 0x4 1 0x2"
	assert_stat w inexact late
}

test_end_in_a_later_argument_is_in_doubt() {
	control "add $LIFE"
	trigger life -n 10 --cpus 0
	assert_objects 10 10 10
}

# Only hwbp_test_free() is throttled, at first, since it is called ten times as often.
test_no_object_is_bound_while_its_end_is_not_watched() {
	control "add retval+8/4:w,from=hwbp_test_alloc,until=hwbp_test_free,until_arg=2,name=w,rate=100,if=new!=0xffffffff"
	trigger life -n 200 --cpus 0 --size 9
	assert_ne "$(watch_stat w gaps)" 0
	assert_stat w filtered 0
}

test_lifetime_from_an_argument() {
	control "add arg2+8/4:w,from=hwbp_test_xmit,name=w"
	trigger xmit --cpus 0 --value 2
	assert_eq "$(events | fields new)" "0x2 0xffffffff"
	assert_stat w state armed
}

test_object_keeps_its_place_for_its_hold() {
	control "add $LIFE,hold=1000s"
	trigger leak -n 3 --cpus 0
	STATE_NOW=armed assert_objects 1 1 2
	control "del w"
	control "add $LIFE,hold=1us"
	trigger leak -n 3 --cpus 0
	STATE_NOW=armed assert_objects 3 3 2
}

# Around each call, other frames cover the same place.
test_place_in_a_frame() {
	local offset

	offset=$(value_of $DRIVER/frame offset)
	control "add sp+$offset/8:w,during=hwbp_test_parse,name=w,rate=off,record=values"
	trigger frame -n 1000 --offset 8 --cpus 0
	assert_stat w bound 1000
	assert_stat w gaps 0
	assert_eq "$(grep -B1 '^  0x.* hwbp_test_touch' $HWBP/watches/w/sites | sum_of hits)" 1000
	assert_no_match "$(cat $HWBP/watches/w/sites)" scribble
}

test_canary_names_who_smashes_it() {
	has_config STACKPROTECTOR_PER_TASK || {
		refused EOPNOTSUPP "add canary:w,during=hwbp_test_parse" CONFIG_STACKPROTECTOR_PER_TASK
		return
	}
	control "add canary:w,during=hwbp_test_parse,name=w,rate=off"
	trigger frame -n 1000 --offset 8 --cpus 0
	assert_objects 0 1000 0
	trigger frame -n 1000 --offset 16 --cpus 0
	assert_objects 1000 2000 0
	assert_eq "$(value_of $HWBP/watches/w/sites sites)" 1
	assert_match "$(cat $HWBP/watches/w/sites)" '^  0x[0-9a-f]+ hwbp_test_touch\+'
}

# The interrupts save their registers where the frame was.
test_interrupt_after_the_epilogue_is_no_hit() {
	control "add sp+32/32:w,during=hwbp_test_linger,name=w,rate=off"
	trigger frame-linger -n 5 --cpus 0
	assert_objects 5 5 0
}

test_frame_under_the_graph_tracer() {
	need_config STACKPROTECTOR_PER_TASK
	start_graph_tracer
	control "add canary:w,during=hwbp_test_parse,name=w,rate=off"
	trigger frame -n 100 --offset 16 --cpus 0
	assert_objects 100 100 0
}

# Its own store is the one hit. The tracer's return trampoline saves registers where the frame was.
test_tail_call_under_the_graph_tracer_in_a_deep_stack() {
	start_graph_tracer
	control "add sp+64/64:w,during=hwbp_test_hand_over,name=w,rate=off"
	trigger hand-over -n 10 --cpus 0
	assert_objects 10 10 0
}

test_tail_callee_lends_its_stack_to_another_task() {
	control "add sp+64/8:w,during=hwbp_test_hand_over,name=w,rate=off"
	trigger hand-over -n 10 --offset 1 --cpus 0
	assert_objects 10 10 0
}

forks() {
	for _ in $(seq "$1"); do (:); done
}

test_last_call_of_a_dead_task_is_not_followed() {
	if ! echo "add canary:w,during=__schedule,name=w,rate=off,objects=3" >$HWBP/control; then
		assert_match "$(cat $HWBP/error_log)" 'no canar'
		skip "__schedule() has no canary"
	fi
	forks 30
	assert_stat w hits 0
	assert_ne "$(watch_stat w bound)" 0
}

test_during_do_exit() {
	control "add sp+0/64:rw,during=do_exit,name=w,rate=off,objects=3"
	trigger_here xmit-exit
	wait_for stat_is w state waiting
	assert_ne "$(watch_stat w bound)" 0
	control "del w"
	control "add sp+0/8:w,during=do_task_dead,name=w"
	forks 1
	wait_for stat_reaches w skipped 1
	assert_stats w bound=0 state=waiting
}

# Each call ends the life that the one before began, and starts another. Only the first of the six
# stores is outside them.
test_from_and_until_the_same_function() {
	control "add arg2+8/4:w,from=hwbp_test_xmit,until=hwbp_test_xmit,until_arg=2,name=w"
	trigger xmit --cpus 0 --value 2
	trigger xmit --cpus 0 --value 4
	assert_stats w hits=5 bound=2 skipped=0
}

test_argument_that_is_freed_in_the_call() {
	local way

	control "add arg1/16:w,during=hwbp_test_consume,name=w,rate=off"
	for way in 0 1 2 3 4; do
		echo 0 >$DRIVER/reuses
		trigger consume -n 10 --offset $way --cpus 0
		if has_config TRACING || [ $way -le 2 ]; then
			assert_stats w hits=10 bound=10 unseen=0
			[ $way != 4 ] || assert_ne "$(cat $DRIVER/reuses)" 0 "addresses that came again"
			# A bulk free has no tracepoint, so only the allocator's store tells of it.
			# So it does of kmem_cache_free(), until 6.1 traced that in time.
			[ $way = 2 ] || { [ $way = 1 ] && ! kernel_at_least 6.1; } ||
				assert_stat w skipped 0
		else
			assert_stats w hits=0 bound=0 skipped=10
		fi
		control "reset w"
	done
}

# The allocator writes nothing to these bytes.
test_argument_that_is_freed_in_bulk() {
	control "add arg1+8/8:w,during=hwbp_test_consume,name=w,rate=off"
	trigger consume -n 10 --offset 2 --cpus 0
	assert_stats w hits=10 bound=10
}

# The allocator's store of its link to the next free object is what was asked for.
test_allocator_can_be_watched_at_work() {
	! kernel_at_least 6.18 || skip "a sheaf stores nothing in a free object"
	! has_config KASAN_GENERIC || skip "KASAN keeps free objects in quarantine"
	control "add arg2+64/8:w,during=kmem_cache_free,name=w,rate=off,caller=hwbp_test_consume"
	trigger consume --offset 1 --cpus 0
	# Each of the two frees stores it once, and before 6.8 twice.
	assert_stat w kept "$(kernel_at_least 6.8 && echo 2 || echo 4)"
}

test_watch_that_had_no_object_has_proved_nothing() {
	control "add $LIFE,until_arg=2"
	trigger life --value 0 --cpus 0
	assert_stats w bound=0 skipped=0 offered=0 coverage_percent=0
	assert_match "$(watch_stat w inexact)" ^never-armed
	trigger life --value 1 --cpus 0
	assert_no_match "$(watch_stat w inexact)" never-armed
	control "reset w"
	assert_stat w inexact never-armed
}

# The first is a user's buffer. The second is on the stack, and runs into its guard page.
test_object_that_cannot_be_watched_is_not_null() {
	control "add arg2/1:w,during=vfs_read,name=w"
	assert_stats w bound=0 inexact=never-armed,skipped coverage_percent=0
	control "del w"
	need_config VMAP_STACK
	control "add arg1/4K:w,during=kernel_clone,name=w"
	forks 1
	assert_stats w bound=0 inexact=never-armed,skipped
}

# An inner call finds no place. With hold, each object is given up for the next.
test_coverage() {
	control "add $STATE_IN"
	trigger xmit -n 8 --cpus 0
	assert_stats w offered=8 coverage_percent=100
	trigger xmit-recurse --cpus 0
	assert_stats w offered=10 coverage_percent=90
	control "del w"
	control "add $LIFE,hold=1us"
	trigger leak -n 3 --cpus 0
	assert_stats w offered=3 coverage_percent=33
}

test_counts_and_verdict_agree() {
	local round STATS VALUE

	need_cpus 2
	control "add $STATE_IN,record=count"
	taskset -c 1 sh -c "while echo xmit-recurse >$DRIVER/run; do echo reset w >$HWBP/control; done" &
	for round in $(seq 40); do
		read_stat w skipped
		case $VALUE,$STATS in
		0,*inexact:*skipped*unseen:*) fail "a reason with no count: $STATS" ;;
		0,* | *inexact:*skipped*unseen:*) ;;
		*) fail "a count with no reason: $STATS" ;;
		esac
	done
}

# The second CPU lags for 50 ms, with the object's slot and the return's at once.
test_lag_is_no_longer_than_the_run() {
	need_cpus 2
	control "add arg1/8:w,during=hwbp_test_consume,name=w"
	trigger consume-deaf --cpus 0
	read_stat w late_ns
	assert_eq $(((VALUE + 25000000) / 50000000)) 1 "late_ns of $VALUE, in units of 50 ms"
}

test_refusals() {
	refused ENOENT 'add arg1:w,during=no_such_function' 'misspelt, inlined'
	assert_caret no_such_function
	refused ENOENT 'add retval:w,from=hwbp_test_alloc,until=nor_this' 'no function nor_this'
	assert_caret nor_this
	refused EINVAL 'add sp:w,during=hwbp_test_finish' 'sets up no frame'
	refused ENOSPC "add $STATE_IN,objects=4" '6 needed = 7'
	assert_match "$OUTPUT" 'remedy: lower it to objects=3'
	assert_names
	assert_eq "$(free_slots x) $(free_slots w)" "5 4"
}

# Each call is watched or skipped, and no store outside one is a hit.
test_calls_on_all_cpus() {
	local bound

	need_cpus 2
	control "add $STATE_IN,objects=2,record=count"
	trigger xmit -n 1000 --cpus all
	bound=$(watch_stat w bound)
	assert_objects "$bound" "$bound" $((1000 - bound))
}

test_del_and_unload_under_calls() {
	local round

	start_load xmit
	for round in 1 2 3; do
		control "add $STATE_IN"
		wait_for stat_reaches w bound 10
		assert_stat w filtered 0
		control "del w"
	done
	control "add $STATE_IN"
	unload
	stop_load
}
