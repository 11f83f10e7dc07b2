# SPDX-License-Identifier: GPL-2.0
# The options that choose which hits are kept, and what a kept hit does.
# races: limit_holds_across_cpus

use driver

setup() {
	load_driver
	load
}

# assert_kept HITS NEW...: the watch "w" saw HITS, and kept just the stores of these values.
assert_kept() {
	local hits="$1"

	shift
	assert_eq "$(events | fields new)" "$*"
	assert_exact w "$hits"
	assert_stat w kept $#
	assert_stat w filtered $((hits - $#))
	assert_eq "$(sum_of hits <$HWBP/watches/w/sites)" $# "hits in sites"
}

test_pid() {
	control "add $WORD:w,name=w,pid=$$"
	trigger store -n 3
	trigger_here store n=2 value=0x10
	assert_kept 5 0x10 0x11
}

test_comm_must_match_whole() {
	local name value=0

	control "add $WORD:w,name=w,comm=culprit"
	for name in culpri culprit culprits; do
		printf %s $name >/proc/$$/comm
		trigger_here store value=$((value += 1))
	done
	assert_kept 3 0x2
}

test_if_changed() {
	local value loads=1

	# It cannot tell a load from a store, and so watches only stores.
	[ "$ARCH" != x86_64 ] || loads=0
	control "add $WORD:rw,name=w,if=changed"
	for value in 0 5 5 6 6 5; do
		trigger_here store value=$value
	done
	trigger_here load
	assert_kept $((6 + loads)) 0x5 0x6 0x5
}

# check_condition CONDITION NEW...: of stores of 1 to 6 over a 0, it keeps these.
check_condition() {
	trigger_here clear
	control "add $WORD:w,name=w,if=$1"
	shift
	trigger_here store n=6
	assert_kept 6 "$@"
	control del w
}

test_if_compares() {
	check_condition 'new==3' 0x3
	check_condition 'new!=3' 0x1 0x2 0x4 0x5 0x6
	check_condition 'new<3' 0x1 0x2
	check_condition 'new>0x4' 0x5 0x6
	check_condition 'new&2' 0x2 0x3 0x6
	check_condition 'old==0' 0x1
	check_condition 'old>3' 0x5 0x6
}

test_if_negative() {
	control "add $WORD:w,name=w,if=new<0"
	trigger_here store n=3 value=0xfffffffe
	assert_kept 3 0xfffffffe 0xffffffff
}

test_filters_also_apply_to_counting() {
	control "add $WORD:w,name=w,record=count,if=new>7"
	trigger_here store n=10
	assert_exact w 10
	assert_stat w kept 3
}

test_filters_combine() {
	control "add $WORD:w,name=w,pid=$$,if=new>2"
	trigger store -n 4
	trigger_here store n=4
	assert_kept 8 0x3 0x4
}

test_ignore() {
	control "add $WORD:w,name=w,ignore=hwbp_test_store+hwbp_test_leaf"
	trigger_here store n=3
	trigger_here leaf n=3
	trigger_here ordinary value=0x42
	assert_kept 7 0x42
}

test_limit_counts_kept_hits() {
	control "add $WORD:w,name=w,limit=3,if=new>2"
	trigger_here store n=100
	assert_kept 5 0x3 0x4 0x5
	assert_stat w state "done"

	control reset w
	assert_stat w state armed
	trigger_here store n=100 value=0x11
	assert_kept 3 0x11 0x12 0x13
}

test_limit_holds_across_cpus() {
	control "add $WORD:w,name=w,limit=100,record=values"
	trigger store -n 5000 --cpus all
	assert_stat w kept 100
	assert_stat w state "done"
	assert_eq "$(events | grep -c ' access=w ')" 100
}

in_dmesg() {
	dmesg | grep -qE "$1"
}

test_action_warn() {
	control "add $WORD:w,name=guilty,action=warn,if=new==0x77"
	trigger_here ordinary n=5 value=0x75
	wait_for in_dmesg 'hwbp_test_outer'
	assert_eq "$(dmesg | grep -c 'guilty.*old=0x76 new=0x77')" 1
	assert_exact guilty 5
}

test_action_traceoff_is_refused_without_tracing() {
	! has_config TRACING || skip "the kernel has CONFIG_TRACING"
	refused EOPNOTSUPP "add $WORD:w,action=traceoff" 'CONFIG_TRACING'
}

test_action_traceoff_ends_the_trace_at_the_hit() {
	need_config EVENT_TRACING
	defer "echo 1 >$TRACING/tracing_on; echo >$TRACING/trace"
	defer "echo 0 >$TRACING/events/hwbp/hit/enable"
	echo 1 >$TRACING/events/hwbp/hit/enable
	control "add $WORD:w,name=w,action=traceoff,if=new>4"
	trigger_here store n=2
	assert_eq "$(cat $TRACING/tracing_on)" 1
	trigger_here store n=10
	assert_eq "$(cat $TRACING/tracing_on)" 0
	assert_eq "$(grep -v '^#' $TRACING/trace | fields new)" 0x5
}
