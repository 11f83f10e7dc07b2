# SPDX-License-Identifier: GPL-2.0
# A healthy kernel uses no object after its free, so any hit on its own caches is a false one.
# APPEND=BINDINGS=10000 makes it long.
# arch: arm64
# races: kmalloc_caches caches_of_processes caches_of_files caches_of_the_network
# timeout: 900

use control
use stall

KMALLOC='kmalloc-8 kmalloc-16 kmalloc-64 kmalloc-128 kmalloc-192 kmalloc-256 kmalloc-512 kmalloc-1k
	kmalloc-4k'
PROCESS='task_struct+1024/64 mm_struct vm_area_struct anon_vma_chain maple_node signal_cache
	files_cache fs_cache pid sigqueue'
FILE='dentry names_cache seq_file shmem_inode_cache proc_inode_cache radix_tree_node
	file_lock_cache eventpoll_epi eventpoll_pwq'
NETWORK='skbuff_head_cache skbuff_fclone_cache skbuff_small_head sock_inode_cache UDP UNIX-STREAM
	tcp_bind_bucket'

setup() {
	need_config TRACING
	load
	! has_config INET || { ip link set lo up && defer ip link set lo down; }
}

# Some caches came or went with a version, or have become SLAB_TYPESAFE_BY_RCU.
can_be_watched() {
	local typesafe=1

	# Its own objects go by kfree_rcu(), unseen. Only those of a cache merged with it are bound.
	[ "$1" != eventpoll_epi ] || [ -L "/sys/kernel/slab/$1" ] || return 1
	[ -e "/sys/kernel/slab/$1" ] && read -r typesafe <"/sys/kernel/slab/$1/destroy_by_rcu"
	[ "$typesafe" = 0 ]
}

# Watch whole objects for any access, in two caches at a time.
assert_no_hits() {
	local cache batch='' watched=0 load

	churn &
	churn-objects &
	load=$!
	for cache; do
		can_be_watched "${cache%+*}" || continue
		control "add slab:$cache:rw,name=${cache%+*},while=free,hold=1ms"
		batch="$batch ${cache%+*}"
		watched=$((watched + 1))
		[ $((watched % 2)) = 1 ] || finish_batch
	done
	finish_batch
	! has_exited "$load" || fail "the load has ended"
	note "$watched of $# caches"
	assert_ge $((2 * watched)) $# "twice the caches that were watched"
}

finish_batch() {
	local name

	for name in $batch; do
		wait_for stat_reaches "$name" bound "${BINDINGS:-10}"
	done
	for name in $batch; do
		stat_is "$name" hits 0 || fail "$name: $(cat "$HWBP/watches/$name/sites")"
		control del "$name"
	done
	batch=
}

test_kmalloc_caches() {
	assert_no_hits $KMALLOC
}

test_caches_of_processes() {
	assert_no_hits $PROCESS
}

test_caches_of_files() {
	assert_no_hits $FILE
}

test_caches_of_the_network() {
	need_config INET
	assert_no_hits $NETWORK
}

test_no_cache_stalls_the_load() {
	local cache used=0

	time_unwatched churn-objects 3
	for cache in $KMALLOC $PROCESS $FILE $NETWORK; do
		can_be_watched "${cache%+*}" || continue
		control "add slab:$cache:rw,name=w,while=free"
		timed churn-objects 3
		assert_no_stall "slab:$cache"
		stat_is w hits 0 || fail "$cache: $(cat "$HWBP/watches/w/sites")"
		stat_is w bound 0 || used=$((used + 1))
		control del w
	done
	note "$used caches had objects"
	assert_enough $used 28
}
