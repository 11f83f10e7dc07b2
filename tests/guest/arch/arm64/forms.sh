# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# timeout: 400
# Every form of load and store, under both exact ways past a hit. The forms tool compares each
# watched run with an unwatched one, and each event with what that run predicts.
# races: contended_atomics_have_exact_values contended_exclusives_have_exact_values
# races: contended_stores_each_replace_one_value

setup() {
	use driver
	load buffer_kb=1024
	load_driver
}

run_forms() {
	forms "$@" >out 2>errors || fail "forms $*: $(cat errors)"
}

# sweep ROUNDS WATCH...
sweep() {
	local rearm

	for rearm in auto step; do
		run_forms data $rearm "$@"
		assert_ge "$(value_of out forms)" 234 forms
		assert_ge "$(value_of out hits)" 100 hits
	done
}

# assert_outcome HITS EMULATED STEPPED DEFERRED: of the watch that the tool has printed.
assert_outcome() {
	assert_eq "$(awk '/^(hits|emulated|stepped|deferred):/ { print $2 }' out | xargs)" \
		"$*" "$(cat out)"
	# A watch that is re-armed too soon traps again, which is a second gap but no second hit.
	assert_eq $(($(value_of out gaps) > 0)) "$4" "whether there is a gap"
}

test_two_bytes_within_a_doubleword() {
	sweep 6 131/2:rw
}

test_one_watch_on_four_slots() {
	sweep 8 128/32:rw
}

test_two_watches_side_by_side() {
	sweep 6 122/6:rw 128/12:rw
}

test_read_and_write_watch_on_the_same_bytes() {
	sweep 5 128/8:r 128/8:w
}

test_mops_is_among_the_forms() {
	has_cpu_feature mops || skip "this CPU or kernel has no MOPS"
	run_forms data auto 1 128/8:rw
	assert_eq "$(value_of out mops)" 4 "MOPS forms"
}

test_literal() {
	run_forms once auto literal
	assert_outcome 1 1 0 0
	assert_eq "$(value_of out x1)" 0xffffffff87654321
	assert_eq "$(fields access size old <out)" "r 4 0x87654321"
	run_forms once step literal
	assert_outcome 1 0 1 0
	assert_eq "$(fields access size old <out)" "r 4 0x87654321"
}

test_push_and_pop_are_stepped() {
	local rearm value

	for rearm in auto step; do
		run_forms once $rearm stack
		value=$(printf '0x%x' "0x$(value_of out x1 | tail -c 9)")
		assert_eq "$(grep ' pc=hwbp_test_forms+' out | fields access new)" "w $value r $value"
	done
}

test_read_into_an_unmapped_page_is_one_hit_and_a_gap() {
	local rearm

	for rearm in auto step; do
		run_forms once $rearm crossing
		assert_outcome 1 0 0 1
		assert_ne "$(value_of out x1)" 0 "x1, which only the fix-up leaves alone"
		assert_eq "$(fields access size <out)" "r 4"
	done
}

# user_copy to|from absent|denied ACCESS NEW
user_copy() {
	local rearm

	for rearm in auto step; do
		run_forms copy $rearm "$1" "$2"
		assert_eq "$(value_of out hits)" 1 "$(cat out)"
		assert_eq "$(fields access size <out)" "$3 1"
		if [ "$2" = absent ]; then
			assert_eq "$(value_of out left)" 0 "bytes not copied"
		else
			assert_ge "$(value_of out left)" 128 "bytes not copied"
		fi
		# A MOPS copy may fault, and so is deferred.
		if has_cpu_feature mops && [ "$(value_of out deferred)" = 1 ]; then
			assert_outcome 1 0 0 1
		else
			assert_eq "$(value_of out gaps) $(fields old new <out)" "0 0xaa $4"
		fi
	done
}

test_copy_to_user_that_faults() {
	user_copy to absent r 0xaa
	user_copy to denied r 0xaa
}

test_copy_from_user_that_faults() {
	user_copy from absent w 0x0
	user_copy from denied w 0x55
}

test_failing_cmpxchg_is_a_read() {
	local rearm

	trigger store --value 7
	for rearm in auto step; do
		control "add $WORD:r,name=reads,rearm=$rearm"
		control "add $WORD:w,name=writes,rearm=$rearm"
		trigger cmpxchg-fail -n 2
		assert_exact reads 2
		assert_exact writes 0
		assert_eq "$(events | fields access old new)" "r 0x7 0x7 r 0x7 0x7"
		control "del all"
	done
}

test_cmpwait_is_one_read() {
	local value

	trigger store --value 7
	# With 7 it goes on to wait, and with 8 it does not.
	for value in 7 8; do
		control "add $WORD:rw,name=w"
		trigger cmpwait -n 100 --value $value
		assert_exact w 100
		assert_stat w stepped 100
		assert_eq "$(events | grep -c ' access=r .* old=0x7 new=0x7 ')" 100
		control "del w"
	done
}

test_device_register_is_never_read() {
	local rearm data

	grep -q . "$DRIVER/device" || skip "the machine has no fw_cfg device"
	data=$(value_of "$DRIVER/device" data)
	for rearm in auto step; do
		control "add $data/1:rw,name=data,rearm=$rearm"
		control "add $(value_of "$DRIVER/device" selector)/2:rw,name=selector,rearm=$rearm"
		# This fails if the data register has moved on, and a read of the selector is fatal.
		trigger device -n 10
		assert_exact data 40
		assert_exact selector 10
		assert_stat data stepped 40
		events >log
		assert_eq "$(grep -c 'watch=selector .* access=w .* old=? ' log)" 10
		control "del all"
	done
}

# contend SCENARIO WATCH REARM: every CPU makes accesses, and the events are left in the file log.
contend() {
	need_cpus 2
	trigger clear
	control "add $2,name=w,record=values,rearm=$3,rate=off"
	trigger "$1" -n 2000 --cpus all
	assert_exact w 2000
	assert_stat w lost 0
	events >log
	control "del w"
}

# Each value from 1 to 2000 was made exactly once, from the one before it.
assert_increments() {
	assert_eq "$(value_of "$DRIVER/values" atomic)" 2000
	awk 'BEGIN { for (i = 0; i < 2000; i++) printf "0x%x 0x%x\n", i, i + 1 }' | sort >expected
	sed 's/.* old=\([^ ]*\) new=\([^ ]*\) .*/\1 \2/' log | sort >found
	cmp -s expected found || fail "old and new values: $(diff expected found | head -n 20)"
}

test_contended_atomics_have_exact_values() {
	contend atomic "$ATOMIC:rw" auto
	assert_increments
}

test_contended_exclusives_have_exact_values() {
	local access

	for access in rw w; do
		contend exclusive "$ATOMIC:$access" auto
		assert_increments
	done
}

test_contended_stores_each_replace_one_value() {
	contend store "$WORD:w" auto
	{ fields new <log && echo 0x0; } | tr ' ' '\n' | sort >written
	{ fields old <log && printf '0x%x\n' "$(value_of "$DRIVER/values" word)"; } |
		tr ' ' '\n' | sort >replaced
	cmp -s written replaced || fail "old values: $(diff written replaced | head -n 20)"
}

test_emulation_gives_up_on_a_store_that_never_succeeds() {
	assert_status 0 trigger stubborn
}
