# SPDX-License-Identifier: GPL-2.0
# Fields from BTF and DWARF, symbols from a System.map, and source lines.
# files: tests/driver/bugs.c
# races: none

use cli

PORT=hwbp_test:hwbp_test_port

setup() {
	load
	load_driver
}

test_fields_from_a_modules_btf() {
	[ -e /sys/kernel/btf/hwbp_test ] || skip "the driver has no BTF (CONFIG_DEBUG_INFO_BTF_MODULES)"
	hide_driver_file
	resolves hwbp_test_port.link.mtu@0x1000:w 0x100c/4:w
	resolves "hwbp_test_port.queue[3].tail@$PORT" "$PORT+0x22/2:rw"
	resolves "hwbp_test_queue.tail@$PORT+20/1" "$PORT+0x16/1:rw"

	assert_status 0 hwbp add "hwbp_test_port.link.duplex@$PORT:w"
	assert_match "$OUTPUT" 'its mask in the values is 0x6$'
	assert_stat hwbp_test_port.link.duplex address "$(hex_add "$(target_address hwbp_test_port)" 16)"

	assert_status 1 hwbp add "hwbp_test_port.sped@$PORT"
	assert_match "$OUTPUT" 'did you mean speed\?'
	assert_status 1 hwbp add "hwbp_test_prot.speed@$PORT"
	assert_match "$OUTPUT" 'did you mean hwbp_test_port\?'
}

test_an_untyped_variable_gets_the_form_to_type() {
	need_config DEBUG_INFO_BTF
	assert_status 1 hwbp add init_uts_ns.name.nodename
	assert_match "$OUTPUT" 'neither BTF nor DWARF knows the type of init_uts_ns'
	assert_match "$OUTPUT" 'perhaps uts_namespace.name.nodename@init_uts_ns$'
}

test_a_kernel_without_btf_says_so() {
	! has_config DEBUG_INFO_BTF || skip "the kernel has CONFIG_DEBUG_INFO_BTF"
	assert_status 1 hwbp add uts_namespace.name.nodename@init_uts_ns
	assert_match "$OUTPUT" 'this kernel has no BTF \(CONFIG_DEBUG_INFO_BTF\)'
}

test_a_per_cpu_variable_from_btf() {
	need_config DEBUG_INFO_BTF_MODULES
	need_config KALLSYMS_ALL
	assert_status 0 hwbp add -n runqueues.nr_switches
	assert_match "$OUTPUT" '^add runqueues\+0x[0-9a-f]+/8:rw,name=runqueues.nr_switches$'
}

test_a_symbol_with_a_dot_is_no_field() {
	local symbol

	symbol=$(grep -m 1 -oE ' [a-z_]+\.(constprop|isra|part|llvm)\.[0-9]+$' /proc/kallsyms)
	resolves "${symbol# }+4" "${symbol# }+0x4:rw"
}

test_a_long_field_is_refused_with_what_fits() {
	local field=uts_namespace.name.nodename@init_uts_ns fits

	need_config DEBUG_INFO_BTF
	reload_without_masks
	assert_status 1 hwbp add $field:w
	assert_match "$OUTPUT" 'nodename is 65 bytes long|and is 65: hwbp was loaded with masks=0'
	fits=$(echo "$OUTPUT" | sed -n "s|.*longest length that fits now is \([0-9]*\): $field/\1:w$|\1|p")
	assert_eq "$(watch_names)" ''
	assert_status 1 hwbp add "$field/$((fits + 1)):w"
	assert_status 0 hwbp add "$field/$fits:w"
}

test_finding_what_fits_arms_nothing() {
	need_breakpoints
	need_config DEBUG_INFO_BTF
	reload_without_masks
	control "add hw_breakpoint_event_init:x,name=arms,record=count"
	control reset arms
	assert_status 1 hwbp add uts_namespace.name.nodename@init_uts_ns:w
	assert_match "$OUTPUT" 'the longest length that fits now is'
	assert_stat arms hits 0
	# On arm64 it is the module that refuses the length.
	assert_eq "$(grep '^\[' "$HWBP/error_log" | grep -v masks=0)" ''
}

