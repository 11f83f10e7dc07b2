# SPDX-License-Identifier: GPL-2.0
# unlocked=: only the hits of code that does not itself hold a lock.
# arch: arm64
# races: contention_on_all_cpus contention_for_a_lock_in_an_object real_spinlock

use arena

KINDS='spinlock raw_spinlock mutex rwsem'

setup() {
	load_driver
	load
}

# watch_guarded KIND PLACE [ACCESS]: as the driver's `lock` file takes them.
watch_guarded() {
	local kind="$1" target lock

	[ "$kind" != reader ] || kind=rwsem
	lock=object+$(value_of $DRIVER/lock "$kind")
	case $2 in
	named) target=$WORD lock=hwbp_test_$kind ;;
	object) target=hwbp_test_nic+12/4 ;;
	port) target='hwbp_test_ports->12/4' ;;
	esac
	[ "$2" != port ] || trigger_here ports-make value=1
	echo "$1 $2" >$DRIVER/lock
	control "add $target:${3:-w},name=w,unlocked=$kind:$lock"
}

# assert_kept SCENARIO HITS KEPT [OPTION...]: of ten rounds, and then the counts start again.
assert_kept() {
	local scenario="$1" hits="$2" kept="$3"

	shift 3
	trigger "$scenario" -n 10 --cpus 0 "$@"
	assert_stats w "hits=$hits" "kept=$kept" filtered=$((hits - kept)) "inexact=${DOUBT:-none}"
	assert_no_match "$(events)" hwbp_test_with_lock "the events of $scenario"
	control "reset w"
}

# Without an owner in the lock, only a watch on the lock can tell which CPU has it.
has_no_owner() {
	[ "$1" = raw_spinlock ] || { [ "$1" = spinlock ] && ! has_config PREEMPT_RT; }
}

assert_holder_is_told() {
	assert_kept held 10 0
	assert_kept unheld 10 10
	assert_kept held-before 10 10
	assert_kept held-interrupted 11 10
	[ "$CPUS" = 1 ] || assert_kept held-elsewhere 10 10
	assert_kept held 10 0
}

test_named_locks() {
	local kind

	for kind in $KINDS; do
		watch_guarded "$kind" named
		assert_holder_is_told
		control "del w"
	done
}

test_lock_beside_a_fixed_target() {
	local kind

	for kind in raw_spinlock mutex; do
		watch_guarded "$kind" object
		assert_holder_is_told
		control "del w"
	done
}

test_lock_in_an_object_that_is_followed() {
	local kind

	for kind in $KINDS; do
		watch_guarded "$kind" port
		if has_no_owner "$kind"; then
			assert_kept held-before 10 10
			DOUBT=lock-holder assert_kept held-interrupted 11 0
			if [ "$CPUS" = 1 ]; then
				assert_kept held 10 0
			else
				DOUBT=lock-holder assert_kept held 10 0
				DOUBT=lock-holder assert_kept held-elsewhere 10 0
			fi
		else
			assert_holder_is_told
		fi
		control "del w"
	done
}

test_range_that_takes_in_its_lock() {
	local kind offset

	for kind in $KINDS; do
		offset=$(value_of $DRIVER/lock "$kind")
		echo "$kind object" >$DRIVER/lock
		control "add hwbp_test_nic/$((offset + 16)):rw,name=w,unlocked=$kind:object+$offset"
		trigger held-mostly -n 100 --cpus 0
		assert_stats w kept=2 exact=yes
		control "del w"
	done
}

test_lock_in_each_object_of_an_array() {
	trigger_here ports-make value=1
	echo mutex port >$DRIVER/lock
	control "add hwbp_test_ports[*200]->12/4:w,name=w,unlocked=mutex:object+$(
		value_of $DRIVER/lock mutex)"
	assert_kept held 10 0
	assert_kept ports-store 10 10
}

