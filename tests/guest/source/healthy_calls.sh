# SPDX-License-Identifier: GPL-2.0
# Watches on the calls of a healthy kernel's own functions, under load, must blame nobody and
# stall nothing. With the caches of slab_healthy.sh, at least a hundred are watched at work.
# arch: arm64
# races: none
# timeout: 400

use control
use stall

# These sleep, recurse, run in interrupts, end in tail calls, free their argument or never return.
FORK='kernel_clone copy_process dup_mm dup_fd copy_page_range wake_up_new_task do_exit __schedule
	schedule_timeout try_to_wake_up do_wait kernel_wait4 release_task do_notify_parent exit_mmap
	free_pgtables unmap_vmas handle_mm_fault do_wp_page __mmdrop free_task put_cred_rcu
	vm_area_free put_files_struct free_pid sched_fork copy_creds exit_files exit_fs exit_signals
	anon_vma_fork unlink_anon_vmas mmput mm_release exit_mm_release
	perf_event_init_task perf_event_exit_task __pte_alloc vm_area_dup'
FILE='do_sys_openat2 path_openat do_filp_open do_file_open filename_lookup link_path_walk
	vfs_read vfs_write vfs_statx vfs_rename do_renameat2 vfs_unlink iterate_dir d_alloc_parallel
	generic_perform_write truncate_inode_pages_range __fput putname dput __dentry_kill evict
	pipe_read pipe_write free_pipe_info seq_read_iter single_release vfs_open do_dentry_open
	filp_close path_put iput d_instantiate'
NETWORK='__sys_socket __sys_sendto __sys_recvfrom sock_close sk_free __sk_destruct raw_sendmsg
	raw_recvmsg ip_append_data ip_route_output_flow ip_finish_output2 __dev_queue_xmit
	net_rx_action process_backlog __netif_receive_skb_one_core ip_rcv ip_local_deliver icmp_rcv
	icmp_reply __alloc_skb consume_skb skb_release_data kfree_skbmem skb_free_datagram
	inet_sendmsg inet_release ip_output ip_push_pending_frames netif_rx skb_clone sock_wfree'
ALLOCATOR='^  0x[0-9a-f]+ _*(kfree|kmem_cache_(alloc|free)|kmalloc|slab_(alloc|free))'

setup() {
	load
}

fork_load() {
	(:)
	(:)
}

file_load() {
	echo data >"a$1"
	mv "a$1" "b$1"
	echo ./* | cat - "b$1" /proc/uptime >/dev/null
	rm "b$1"
}

network_load() {
	ping -c 1 127.0.0.1 >/dev/null
}

run_twice_at_once() {
	$1 1 &
	$1 2
	wait $!
}

# aim WATCH LOAD: leaves the watch's stats in STATS and its sites in SITES. False if it is refused.
aim() {
	echo "add $1,name=w" >$HWBP/control 2>/dev/null || return 1
	timed run_twice_at_once "$2"
	assert_no_stall "$1"
	STATS=$(cat $HWBP/watches/w/stats)
	SITES=$(cat $HWBP/watches/w/sites)
	control "del w"
	case $STATS in *"bound: 0"*) ;; *) BOUND=1 ;; esac
}

# aim_at_each LOAD FUNCTION...: no kernel has every function, or a canary in each, and not every
# first argument is a pointer.
aim_at_each() {
	local load="$1" function STATS SITES VALUE BOUND called=0

	shift
	time_unwatched run_twice_at_once "$load"
	for function; do
		BOUND=0
		if aim "canary:w,during=$function" "$load"; then
			find_value "$STATS" hits
			[ "$VALUE" = 0 ] || fail "the canary of $function: $SITES"
		fi
		if aim "arg1/64:w,during=$function" "$load"; then
			assert_no_match "$SITES" "$ALLOCATOR" "the argument of $function"
		fi
		called=$((called + BOUND))
	done
	note "$called of $# functions had calls"
	assert_enough $called 24
}

# shellcheck disable=SC2086
test_forks() {
	aim_at_each fork_load $FORK
}

# shellcheck disable=SC2086
test_files() {
	aim_at_each file_load $FILE
}

# shellcheck disable=SC2086
test_network() {
	need_config INET
	defer "ip link set lo down"
	ip link set lo up
	aim_at_each network_load $NETWORK
}
