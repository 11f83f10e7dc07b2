# SPDX-License-Identifier: GPL-2.0
# Bad input gets the right errno and an explanation, changes nothing and leaks no slot.
# races: none

use control

setup() {
	load
	load_driver
	control "add absent:old"
	FREE=$(all_free_slots)
}

all_free_slots() {
	echo "$(free_slots w) $(free_slots x)"
}

assert_unchanged() {
	assert_control "add absent:old:rw,name=old"
	assert_eq "$(ls $HWBP/watches)" old
	assert_eq "$(all_free_slots)" "$FREE" "free slots"
}

test_entry_has_command_caret_cause_and_remedy() {
	refused EINVAL "add jiffies/3G:w"
	assert_eq "$(echo "$OUTPUT" | sed -E '1s/^\[[0-9]+\.[0-9]{6}\]/[TIME]/')" "$(lines \
		'[TIME] hwbp: EINVAL: the length must be 1 byte to 2 GiB' \
		'  command: add jiffies/3G:w' \
		'                       ^' \
		'  remedy: write a number, with K or M after it if you like, as in ring/64K')"
	assert_unchanged
}

test_entry_holds_no_control_code() {
	refused EINVAL "$(printf 'add\tjiffies,comm=\377\033[2J')" 'terminal escape'
	assert_match "$OUTPUT" 'comm=\\xff\\x1b\[2J$'
	assert_caret '\x1b[2J'
	assert_eq "$(tr -d '\n -~' <$HWBP/error_log | wc -c)" 0 "unprintable bytes"
}

test_log_keeps_the_last_32_and_can_be_emptied() {
	local i

	for i in $(seq 40); do
		echo "bad$i" 2>/dev/null >$HWBP/control || true
	done
	assert_eq "$(sed -n 's/^  command: bad//p' $HWBP/error_log | xargs)" "$(seq 9 40 | xargs)"
	: >$HWBP/error_log
	assert_eq "$(cat $HWBP/error_log)" ""
}

test_bad_syntax() {
	refused EINVAL "watch jiffies" 'unknown command'
	refused EINVAL "add jiffies/0" 'length must be'
	refused EINVAL "add jiffies:write" 'unknown access'
	refused EINVAL "add jiffies/16,if=new==1" 'more than 8 bytes'
	refused EINVAL "add jiffies,cpus=0,4096" 'no such CPU'
	assert_caret 4096
	assert_unchanged
}

test_bad_names() {
	local verb

	refused EEXIST "add $WORD,name=old"
	assert_caret old
	for verb in del enable disable reset; do
		refused ENOENT "$verb unknown"
		assert_caret unknown
	done
	assert_unchanged
}

test_unknown_symbols() {
	refused ENOENT "add no_such_symbol" 'no symbol no_such_symbol in the kernel'
	assert_caret no_such_symbol
	refused ENOENT "add hwbp_test:jiffies" 'no symbol jiffies in hwbp_test'
	refused ENOENT "add vmlinux:hwbp_test_word" 'no symbol hwbp_test_word in vmlinux'
	refused ENOENT "add $WORD,ignore=schedule+no_such_function" 'no function no_such_function '
	assert_caret no_such_function
	assert_unchanged
}

test_shared_name_is_refused_with_its_addresses() {
	local address

	grep -F init_once /proc/kallsyms | awk '$3 == "init_once" { print $1 }' >addresses
	refused EINVAL "add init_once" "$(wc -l <addresses) symbols are named init_once:"
	for address in $(head -n 2 addresses); do
		assert_match "$OUTPUT" "^    0x$address in vmlinux$"
	done
	assert_no_match "$OUTPUT" 'remedy: .*vmlinux:'
	assert_unchanged
}

test_addresses_outside_the_kernel() {
	refused EINVAL "add 0x0" 'kptr_restrict'
	refused EINVAL "add 0x5e1f20a8" 'hashed %p'
	refused EINVAL "add (____ptrval____)" '%px'
	if [ "$ARCH" != armhf ]; then
		refused EINVAL "add 000000005e1f20a8" 'hashed %p'
		refused EINVAL "add 0x7fffdeadb000" 'is in user space'
	fi
	assert_unchanged
}