test_reader_may_load_and_may_not_store() {
	watch_guarded reader named r
	DOUBT=lock-holder assert_kept held 10 0
	assert_kept unheld 10 10
	[ "$CPUS" = 1 ] || DOUBT=lock-holder assert_kept held-elsewhere 10 0
	control "del w"
	watch_guarded reader named w
	trigger held -n 10
	assert_stats w hits=10 kept=10 exact=yes
}

test_interrupt_that_takes_the_lock_itself() {
	watch_guarded raw_spinlock named
	assert_kept held 10 0 --context hardirq
	assert_kept held 10 0 --context irqsoff
	assert_kept held-before 10 10 --context irq_work
}

test_another_lock_does_not_count() {
	watch_guarded spinlock named
	echo raw_spinlock named >$DRIVER/lock
	trigger held -n 10
	assert_stats w hits=10 kept=10 exact=yes
}

# The watch starts, and starts again, in the middle of other CPUs' critical sections.
test_holder_is_not_blamed_after_a_gap() {
	local kind

	need_cpus 2
	for kind in raw_spinlock mutex; do
		echo "$kind named" >$DRIVER/lock
		hwbp-trigger held -n 1000000000000 --cpus 1 &
		LOAD=$!
		watch_guarded $kind named w,rate=100
		wait_for stat_reaches w gaps 3
		control "disable w"
		control "enable w"
		wait_for stat_reaches w gaps 6
		assert_stat w kept 0
		control "del w"
		stop_load
	done
}

test_lock_goes_and_comes_with_its_module() {
	control 'add jiffies/4:w,name=w,unlocked=mutex:hwbp_test:hwbp_test_mutex'
	wait_for stat_reaches w kept 1
	unload hwbp_test
	assert_stat w state pending
	load_driver
	assert_stat w state armed
}

test_refusals() {
	refused ENOENT "add $WORD:w,unlocked=mutex:no_such_lock" no_such_lock
	refused EINVAL "add $WORD:w,unlocked=rwlock:hwbp_test_mutex" 'not a kind of lock'
	refused EINVAL "add $WORD:w,unlocked=mutex:hwbp_test_mutex+1"
	refused EINVAL "add $WORD:w,unlocked=mutex:0x1000"
	assert_names
}

# assert_forgetful_are_found: each CPU forgets the lock ten times in a thousand.
assert_forgetful_are_found() {
	trigger held-mostly -n $((1000 * CPUS)) --cpus all
	assert_stats w hits=$((1000 * CPUS)) kept=$((10 * CPUS)) exact=yes
	assert_no_match "$(events)" hwbp_test_with_lock events
	control "del w"
}

test_contention_on_all_cpus() {
	local kind

	need_cpus 2
	for kind in $KINDS; do
		watch_guarded "$kind" named
		assert_forgetful_are_found
	done
}

test_contention_for_a_lock_in_an_object() {
	need_cpus 2
	watch_guarded mutex port
	assert_forgetful_are_found
}

# The tick, on whichever CPU, counts under this lock. Forks count under another.
test_real_spinlock() {
	need_symbol jiffies_lock
	control 'add jiffies_64/8:w,name=right,unlocked=raw_spinlock:jiffies_lock'
	control "add total_forks/8:w,name=wrong,unlocked=raw_spinlock:jiffies_lock,pid=$$"
	for _ in 1 2 3 4 5; do (:); done
	control 'disable wrong'
	assert_stat wrong kept 5
	wait_for stat_reaches right hits 50
	assert_stats right kept=0 exact=yes
}

# The byte is in the host's name on each kernel.
test_real_rwsem() {
	local name

	need_symbol uts_sem
	read -r name </proc/sys/kernel/hostname
	control 'add init_uts_ns+70/1:rw,name=right,unlocked=rwsem:uts_sem'
	control 'add init_uts_ns+70/1:rw,name=wrong,unlocked=mutex:module_mutex'
	hostname "$name"
	uname -n >/dev/null
	assert_stats right kept=0 inexact=lock-holder
	assert_gt "$(watch_stat right hits)" 1 hits
	assert_stat wrong kept "$(watch_stat right hits)"
}