test_a_pointer_is_not_its_struct() {
	assert_status 1 hwbp add hwbp_test_request.status@hwbp_test:freed_request
	assert_eq "$OUTPUT" "hwbp: freed_request is a pointer, not the hwbp_test_request itself
  for what a pointer points to, write hwbp_test_request@hwbp_test:freed_request->status"
	assert_status 1 hwbp add "hwbp_test_port.speed@$PORT.link"
	assert_match "$OUTPUT" 'not match hwbp_test_port.link: the type has 36 bytes, and there is room for 8$'
	assert_eq "$(watch_names)" ''

	assert_status 0 hwbp add -n "hwbp_test_queue.tail@$PORT.queue[1]"
	assert_eq "$OUTPUT" "add $PORT+0x1a/2:rw,name=hwbp_test_queue.tail"
	assert_status 0 hwbp add -n "hwbp_test_queue.tail@$PORT+8"
	assert_match "$OUTPUT" '^hwbp: warning: hwbp_test_port has no hwbp_test_queue at offset 8$'
}

test_an_untyped_pointer_is_too_small_for_its_struct() {
	need_config DEBUG_INFO_BTF
	need_config KALLSYMS_ALL
	assert_status 1 hwbp add task_struct.flags@kthreadd_task
	assert_match "$OUTPUT" '^hwbp: task_struct does not match kthreadd_task: the type has '
	assert_eq "$(watch_names)" ''
}

# Only its file knows the name on a kernel without CONFIG_KALLSYMS_ALL, such as 6.1.
test_a_static_variable_of_a_module() {
	local address target

	address=$(target_address hwbp_test_untouched)
	hide_driver_file
	for target in hwbp_test:hwbp_test_untouched hwbp_test_untouched; do
		assert_status 0 hwbp add -m hwbp_test.ko $target:w
		assert_stat hwbp_test_untouched address "$address"
		assert_stat hwbp_test_untouched length 8
		control del all
	done
	resolves "$PORT:w" "$PORT:w" -m hwbp_test.ko
}

test_a_field_is_refused_for_lack_of_slots() {
	reload_without_masks
	echo "fill w" >"$DRIVER/slots"
	echo "release 1" >"$DRIVER/slots"
	assert_status 1 hwbp add "$PORT.queue:w"
	assert_match "$OUTPUT" 'ENOSPC'
	assert_match "$OUTPUT" "fits now is 4: $PORT.queue/4:w$"
}

test_fields_and_lines_from_dwarf() {
	local line

	resolves "hwbp_test_port.queue.1.tail" "hwbp_test_port+0x1a/2:rw"
	hide_driver_file
	assert_status 0 hwbp watch -m hwbp_test.ko "$PORT.speed:w" -- hwbp-trigger bug-overflow
	line=$(grep -n 'WRITE_ONCE(port->speed' /src/tests/driver/bugs.c)
	assert_match "$OUTPUT" "hwbp_test_set_speed\+[^ ]+  [^ ]*bugs.c:${line%%:*}$"
	line=$(grep -n 'hwbp_test_set_speed(&' /src/tests/driver/bugs.c)
	assert_match "$OUTPUT" "hwbp_test_bug_overflow\+[^ ]+  [^ ]*bugs.c:${line%%:*}$"
}

test_files_of_other_code_are_refused() {
	assert_status 1 hwbp report --vmlinux "$MODULES/hwbp_test.ko"
	assert_match "$OUTPUT" 'its build ID is [0-9a-f]+, and that of the running kernel is'
	cp "$MODULES/hwbp_test.ko" hwbp.ko
	assert_status 1 hwbp report --module hwbp.ko
	assert_match "$OUTPUT" 'that of the running hwbp is'
	assert_status 1 hwbp report --vmlinux /src/VERSION
	assert_match "$OUTPUT" 'cannot use /src/VERSION: .*ELF'
}

test_system_map() {
	local map address

	map=/boot/System.map-$(uname -r)
	defer "rm -f $map"
	address=$(target_address hwbp_test_word)
	{ cat /proc/kallsyms; echo "${address#0x} d only_in_map"; } | untidy-map >"$map"

	assert_status 0 hwbp watch only_in_map/4:w -- hwbp-trigger store -n 2
	assert_match "$OUTPUT" "^only_in_map: watching writes to 4 bytes at $address$"
	assert_match "$OUTPUT" '^only_in_map: 2 hits, exact$'

	head -n 1000 "$map" >short.map
	assert_status 1 hwbp add --system-map short.map only_in_map
	assert_match "$OUTPUT" '^hwbp: cannot use short.map: it (lacks|gives no address)'
	assert_eq "$(watch_names)" ''
}
