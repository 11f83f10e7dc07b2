# SPDX-License-Identifier: GPL-2.0
# With hwbp loaded, stock perf gives the right answer.
# arch: arm64
# timeout: 400

use driver
use perf

setup() {
	load_driver
}

load_guarded() {
	load "$@"
	assert_eq "$(value_of $HWBP/guard state)" on "guard: $(cat $HWBP/guard)"
}

# Sets ADDRESS, and the command READ that reads it. Some kernels cannot tell where the banner is.
choose_banner() {
	if kallsyms_line linux_proc_banner >/dev/null; then
		ADDRESS=$(address_of linux_proc_banner) READ="cat /proc/version"
	else
		ADDRESS=$(target_address hwbp_test_word) READ="hwbp-trigger load -n 11 --timeout 300"
	fi
}

test_proc_version_is_sampled_exactly() {
	local hits options

	choose_banner
	load_guarded "watch=$ADDRESS:rw,name=w"
	$READ
	hits=$(watch_stat w hits)
	assert_gt "$hits" 0
	control del w
	for options in "" -g --no-buffering "--no-buffering -g"; do
		# shellcheck disable=SC2086
		start_perf record $options -e "mem:$ADDRESS:rw"
		$READ
		stop_perf
		assert_eq "$(perf_counts)" "$hits" "samples with '$options'"
	done
	assert_eq "$(value_of $HWBP/guard hits)" $((4 * hits))
	assert_eq "$(value_of $HWBP/guard unguarded)" 0
}

data_exceeds() {
	[ "$(wc -c <perf.data)" -gt "$1" ]
}

# set_for_now FILE VALUE
set_for_now() {
	[ -e "$1" ] || return 0
	defer "echo $(cat "$1") >$1"
	echo "$2" >"$1"
}

test_without_the_guard_perf_hangs() {
	local size reader

	need_cpus 2
	choose_banner
	load guard=0
	assert_eq "$(value_of $HWBP/guard state)" off
	# On a slow host, the hang that this test is for lasts long enough to be reported.
	set_for_now /sys/module/rcupdate/parameters/rcu_cpu_stall_suppress 1
	set_for_now /proc/sys/kernel/soft_watchdog 0
	taskset -pc 0 $$
	# perf cannot stop until the ring is full, which ends the wakeups and so the hang.
	start_perf record --no-buffering -m 1M --mmap-flush 1 -e "mem:$ADDRESS:rw"
	size=$(wc -c <perf.data)
	# shellcheck disable=SC2086
	taskset -c 1 $READ &
	reader=$!
	wait_for data_exceeds $((size + 30000))
	assert_status 1 has_exited $reader
	stop_perf
	wait $reader
	assert_gt "$(perf_counts)" 300 "samples of about a dozen reads"
}

# under_interrupt_load stat|record
under_interrupt_load() {
	local scenario

	load_guarded
	start_perf "$1" -e "$(data_event hwbp_test_word w)" -e "$(data_event hwbp_test_atomic rw)" \
		-e "$(code_event hwbp_test_callee)" -e "$(code_event hwbp_test_branch)"
	for scenario in store exclusive call branch; do
		trigger $scenario -n 10000 --cpus all --irq-load
		assert_ge "$(value_of trigger.out interrupts)" 100
	done
	stop_perf
	assert_eq "$(perf_counts)" "10000 10000 10000 10000" "stores, increments, calls, branches"
	assert_eq "$(value_of $DRIVER/values atomic)" 10000
}

test_stat_is_exact_under_interrupt_load() {
	under_interrupt_load stat
}

test_record_is_exact_under_interrupt_load() {
	under_interrupt_load record
}

# With a reader that is at the ring for each record, and that keeps its place correctly.
test_ring_has_one_record_for_each_store() {
	load_guarded
	assert_eq "$(perf-ring "$(target_address hwbp_test_word)" \
		hwbp-trigger store -n 10000 --cpus all --irq-load)" "records: 10000 count: 10000"
	assert_eq "$(value_of $HWBP/guard hits)" 10000
}

