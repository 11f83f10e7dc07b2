# SPDX-License-Identifier: GPL-2.0
# The trace event hwbp:hit in ftrace and perf.
# timeout: 400
# races: rmmod

use driver
use perf
use trace

setup() {
	need_config EVENT_TRACING
	load_driver
	load
}

# once WATCH SCENARIO [KEY=VALUE...]
once() {
	control "add $1,name=w"
	shift
	trigger_here "$@"
	control del w
}

test_ftrace_has_the_events_line() {
	start_ftrace
	once $WORD:w store value=5
	once $WORD:w,record=values store value=6 ctx=hardirq
	once $WORD:w,rearm=irq_work store value=7 ctx=softirq
	once hwbp_test_buffer+1/1:w poke size=4 value=0x04030201
	[ "$(free_slots w)" -lt 2 ] || once hwbp_test_buffer/16:w memset value=0xab
	[ "$ARCH" = ppc64el ] || once hwbp_test_callee:x call value=9

	traced >ftrace
	assert_eq "$(cat ftrace)" "$(events | sed -n 's/^[^ ]* \(watch=.* access=\)/\1/p')"
	assert_eq "$(head -n 4 ftrace | fields ctx new)" "task 0x5 hardirq 0x6 softirq 0x7 task 0x2"
}

test_task_name_stays_text() {
	start_ftrace
	printf 'a b="\n\033[1m\\\377' >/proc/$$/comm
	once $WORD:w store
	assert_eq "$(traced | fields comm)" 'a\x20b\x3d\x22\x0a\x1b[1m\x5c\xff'
}

test_only_kept_hits_and_only_while_enabled() {
	start_ftrace
	control "add $WORD:w,name=w,record=count,if=new>2"
	trigger_here store n=4
	echo 0 >$HIT/enable
	trigger_here store n=4 value=10
	assert_exact w 8
	assert_eq "$(traced | fields old new)" "0x2 0x3 0x3 0x4"
}

test_filter() {
	start_ftrace
	echo "watch == \"w\" && access == \"w\" && ctx == \"task\" && pid == $$ && new > 98" \
		>$HIT/filter
	once $WORD:w store n=100
	once $WORD:w store n=100 ctx=hardirq
	assert_eq "$(traced | fields new)" "0x63 0x64"
}

test_hist_trigger() {
	need_config HIST_TRIGGERS
	start_ftrace
	echo 'hist:keys=ctx,caller.sym:vals=new:sort=hitcount' >$HIT/trigger
	once $WORD:w leaf n=10 ctx=hardirq
	once $WORD:w leaf n=100
	assert_eq "$(sed -n 's/\[[^]]*\]//g; /^{/ s/[{},]//gp' $HIT/hist | xargs)" "$(xargs <<-END
		ctx: hardirq caller: hwbp_test_middle hitcount: 10 new: 55
		ctx: task caller: hwbp_test_middle hitcount: 100 new: 5050
	END
	)"
}

test_perf_has_the_fields_and_kernel_mode() {
	perf_names_the_driver || skip "with CONFIG_LTO, perf cannot name a module's functions"
	start_perf record -e hwbp:hit --filter 'new == 8'
	once $WORD:w leaf n=3 value=7
	stop_perf
	perf script -i perf.data -F trace:tid,misc,event,trace >samples
	assert_eq "$(wc -l <samples)" 1 samples
	assert_match "$(cat samples)" "^ *$$ +K +hwbp:hit: watch=w cpu=[0-9]+ pid=$$ comm=[^ ]+ \
ctx=task access=w addr=$(target_address hwbp_test_word) size=4 old=0x7 new=0x8 \
pc=hwbp_test_leaf\\+0x[0-9a-f]+ caller=hwbp_test_middle\\+0x[0-9a-f]+\$"
}

# perf drops an event that comes while it handles another, unless it is told of the nesting.
test_hits_inside_perf_itself() {
	need_breakpoints
	start_perf record -e hwbp:hit -e task:task_rename
	control "add perf_tp_event:x,name=w,pid=$$"
	for _ in 1 2 3 4 5; do
		printf renamed >/proc/$$/comm
	done
	assert_stat w kept 5
	control del w
	stop_perf
	assert_eq "$(perf script -i perf.data -F event | grep -c hwbp:hit)" 5 samples
}

test_rmmod() {
	control "add $WORD:w,name=w"
	start_perf stat -e hwbp:hit
	assert_status 1 rmmod hwbp
	trigger store -n 100
	stop_perf
	assert_eq "$(perf_counts)" 100

	start_ftrace
	start_load store
	cat $INSTANCE/trace_pipe >piped &
	wait_for grep -q 'hit: watch=w ' piped
	unload
	stop_load
	assert_status 1 test -e $HIT
	assert_eq "$(traced)" "" "what is left in the buffer"
}
