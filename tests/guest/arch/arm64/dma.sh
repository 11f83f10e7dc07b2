# SPDX-License-Identifier: GPL-2.0
# DMA buffers on a board without coherent DMA, and copies to a user buffer that is watched too.
# races: none

use driver

setup() {
	load_driver
	load
	LINEAR=$(value_of $DRIVER/dma linear)
}

# receive OFFSET: the device writes the first word, and the line at OFFSET is invalidated.
receive() {
	local handler

	handler=$(awk '$3 == "do_watchpoint" || $3 == "watchpoint_handler" { print $1; exit }' \
		/proc/kallsyms)
	trigger_here dma-receive "value=0x$handler" "offset=$1"
}

test_invalidation_is_no_hit_and_hides_no_change() {
	local options

	for options in record=values rearm=step rearm=irq_work; do
		control "add $LINEAR/4:w,name=w,$options"
		receive 0
		assert_exact w 0
		assert_stat w unseen 1
		control "del w"
	done
}

# A core may trap an invalidation anywhere in the same 2 KiB.
test_invalidation_of_another_line_is_no_gap() {
	control "add $LINEAR/4:w,name=w"
	receive 1024
	assert_exact w 0
}

test_uncached_ram_is_no_device() {
	control "add $(hex_add "$(value_of $DRIVER/dma uncached)" 8)/4:w,name=w"
	trigger_here dma-fill value=0x1234
	assert_exact w 3
	assert_eq "$(events | fields old new)" "0x0 0x1234 0x1234 0x12 0x12 0x0"
}

# One MOPS instruction makes both accesses, and the kernel steps it for the user's watchpoint.
test_copy_to_a_watched_user_buffer_is_seen() {
	control "add $(hex_add "$LINEAR" 2048)/1:r,name=w"
	perf stat -e mem:0x10000000/4:w:u user-watch read 4096 <$DRIVER/dma_data 2>/dev/null
	assert_stat w hits 1
}
