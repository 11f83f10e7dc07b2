# SPDX-License-Identifier: GPL-2.0
# Watches that follow pointers.
# arch: arm64
# races: relinking_on_all_cpus del_while_relinking

use control

HEAD='hwbp_test:hwbp_test_priv->16->8/4:w'

setup() {
	load_driver
	load
}

ring() {
	value_of $DRIVER/ring "$1"
}

# Each round also stores all ones in three rings to which the chain does not lead.
test_moves_with_each_pointer() {
	local context options

	for options in rearm=auto rearm=step; do
		for context in task hardirq; do
			control "add $HEAD,name=w,rate=off,if=new!=0xffffffff,$options"
			trigger relink -n 1000 --cpus 0 --context $context
			assert_exact w 1000
			assert_stat w kept 1000
			assert_stat w unseen 0
			assert_stat w slots 3
			control "del w"
		done
	done
}

test_other_cpus_follow() {
	control "add $HEAD,name=w,if=new!=0xffffffff"
	assert_stat w inexact none
	ring ring1 >$DRIVER/ring
	assert_stat w bound 2
	trigger heads -n $((250 * CPUS)) --cpus all
	assert_exact w $((250 * CPUS))
	assert_stat w kept $((250 * CPUS))
	if [ "$CPUS" = 1 ]; then assert_stat w inexact none; else assert_stat w inexact late; fi
}

test_pointer_written_on_a_cpu_that_is_left_out() {
	need_cpus 2
	control "add $HEAD,name=w,cpus=1,if=new!=0xffffffff"
	trigger relink --value 5 --cpus 0
	assert_stat w address "$(hex_add "$(ring ring1)" 8)"
	trigger heads -n 10 --cpus 1
	assert_stat w kept 10
	assert_exact w 10
}

test_hit_names_its_object() {
	control "add $HEAD,name=w"
	trigger_here heads value=7
	ring ring3 >$DRIVER/ring
	trigger_here heads value=8
	assert_eq "$(events | fields new object offset)" "0x7 $(ring ring0) 8 0x8 $(ring ring3) 8"
}

test_no_object_is_waiting() {
	local pointer

	control "add $HEAD,name=w"
	for pointer in 0 0x10 "$(ring poison)" 0x6b6b6b6b6b6b6b6b 0xfffffffffffffff4; do
		echo "$pointer" >$DRIVER/ring
		assert_stat w state waiting
		assert_stat w address none
		trigger_here heads
	done
	ring ring1 >$DRIVER/ring
	assert_stat w state armed
	trigger_here heads n=3
	assert_exact w 3
	assert_stat w skipped 0
}

test_object_that_cannot_be_watched_is_skipped() {
	local pointer skipped=0

	control "add $HEAD,name=w"
	for pointer in 0x400000 0xffffffffffff0000; do
		echo "$pointer" >$DRIVER/ring
		skipped=$((skipped + 1))
		assert_stat w state waiting
		assert_stat w skipped $skipped
		echo 0 >$DRIVER/ring
	done
}

test_object_that_must_not_be_watched_is_skipped() {
	local task skipped=0 object

	while read -r object task; do
		[ "$object" != task: ] || break
	done <$DRIVER/ring
	control "add $HEAD,name=w"
	for object in "$task" "$(cat /sys/module/hwbp/sections/.bss)" "$(hex_add "$(ring ring0)" 6)"; do
		echo "$object" >$DRIVER/ring
		skipped=$((skipped + 1))
		assert_stat w state waiting
		assert_stat w skipped $skipped
	done
	assert_match "$(watch_stat w inexact)" '^skipped(,late)?$'
}

# The store that moves the watch is to the very bytes that it moves to.
test_pointer_that_leads_to_itself() {
	local pointer

	pointer=$(ring pointer)
	control "add hwbp_test_priv->16->0/8:w,name=w"
	echo "$pointer" >$DRIVER/ring
	assert_stat w address "$pointer"
	assert_exact w 0
	ring ring1 >$DRIVER/ring
	assert_stat w address "$(ring ring1)"
	assert_exact w 1
}

