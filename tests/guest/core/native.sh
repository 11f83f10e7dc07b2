# SPDX-License-Identifier: GPL-2.0
# What holds on each architecture whose handler runs after the access.
# arch: x86_64 ppc64el
# timeout: 400

use driver
use trace

setup() {
	load_driver
}

# check_stores SCENARIO: 10,000 of them, each with its values and callers.
check_stores() {
	local frame='\+0x[0-9a-f]+\[hwbp_test\]'

	load buffer_kb=8192 "watch=$WORD:w,name=w"
	trigger "$1" -n 10000 --cpus $LAST_CPU
	assert_exact w 10000
	events >seen
	assert_eq "$(awk '$10 == sprintf("old=0x%x", NR - 1) && $11 == sprintf("new=0x%x", NR)' \
		seen | wc -l)" 10000 "hits with the right values, such as $(head -n 1 seen)"
	assert_eq "$(cut -d ' ' -f 12- seen | uniq | wc -l)" 1 "different call stacks"
	assert_match "$(head -n 1 seen)" " pc=hwbp_test_$1$frame stack=hwbp_test_middle$frame;\
hwbp_test_outer$frame;hwbp_test_via_$1$frame;hwbp_test_run_batch"
}

test_stores_of_an_ordinary_function() {
	check_stores ordinary
}

test_stores_of_a_leaf_function() {
	check_stores leaf
}

test_old_is_shared_between_cpus() {
	need_cpus 2
	trigger_here store value=7
	load "watch=$WORD:w"
	trigger store --cpus 0 --value 8
	trigger store --cpus 1 --value 9
	trigger store --cpus 0 --value 10
	assert_eq "$(events | fields old new)" "0x7 0x8 0x8 0x9 0x9 0xa"
}

test_counting_leaves_no_stale_value() {
	need_config EVENT_TRACING
	load "watch=$WORD:w,record=count"
	trigger_here store n=3
	start_ftrace
	trigger_here store n=2 value=4
	assert_eq "$(traced | fields old new)" "? 0x4 0x4 0x5"
}

slot_is_parked() {
	grep -q '^    register=0 address=0x0 ' "$HWBP/slots"
}

# Ignoring the hits would give the same counts, so look at the register.
test_throttle_moves_the_slot() {
	load "watch=$WORD:w,name=w,rate=1"
	start_load store
	wait_for slot_is_parked
	stop_load
	wait_for stat_is w state armed
	assert_status 1 slot_is_parked
}

test_guard_is_not_needed() {
	load
	assert_eq "$(value_of "$HWBP/guard" state)" unavailable
	assert_match "$(value_of "$HWBP/guard" reason)" 'not needed'
}