test_interrupt_handlers_stay_watchable() {
	local context

	load_guarded
	start_perf record --no-buffering -e "$(data_event hwbp_test_word w)" \
		-e "$(data_event hwbp_test_atomic w)"
	for context in hardirq irq_work softirq irqsoff task; do
		trigger store -n 200 --cpus all --context $context
		trigger exclusive -n 100 --cpus all --context $context
	done
	stop_perf
	assert_eq "$(perf_counts)" "1000 500"
}

add_shared_watches() {
	control "add $WORD:w,name=w"
	control "add $ATOMIC:rw,name=a"
	control "add hwbp_test_callee:x,name=x"
}

# Pinned, as hwbp's are, so that the order of their slots is that in which they were made.
start_shared_perf() {
	start_perf record --no-buffering -e "$(data_event hwbp_test_word w):D" \
		-e "$(data_event hwbp_test_atomic rw):D" -e "$(code_event hwbp_test_callee):D"
}

check_shared() {
	trigger store -n 1000 --cpus all --irq-load
	trigger exclusive -n 900 --cpus all --irq-load
	trigger call -n 800 --cpus all --irq-load
	stop_perf
	assert_exact w 1000
	assert_exact a 900
	assert_exact x 800
	assert_eq "$(perf_counts)" "1000 900 800"
	assert_eq "$(value_of $DRIVER/values atomic)" 900
}

test_same_address_with_hwbp_first() {
	load_guarded
	add_shared_watches
	start_shared_perf
	check_shared
}

# The first hits let the watch note that its slot is alone.
test_perf_comes_to_a_word_that_was_hit_alone() {
	load_guarded "watch=$WORD:w,name=w,record=count"
	trigger store -n 10 --cpus 0
	start_perf stat -e "$(data_event hwbp_test_word w)"
	trigger store -n 10 --cpus 0
	stop_perf
	trigger store -n 10 --cpus 0
	assert_eq "$(perf_counts) $(value_of $HWBP/guard hits)" '10 10'
	assert_exact w 30
}

test_same_address_with_perf_first() {
	load_guarded
	start_shared_perf
	add_shared_watches
	check_shared
}

# While it comes or goes, a watch is known to the handler but has no slot.
test_same_address_unguarded_while_a_third_comes_and_goes() {
	local stores

	need_cpus 2
	load guard=0 "watch=$WORD:w,name=w,rearm=step,record=count,rate=off"
	start_perf stat -e "$(data_event hwbp_test_word w)"
	taskset -p 1 $$ >/dev/null
	hwbp-trigger store -n 30000 --cpus "$LAST_CPU" --timeout 300 &
	stores=$!
	while kill -0 $stores 2>/dev/null; do
		control "add $WORD:w,name=third,record=count,rate=off"
		control del third
	done
	wait $stores
	assert_exact w 30000
}

guard_has_hits() {
	[ "$(value_of $HWBP/guard hits)" -gt "$1" ]
}

test_toggling_and_rmmod_during_a_run() {
	load_guarded
	start_perf stat -e "$(data_event hwbp_test_atomic w)" -e "$(data_event hwbp_test_word w)"
	start_load store
	for _ in 1 2; do
		for _ in 1 2; do
			echo 0 >$HWBP/guard
			assert_eq "$(value_of $HWBP/guard state)" off
			echo 1 >$HWBP/guard
			wait_for guard_has_hits "$(value_of $HWBP/guard hits)"
		done
		unload
		load_guarded
	done
	stop_load
	trigger exclusive -n 1000 --cpus all --irq-load
	stop_perf
	assert_match "$(perf_counts)" '^1000 [1-9][0-9]*$'
}

test_no_spare_breakpoint() {
	echo "fill x" >$DRIVER/slots
	load
	assert_eq "$(value_of $HWBP/guard state)" unavailable
	assert_match "$(value_of $HWBP/guard reason)" 'slot'

	echo release >$DRIVER/slots
	echo 1 >$HWBP/guard
	assert_eq "$(value_of $HWBP/guard state)" on
}