test_once_takes_one_slot_and_stays() {
	control "add $HEAD,name=w,follow=once"
	assert_stat w slots 1
	ring ring1 >$DRIVER/ring
	trigger_here heads n=5
	assert_eq "$(events | fields new)" "0xffffffff 0xffffffff 0xffffffff 0xffffffff 0xffffffff"
	assert_stat w inexact none
}

test_once_without_an_object_is_never_armed() {
	echo 0 >$DRIVER/ring
	control "add $HEAD,name=w,follow=once"
	assert_stat w state waiting
	assert_stat w inexact never-armed
}

test_pointer_that_changed_while_disabled() {
	control "add $HEAD,name=w,if=new!=0xffffffff"
	control "disable w"
	ring ring1 >$DRIVER/ring
	control "enable w"
	trigger_here heads n=5
	assert_stat w hits 5
	assert_stat w kept 5
}

test_pointer_that_changed_unseen_is_owned_up_to() {
	control "add $(value_of $DRIVER/page linear)->8/4:w,name=w"
	assert_stat w state waiting
	trigger_here alias value=$(($(ring ring1 | cut -c 1-2,11-) + 0))
	trigger_here alias value=$(($(ring ring1 | cut -c 1-10) + 0)) offset=4
	assert_stat w inexact late
	assert_stat w address "$(hex_add "$(ring ring1)" 8)"
}

test_goes_and_comes_with_its_module() {
	control "add $HEAD,name=w"
	unload hwbp_test
	assert_stat w state pending
	load_driver
	trigger_here heads n=5
	assert_exact w 5
}

test_from_the_api() {
	add_from_driver "$HEAD,name=w,rate=off"
	trigger relink -n 100 --cpus 0
	assert_exact w 100
}

test_saved_list_and_parameter() {
	control "add $HEAD,name=a"
	control "add $HEAD,name=b,follow=once"
	assert_control "add $HEAD,name=a" "add $HEAD,name=b,follow=once"
	unload
	load "watch=$HEAD,name=w"
	trigger_here heads n=5
	assert_exact w 5
}

test_slots_are_counted_and_shown() {
	assert_match "$({ echo "explain $HEAD" >&3 && cat <&3; } 3<>"$HWBP/slots_query")" '^needed: 3$'
	control "add $HEAD,name=w"
	assert_match "$(cat "$HWBP/slots")" "address=$(ring pointer) "
	refused ENOSPC "add $HEAD,name=second" 'follow=once'
	assert_names w
}

test_bad_base_is_refused() {
	refused EINVAL 'add hwbp_test_priv+4->8' 'not aligned as a pointer'
	refused EINVAL 'add hwbp_test_percpu->8' 'per-CPU'
	assert_names
}

# However the moves interleave, the watch ends up where the chain leads.
test_relinking_on_all_cpus() {
	need_cpus 2
	control "add $HEAD,name=w,rate=off,if=new!=0xffffffff"
	trigger relink -n 2000 --cpus all
	control "reset w"
	trigger heads -n $((50 * CPUS)) --cpus all
	assert_stat w kept $((50 * CPUS))
	assert_exact w $((50 * CPUS))
	assert_stat w inexact none
}

test_del_while_relinking() {
	local round

	start_load relink
	for round in 1 2 3 4 5; do
		control "add $HEAD,name=w$round"
		wait_for stat_reaches w$round bound 3
		control "del w$round"
	done
	stop_load
	assert_eq "$(free_slots w)" 4
}

# A CPU that comes or goes runs without the trigger, and could free the object unseen.
test_end_may_be_missed_during_hotplug() {
	local address

	need_hotplug
	control "add hwbp_test:hwbp_test_priv/4:w,name=named"
	address=$(watch_stat named address)
	control "del named"
	control "add $address/4:w,until=hwbp_test_free,name=w"
	assert_stat w skipped 0
	set_cpu 1 0
	set_cpu 1 1
	assert_stat w skipped 1
	assert_stat w bound 1
}