test_unmapped_address() {
	local end

	echo 1 >/proc/sys/kernel/kptr_restrict
	defer "echo 0 >/proc/sys/kernel/kptr_restrict"
	# vmalloc counts the unmapped page after each area as a part of it.
	end=$(awk -F '[- ]' '/ pages=.* vmalloc/ { print $2; exit }' /proc/vmallocinfo)
	refused EINVAL "add $(hex_add "$end" -8)" 'is not mapped'
	assert_unchanged
}

test_freed_init_memory() {
	refused EINVAL "add start_kernel:x" 'init memory, which was freed'
	if has_config KALLSYMS_ALL; then
		refused EINVAL "add initcall_level_names" 'init memory, which was freed'
	fi
	assert_unchanged
}

test_hwbp_itself() {
	refused EINVAL "add hwbp_spec_parse:x" 'part of hwbp itself'
	refused EINVAL "add $(cat /sys/module/hwbp/sections/.bss)" 'part of hwbp itself'
	assert_unchanged
}

test_thread_info() {
	need_config THREAD_INFO_IN_TASK
	refused EINVAL "add init_task" 'thread_info'
	assert_unchanged
}

test_rcu_state() {
	need_config KALLSYMS_ALL
	need_config TREE_RCU
	refused EINVAL "add rcu_data+8" 'RCU or context-tracking state'
	assert_unchanged
}

test_what_installs_the_slots() {
	[ "$ARCH" = arm64 ] || skip "these are arm64's names"
	refused EINVAL "add arch_uninstall_hw_breakpoint:x" 'code that installs breakpoints'
	! has_config LTO || refused EINVAL "add hw_breakpoint_del:x" 'code that installs breakpoints'
	! has_config KALLSYMS_ALL || refused EINVAL "add bp_on_reg:w" "finds a slot's handler"
	assert_unchanged
}

test_per_cpu_data_needs_proof_that_it_is_not_vital() {
	need_config TREE_RCU
	need_config SMP
	control "add kernel_cpustat/8:w,name=start,enabled=no"
	if has_config KALLSYMS_ALL; then
		control "add kernel_cpustat+8/8:w,name=w,enabled=no"
	else
		refused EINVAL "add kernel_cpustat+8/8:w" 'per-CPU data that has no symbols'
	fi
}

test_beyond_the_per_cpu_area() {
	need_config SMP
	refused EINVAL "add hwbp_test_percpu+0x1000" 'beyond the end of the per-CPU area'
	refused EINVAL "add kstat+0x1000000" 'beyond the end of the per-CPU area'
	assert_unchanged
}

test_breakpoint_sites() {
	need_breakpoints
	refused EINVAL "add jiffies:x" 'not in the text'
	refused EINVAL "add hwbp_test_word:x" 'remedy: use :w or :rw for data'
	refused EINVAL "add schedule/16:x" 'covers one instruction'
	refused EINVAL "add __entry_text_start:x" 'exception entry code'
	refused EINVAL "add __noinstr_text_start:x" 'noinstr'
	if [ "$ARCH" != x86_64 ]; then
		refused EINVAL "add schedule+1:x" 'not aligned'
	fi
	if has_config KPROBES; then
		refused EINVAL "add notify_die:x" 'kprobe blacklist'
	fi
	assert_unchanged
}

test_no_free_slot() {
	echo "fill w" >$DRIVER/slots
	refused ENOSPC "add $WORD"
	echo "release" >$DRIVER/slots
	assert_unchanged
}

test_too_many_watches() {
	control "$(seq 63 | sed 's/.*/add absent:word&/')"
	refused ENOSPC "add absent:word64" 64
	control "$(seq 63 | sed 's/.*/del word&/')"
	assert_unchanged
}
