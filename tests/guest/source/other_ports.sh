# SPDX-License-Identifier: GPL-2.0
# A port that lacks a source refuses it by name.
# arch: x86_64 ppc64el armhf
# races: none

use control

test_pointer_is_refused() {
	load_driver
	load
	refused EOPNOTSUPP 'add hwbp_test_priv->16/4:w' 'following a pointer with -> is for arm64 only'
	assert_names
}

test_call_is_refused() {
	load
	refused EOPNOTSUPP 'add arg1/4:w,during=vfs_read' 'during, from and until are for arm64 only'
	assert_names
}

test_callers_registers_and_whatis_are_refused() {
	load
	refused EOPNOTSUPP 'add jiffies/4:w,caller=vfs_read' 'ignore_caller are for arm64 only'
	refused EOPNOTSUPP 'add jiffies/4:w,record=regs' 'record=regs is for arm64 only'
	assert_status 1 hwbp whatis 0x1000
	assert_match "$OUTPUT" 'whatis is for arm64 only'
	assert_names
}

test_slab_is_refused() {
	load
	refused EOPNOTSUPP 'add slab:kmalloc-256/4:w,while=free' 'slab: is for arm64 only'
	assert_names
}

test_ranges_and_mappings_are_refused() {
	load
	refused EINVAL 'add jiffies/33:w' 'must be 1 to 32 bytes, and is 33: ranges are for arm64 only'
	refused EOPNOTSUPP 'add phys:0x1000/4:w' 'phys: and aliases=all are for arm64 only'
	refused EOPNOTSUPP 'add jiffies:w,aliases=all' 'phys: and aliases=all are for arm64 only'
	assert_names
}

test_arrays_locks_polling_and_processes_are_refused() {
	load
	refused EOPNOTSUPP 'add kmalloc_caches[*4]->0/4:w' 'for arm64 only'
	refused EOPNOTSUPP 'add jiffies/4:w,unlocked=raw_spinlock:jiffies_lock' 'unlocked.* for arm64 only'
	refused EOPNOTSUPP 'add jiffies/4:w,poll=1ms' 'poll.* for arm64 only'
	refused EOPNOTSUPP 'add user:1:0x400000/4:w' 'user:.* for arm64 only'
	assert_names
}

test_turns_work_everywhere() {
	local i

	load_driver
	load
	for i in 0 1 2 3 4; do
		control "add hwbp_test_buffer+$((16 * i))/1:w,name=v$i,share=yes"
	done
	for i in 0 1 2 3 4; do
		wait_for stat_reaches "v$i" share_percent 1
		wait_for stat_reaches "v$i" gaps 1
	done
}
