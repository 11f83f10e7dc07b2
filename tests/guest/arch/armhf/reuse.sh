# SPDX-License-Identifier: GPL-2.0
# A watch must not come to lie on the kernel's way to the handler after it was accepted.

use driver

setup() {
	load_driver
	load
}

# Stacks are 8 KiB, at multiples of 16 KiB, and each exception from user space saves at the top.
test_memory_that_becomes_a_stack_is_let_go() {
	local top tasks=0

	need_config VMAP_STACK
	make_address vmalloc-large
	top=$(printf '0x%x' $(((ADDRESS + 0x7fff) / 0x4000 * 0x4000 + 0x2000 - 64)))
	control "add $top/4:w,name=w,record=count"
	assert_stat w gaps 0
	echo recycle >$DRIVER/address

	until stat_reaches w gaps 1; do
		[ $((tasks += 8)) -le 400 ] || fail "no task got the stack at $top"
		for _ in 1 2 3 4 5 6 7 8; do
			tail -f /dev/null &
		done
	done
	assert_stat w exact no
	control "disable w"
	refused EINVAL "enable w" 'is in a kernel stack'
}

test_a_watch_cannot_move_to_a_stack() {
	local stack

	read -r stack <$DRIVER/stack
	defer "echo del >$DRIVER/api"
	echo "add $(target_address hwbp_test_buffer) 4 :w,name=w" >$DRIVER/api
	if echo "move $stack" 2>/dev/null >$DRIVER/api; then
		fail "the watch moved to $stack"
	fi
	assert_stat w address "$(target_address hwbp_test_buffer)"
}
