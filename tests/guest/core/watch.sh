# SPDX-License-Identifier: GPL-2.0
# What a watch covers: ranges, kinds of access, CPUs, per-CPU symbols and instructions.
# timeout: 300
# races: two_watches_on_one_word breakpoint_is_exact_in_every_context
# races: breakpoint_on_a_static_branch_that_is_being_patched
# patches: breakpoint_on_a_static_branch_that_is_being_patched

use driver

setup() {
	load_driver
	load
}

# check_range OFFSET LENGTH: of 128 stores, one to each byte, exactly those in the range are hits.
check_range() {
	control "add hwbp_test_buffer+$1/$2:w,name=r,record=values"
	trigger_here sweep n=128
	if has_access_spans; then
		# shellcheck disable=SC2046
		assert_eq "$(events | fields new) " \
			"$(printf '0x%x ' $(seq $(($1 + 1)) $(($1 + $2))))" "$2 bytes at $1"
	else
		assert_exact r "$2"
		# shellcheck disable=SC2046
		assert_eq "$(events | tail -n 1 | fields new)" \
			"0x$(printf %02x $(seq $(($1 + $2)) -1 $(($1 + 1))))" "$2 bytes at $1"
	fi
	control del r
}

# The slots that a range may need. x86 watches only naturally aligned 1, 2, 4 or 8 bytes.
slots_for() {
	local at="$1" end=$(($1 + $2)) slots=0 size

	while [ "$at" -lt $end ]; do
		size=$((8 - at % 8))
		if [ "$ARCH" = x86_64 ]; then
			size=8
			while [ $((at % size)) != 0 ] || [ $((at + size)) -gt $end ]; do
				size=$((size / 2))
			done
		fi
		at=$((at + size)) slots=$((slots + 1))
	done
	echo $slots
}

# check_ranges OFFSET/LENGTH...: those that fit this CPU's slots.
check_ranges() {
	local range free checked=0

	free=$(free_slots w)
	for range; do
		[ "$(slots_for "${range%/*}" "${range#*/}")" -le "$free" ] || continue
		check_range "${range%/*}" "${range#*/}"
		checked=$((checked + 1))
	done
	assert_gt $checked 0 "ranges that fit"
}

test_every_length() {
	# shellcheck disable=SC2046
	check_ranges $(seq 32 | awk '{ print 32 + ($1 > 25 ? 32 - $1 : $1 * 3 % 8) "/" $1 }')
}

test_every_alignment() {
	# shellcheck disable=SC2046
	check_ranges $(seq 56 63 | awk '{ print $1 "/1", $1 "/8", $1 "/25" }')
}

test_wider_store_shows_the_watched_part() {
	local buffer span=

	buffer=$(target_address hwbp_test_buffer)
	! has_access_spans || span=" $(hex_add "$buffer" 8)/4"
	control "add hwbp_test_buffer+9/2:w"
	trigger poke --offset 8 --size 4 --value 0x44332211
	assert_eq "$(events | fields addr size old new span)" \
		"$(hex_add "$buffer" 9) 2 0x0 0x3322$span"
}

test_by_address_as_perf_writes_it() {
	control "add mem:$(target_address hwbp_test_word)"
	trigger store -n 3
	trigger load -n 4
	assert_exact w1 7
	assert_stat w1 address "$(target_address hwbp_test_word)"
}

test_write_watch_ignores_loads() {
	control "add $WORD:w,name=w"
	trigger store -n 3
	trigger load -n 4
	assert_exact w 3
}

test_read_watch_ignores_stores() {
	need_read_watches
	control "add $WORD:r,name=r"
	trigger store -n 3
	trigger load -n 2
	assert_exact r 2
	assert_eq "$(events | fields access old new)" "r 0x3 0x3 r 0x3 0x3"
}

test_two_watches_on_one_word() {
	need_slots 2
	need_every_matching_slot
	control "add $WORD:w,name=first"
	control "add $WORD:rw,name=second"
	trigger store -n 100 --cpus all
	trigger load -n 10
	assert_exact first 100
	assert_exact second 110
}

test_cpus_option() {
	need_cpus 2
	control "add $WORD:w,name=w,cpus=1"
	trigger store -n 5 --cpus 0
	trigger store -n 3 --cpus 1
	assert_exact w 3
	assert_stat w state armed
	assert_eq "$(events | fields cpu)" "1 1 1"
}

test_per_cpu_symbol_follows_each_cpu() {
	local cpu address

	control "add hwbp_test_percpu/4:w,name=p"
	for cpu in $(seq 0 $LAST_CPU); do
		address=$(awk -v cpu="$cpu" '$1 == cpu { print $2 }' $DRIVER/percpu)
		trigger percpu --cpus "$cpu" --value 0x50
		assert_eq "$(events | fields cpu addr old new)" "$cpu $address 0x0 0x50"
	done
	trigger percpu -n 1000 --cpus all
	assert_exact p $((1000 + CPUS))
}

test_breakpoint_has_the_arguments() {
	need_breakpoints
	control "add hwbp_test_callee:x,name=x"
	trigger call --value 0x77
	events >seen
	assert_match "$(cat seen)" ' access=x .* pc=hwbp_test_callee\+0x0\[hwbp_test\]'
	assert_match "$(cat seen)" ' stack=hwbp_test_call\+0x[0-9a-f]+\[hwbp_test\];hwbp_test_run_batch'
	assert_match "$(cat seen)" ' args=0x77,0x11,0x22,0x33(,|$)'
	assert_no_match "$(cat seen)" ' (old|new)='
}

test_breakpoint_is_exact_in_every_context() {
	local context

	need_breakpoints
	control "add hwbp_test_callee:x,name=x,rate=off"
	for context in task irqsoff softirq hardirq irq_work; do
		trigger call -n 500 --cpus all --context $context --irq-load
	done
	assert_exact x 2500
}

test_breakpoint_on_a_static_branch_that_is_being_patched() {
	local toggler context=task

	# QEMU's x86 can miss a breakpoint while interrupts are open: see docs/architectures.md.
	[ "$ARCH" != x86_64 ] || context=irqsoff
	need_breakpoints
	need_config JUMP_LABEL
	control "add $(value_of $DRIVER/key site):x,name=x,rate=off,record=count"
	trigger keyed -n 100
	trigger toggle
	trigger keyed -n 50
	assert_eq "$(value_of $DRIVER/key taken)" 50

	hwbp-trigger toggle -n 1000000000 --timeout 300 &
	toggler=$!
	trigger keyed -n 5000 --cpus all --context $context
	kill $toggler
	assert_exact x 5150
}