guard_counts() {
	echo "$(value_of $HWBP/guard hits) $(value_of $HWBP/guard unguarded)"
}

# With interrupts off, the kernel's own step is exact too.
test_what_cannot_be_stepped_is_left_to_the_kernel() {
	load_guarded
	start_perf record --no-buffering -e "$(code_event hwbp_test_opaque)" \
		-e "$(data_event hwbp_test_atomic r)" -e "$(data_event hwbp_test_word w)"
	trigger opaque -n 100 --cpus all --context irqsoff
	assert_eq "$(guard_counts)" "0 200"
	trigger store -n 1000 --cpus all --irq-load
	assert_eq "$(guard_counts)" "1000 200"

	control "add hwbp_test:hwbp_test_opaque:x,name=x"
	trigger opaque --context irqsoff
	stop_perf
	assert_eq "$(perf_counts)" "101 101 1000"
	assert_stat x deferred 1
}

buffer_event() {
	echo "mem:$(hex_add "$(target_address hwbp_test_buffer)" "$1")/4:w"
}

# The CPU reports one address for an STP, and the kernel tells only whoever is nearest to that.
test_one_store_is_a_hit_for_all_that_it_touches() {
	load_guarded "watch=hwbp_test_buffer+4/4:w,name=w"
	start_perf stat -e "$(buffer_event 0)" -e "$(buffer_event 12)" -e "$(buffer_event 16)"
	trigger pair -n 100 --cpus all --irq-load
	stop_perf
	assert_eq "$(perf_counts)" "100 100 0"
	assert_exact w 100
}

test_a_failed_cmpxchg_is_no_write() {
	load_guarded
	start_perf stat -e "$(data_event hwbp_test_atomic r)" -e "$(data_event hwbp_test_atomic w)"
	trigger mismatch -n 100 --cpus all --irq-load
	trigger exclusive -n 10 --cpus all --irq-load
	stop_perf
	assert_eq "$(perf_counts)" "110 10"
}

test_a_tagged_address() {
	load_guarded
	start_perf record --no-buffering -e "$(data_event hwbp_test_word w | sed s/0xff/0xf3/)"
	trigger store -n 1000 --cpus all --irq-load
	stop_perf
	assert_eq "$(perf_counts) $(guard_counts)" "1000 1000 0"
}

# perf installs such a group again only when its leader's PMU has a change.
test_a_group_from_before_the_load() {
	need_config HW_PERF_EVENTS
	start_perf stat -e "{cycles,$(data_event hwbp_test_word w)}"
	load
	assert_match "$(cat $HWBP/guard)" '^reason: .* from before hwbp was loaded'
	stop_perf
	echo 1 >$HWBP/guard
	assert_eq "$(value_of $HWBP/guard state)" on
}

test_periods_are_kept() {
	load_guarded
	start_perf record --no-buffering -c 10 -e "$(data_event hwbp_test_word w)"
	trigger store -n 1000 --cpus 0 --irq-load
	stop_perf
	assert_eq "$(perf_counts) $(guard_counts)" "100 1000 0"
}

test_cpu_that_comes_back_is_guarded() {
	need_hotplug
	load_guarded
	set_cpu "$LAST_CPU" 0
	set_cpu "$LAST_CPU" 1
	assert_eq "$(value_of $HWBP/guard state)" on
	start_perf record --no-buffering -e "$(data_event hwbp_test_word w)"
	trigger store -n 1000 --cpus "$LAST_CPU" --irq-load
	stop_perf
	assert_eq "$(perf_counts) $(guard_counts)" "1000 1000 0"
}

# Whenever perf enables an event, it installs all of a CPU's again, the step slot among them.
test_hits_while_perf_moves_its_events() {
	load_guarded
	start_perf stat -e "mem:$(address_of perf_pmu_nop_void):x:D"
	control "add $WORD:w,name=w"
	trigger store -n 10
	control del w
	stop_perf
	assert_gt "$(perf_counts)" 0
	assert_eq "$(value_of $HWBP/guard unguarded)" 0
}
