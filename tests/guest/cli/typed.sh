# SPDX-License-Identifier: GPL-2.0
# Names in place of the numbers of a moving watch, and what the command shows of one.
# arch: arm64
# races: none

use cli

XMIT=during=hwbp_test_xmit

setup() {
	load
	load_driver
}

test_no_field_is_named_from_the_middle_of_a_type() {
	assert_status 0 hwbp watch 'hwbp_test_capture.samples+16/64:w' -- hwbp-trigger bug-overrun -n 100
	assert_match "$OUTPUT" 'last: write [0-9]+ bytes?: '
}

test_a_chain_from_dwarf() {
	resolves 'hwbp_test:hwbp_test_priv->ring->head:w' 'hwbp_test:hwbp_test_priv->16->8/4:w'
	assert_status 0 hwbp watch 'hwbp_test_priv->ring->head:w,rate=off' -- \
		hwbp-trigger heads -n 3 --cpus 0
	assert_match "$OUTPUT" '^hwbp_test_priv.ring.head: 3 hits, exact; 1 object watched$'
	assert_match "$OUTPUT" "write 2 -> 3 at offset 8 of $(value_of $DRIVER/ring ring0) by "
}

test_types_from_a_modules_btf() {
	[ -e /sys/kernel/btf/hwbp_test ] || skip "the driver has no BTF (CONFIG_DEBUG_INFO_BTF_MODULES)"
	hide_driver_file
	resolves 'hwbp_test_priv@hwbp_test_priv->ring->tail' 'hwbp_test_priv->16->12/4:rw'
	resolves "arg2->state,$XMIT" "arg2+0x8/4:rw,$XMIT"
	resolves 'retval->id,from=hwbp_test_alloc' 'retval/8:rw,from=hwbp_test_alloc'

	assert_status 1 hwbp add "arg1->state,$XMIT"
	assert_match "$OUTPUT" "^  arg2 is the pointer 'request'$"
	assert_status 1 hwbp add "arg2->state,during=hwbp_test_xmti"
	assert_match "$OUTPUT" 'did you mean hwbp_test_xmit\?'
}

test_a_misspelt_function_of_a_numeric_watch() {
	assert_status 1 hwbp add arg2+8/4:w,during=hwbp_test_xmti
	assert_eq "$(echo "$OUTPUT" | grep 'did you mean')" '  did you mean hwbp_test_xmit?'
}

test_every_output_shows_the_objects() {
	local requests

	requests=$(value_of $DRIVER/frame requests)
	assert_status 0 hwbp add "arg2+8/4:w,$XMIT,name=w,rate=off"
	assert_eq "$OUTPUT" 'w: watching writes to 4 bytes at arg2+0x8, once there is an object'
	trigger xmit-recurse -n 2 --cpus 0

	assert_match "$(hwbp stats)" '^w +waiting .* arg2\+0x8  \(2 bound, 2 skipped\)  \(not exact: skipped'
	assert_match "$(hwbp report)" "at offset 8 of $requests \\(from xmit_each\\+0x"
	assert_eq "$(hwbp report --json | jq -r '[.state, .bound, .skipped,
		(.sites[0].last | .object, .offset, .bound_by[:9])] | join(" ")')" \
		"waiting 2 2 $requests 8 xmit_each"
	assert_eq "$(hwbp stats --prometheus | grep -E '^hwbp_(bound|skipped)|"waiting"')" \
		'hwbp_watch_state{watch="w",state="waiting"} 1
hwbp_bound_total{watch="w"} 2
hwbp_skipped_total{watch="w"} 2'
}

test_a_struct_must_fit_its_slab_cache() {
	need_config DEBUG_INFO_BTF
	[ -d /sys/kernel/slab ] || skip "needs /sys/kernel/slab"
	assert_status 1 hwbp add -n task_struct.pid@slab:kmalloc-256,while=live
	assert_match "$OUTPUT" 'task_struct does not match kmalloc-256: .* there is room for 256$'
}
