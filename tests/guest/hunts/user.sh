# SPDX-License-Identifier: GPL-2.0
# user:PID:ADDRESS: the kernel's accesses to the memory of a process.
# arch: arm64
# races: threads_on_all_cpus exit_and_del_race

use arena
use process

setup() {
	load_driver
	load
	need_user_watches
	start_process
}

# watch_user [OFFSET [REST]]: by default the word at 64.
watch_user() {
	control "add user:$PROCESS:0x10000000+${1:-64}/${2:-4:w},name=w"
}

# Such a copy may fault half way, so it is deferred: a hit with a gap, and with no values.
copies_with_mops() {
	has_cpu_feature mops && kernel_at_least 6.15
}

# copy ORDER...: each after the gap of the one before.
copy() {
	local order

	for order; do
		ask "$order"
		wait_for stat_is w state armed
	done
}

assert_copies() {
	assert_stats w "hits=$1" "inexact=$(copies_with_mops && echo gaps || echo none)"
}

test_copy_to_user_at_the_edges() {
	watch_user
	ask read 63 5
	ask read 68 5
	assert_stats w hits=0 exact=yes
	copy 'read 64' 'read 65' 'read 67'
	assert_copies 3
	assert_eq "$(events | fields addr pid)" \
		"0x10000040 $PROCESS 0x10000041 $PROCESS 0x10000043 $PROCESS"
	ask expect 64 0x1000101
}

test_put_user() {
	watch_user
	ask put 60 5
	ask put 68 5
	ask put 64 3
	assert_stats w hits=3 exact=yes
	assert_eq "$(events | fields old new)" '0x0 0x1 0x1 0x2 0x2 0x3'
	ask expect 64 3
}

test_long_copy_is_seen_and_arrives() {
	watch_user 1000
	ask fill 0 4096
	assert_stat w hits 1
	ask expect 1000 0x5a5a5a5a
	ask expect 4092 0x5a5a5a5a
}

test_copy_from_user() {
	watch_user 64 4:r
	ask put 64 5
	ask expect 64 5
	ask write 68 5
	copy 'write 64' 'write 64' 'write 67'
	assert_copies 3
}

test_several_doublewords() {
	watch_user 68 16:w
	copy 'read 67' 'read 68' 'read 72' 'read 83' 'read 84'
	assert_copies 3
}

test_pinned_page_and_process_vm_writev() {
	watch_user
	ask pinned 60 5
	ask pinned 68 5
	ask pinned 64 10
	assert_stats w hits=10 exact=yes
	copy 'child remote 63' 'child remote 64' 'child remote 65'
	assert_copies 12
	ask expect 64 0x101
}

test_proc_pid_mem() {
	watch_user
	printf x | dd of="/proc/$PROCESS/mem" bs=1 seek=$((0x10000041)) conv=notrunc status=none
	assert_stat w exact yes
	# memcpy() may store a byte more than once.
	assert_match "$(events | fields old new)" '^0x0 0x78( 0x78)*$'
	ask expect 64 0x7800
}

test_own_accesses_are_no_hits_and_go_through() {
	watch_user 64 4:rw
	ask store 64 100
	ask exclusive 64 100
	ask expect 64 200
	ask put 64 3
	assert_stats w hits=3 unseen=0
}

test_kernel_is_seen_between_own_stores() {
	watch_user
	for _ in 1 2 3; do
		ask store 64 10
		ask put 64 2
	done
	assert_stats w hits=6 exact=yes
}

# The kernel puts a frame record at the top of the signal's stack, with no system call.
test_signal_frame_after_an_own_store() {
	watch_user 65528 8:w
	ask signal 65528 3
	assert_stats w hits=3 exact=yes
}

test_interrupt_after_an_own_store() {
	watch_user
	ask interrupt 64 10
	assert_stats w hits=10 exact=yes
	ask expect 64 10
}

test_two_processes_with_a_watch_each() {
	local first=$PROCESS

	watch_user
	exec 5>&7 6<&8
	start_process
	control "add user:$PROCESS:0x10000040/4:w,name=second"
	ask store 64 5
	ask put 64 3
	exec 7>&5 8<&6
	ask store 64 5
	ask put 64 4
	assert_stats second hits=3 exact=yes
	assert_stats w hits=4 exact=yes
	assert_eq "$(fields pid <$HWBP/watches/w/recent)" "$first $first $first $first"
}

test_futex_is_a_hit_and_goes_through() {
	watch_user
	ask futex 64
	ask expect 64 1
	assert_ge "$(watch_stat w hits)" 1 hits
	stat_is w exact no || assert_stat w hits 1
}

test_threads_count_and_children_do_not() {
	watch_user
	ask child put 64 5
	ask child store 64 5
	ask child pinned 64 5
	assert_stat w hits 0
	ask thread put 64 3
	ask put 64 2
	ask pinned 64 4
	assert_stats w hits=9 exact=yes
}

test_other_process_at_the_same_address() {
	watch_user
	printf '%s\n' 'put 64 5' 'exclusive 64 5' 'pinned 64 5' 'expect 64 5' | user-buffer >/dev/null
	assert_stats w hits=0 exact=yes
}

# It watches the word at 0.
attach_debugger() {
	user-watch attach "$PROCESS" >stops 7>&- 8<&- &
	DEBUGGER=$!
	wait_for grep -q '^TracerPid:.[1-9]' "/proc/$PROCESS/status"
}

# assert_debugger_stopped TIMES: by the end of the process.
assert_debugger_stopped() {
	end_process
	wait "$DEBUGGER"
	assert_eq "$(cat stops)" "stops: $1 masked: 0"
}

test_debugger_on_the_same_word_misses_nothing() {
	watch_user 0
	attach_debugger
	ask store 0 20
	assert_stat w hits 0
	ask put 0 1
	assert_stat w hits 1
	assert_debugger_stopped 20
}

# The CPU may report the debugger's bytes, and then the kernel calls no handler.
test_copy_that_also_reaches_the_bytes_of_a_debugger() {
	watch_user 4
	attach_debugger
	ask store 0 1
	printf 'store 4 1\nfill 0 8\n' >orders.txt
	cat orders.txt >&7
	await_process
	await_process
	assert_stat w hits 1
	end_process
	wait "$DEBUGGER"
}

test_debugger_on_another_word_costs_no_exactness() {
	watch_user
	attach_debugger
	ask put 64 5
	ask store 0 20
	ask store 64 5
	ask put 64 5
	assert_stats w hits=10 exact=yes
	assert_debugger_stopped 20
}

# What is mapped there afterwards is other memory.
test_ends_with_its_mapping() {
	local verb

	for verb in unmap move exec; do
		watch_user
		ask put 64 2
		ask $verb
		ask map
		ask put 64 5
		ask pinned 64 5
		wait_for stat_is w state ended
		assert_stats w hits=2 exact=yes
		control "del w"
	done
}

test_ends_with_its_process() {
	watch_user
	ask put 64 2
	end_process
	wait_for stat_is w state ended
	start_process
	ask put 64 5
	assert_stats w hits=2 exact=yes
	control "disable w"
	control "enable w"
	assert_stats w hits=2 state=ended
}

test_outlasts_changes_beside_it() {
	watch_user
	# An older kernel copies a pinned page at the first store after this.
	if kernel_at_least 5.19; then
		ask protect 0 1
		ask protect 0 3
	fi
	ask unmap 65536
	ask put 64 2
	ask pinned 64 3
	assert_stats w hits=5 state=armed exact=yes
}

sees_a_pinned_store() {
	ask pinned 64
	stat_reaches w hits 3
}

test_follows_a_page_that_is_replaced() {
	watch_user
	ask discard
	ask put 64 2
	assert_stat w hits 2
	wait_for sees_a_pinned_store
	assert_stats w hits=3 state=armed skipped=1 gaps=0
}

# While the process may not touch the bytes, they have no page to follow.
test_reset_does_not_forget_a_page_that_is_not_followed() {
	watch_user
	ask protect 0 0
	ask discard
	control "reset w"
	assert_stats w mappings=1 inexact=skipped
	ask protect 0 3
	ask put 64 2
	wait_for sees_a_pinned_store
	assert_stats w hits=3 gaps=0
}

test_del_and_unload_leave_the_process_alone() {
	watch_user
	ask put 64 2
	unload
	ask exclusive 64 5
	ask expect 64 7
	end_process
}

test_refusals() {
	refused ENOENT 'add user:4194303:0x10000000/4:w' 4194303
	refused ENOENT 'add user:2:0x10000000/4:w' 'kernel thread'
	refused EINVAL "add user:$PROCESS:0x8000000/4:w" 'no RAM at 0x8000000'
	refused EINVAL "add user:$PROCESS:$(target_address hwbp_test_word)/4:w"
	refused EINVAL "add user:$PROCESS:0x10000000/33:w" 32
	refused EINVAL "add user:$PROCESS:0x1000fffe/4:w" page
	echo "take 3" >$DRIVER/slots
	refused ENOSPC "add user:$PROCESS:0x10000000/4:w"
	assert_names
}

test_threads_on_all_cpus() {
	need_cpus 2
	watch_user
	ask cpus exclusive 64 1000
	ask expect 64 $((1000 * CPUS))
	control "reset w"
	ask cpus put 64 1000
	ask cpus pinned 64 1000
	assert_stats w hits=$((2000 * CPUS)) exact=yes
}

test_exit_and_del_race() {
	for _ in 1 2 3 4 5; do
		watch_user
		echo cpus put 64 300 >&7
		exec 7>&-
		control "del w"
		wait "$PROCESS"
		start_process
	done
}
