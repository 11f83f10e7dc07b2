# SPDX-License-Identifier: GPL-2.0
# From a target's name to its address and length.
# races: none

use control

setup() {
	load
	load_driver
}

# resolves WATCH ADDRESS LENGTH
resolves() {
	control "add $1,name=it,record=count"
	assert_eq "$(watch_stat it address) $(watch_stat it length)" "$2 $3" "$1"
	control "del it"
}

test_a_name_that_lto_has_changed() {
	local address name

	need_config LTO_CLANG_THIN
	grep -F -m 1 ' tainted_mask.llvm.' /proc/kallsyms >line
	read -r address _ name <line
	control "add tainted_mask:w,name=short"
	control "add $name:w,name=long"
	assert_eq "$(watch_stat short address) $(watch_stat long address)" "0x$address 0x$address"
}

test_module_symbol_with_or_without_its_module() {
	local at

	at=$(target_address hwbp_test_word)
	resolves hwbp_test_word "$at" 4
	resolves hwbp_test:hwbp_test_word "$at" 4
	resolves hwbp-test:hwbp_test_word+2/2 "$(hex_add "$at" 2)" 2
	resolves "${at#0x}" "$at" 4
}

test_default_length_is_what_is_left_of_the_symbol() {
	local buffer

	need_config KALLSYMS_ALL
	buffer=$(target_address hwbp_test_buffer)
	resolves hwbp_test_buffer "$buffer" 8
	resolves hwbp_test_buffer+126 "$(hex_add "$buffer" 126)" 2
	resolves hwbp_test_buffer+128 "$(hex_add "$buffer" 128)" 4
	resolves vmlinux:linux_proc_banner "$(address_of linux_proc_banner)" 8
}

# Both are exported, the one to all modules and the other to GPL modules only.
test_exported_data_is_the_real_thing() {
	control "add panic_timeout/4:w"
	defer "echo $(cat /proc/sys/kernel/panic) >/proc/sys/kernel/panic"
	echo 7 >/proc/sys/kernel/panic
	assert_eq "$(events | fields new)" 0x7
	control "del all"

	control "add overflowuid/4:w"
	defer "echo 65534 >/proc/sys/kernel/overflowuid"
	echo 9 >/proc/sys/kernel/overflowuid
	assert_eq "$(events | fields new)" 0x9
}

test_unexported_data_without_kallsyms_all() {
	! has_config KALLSYMS_ALL || skip "the kernel has CONFIG_KALLSYMS_ALL"
	refused ENOENT "add linux_proc_banner" 'lacks CONFIG_KALLSYMS_ALL'
	assert_match "$OUTPUT" 'remedy: give the address.*--system-map'
}

test_per_cpu_symbol_of_the_kernel() {
	local target=kstat/4

	# Only ARM counts its timer interrupts there. The others have the system time.
	case $ARCH in x86_64 | ppc64el) target=kernel_cpustat+16/8 ;; esac
	control "add $target:w,name=kstat,record=count"
	wait_for every_cpu_has_hits kstat
}

every_cpu_has_hits() {
	local cpu

	for cpu in $(seq 0 $LAST_CPU); do
		taskset -c "$cpu" sleep 0.01
		[ "$(cpu_stat "$1" "$cpu" HITS)" -gt 0 ] || return 1
	done
}

test_ignore_accepts_a_name_that_only_clones_have() {
	local clone

	# A function that the compiler left only under a name such as f.isra.0.
	need_config CC_IS_GCC
	grep -E -m 20 ' t [a-z_]+\.(isra|constprop)\.0$' /proc/kallsyms >clones
	while read -r _ _ clone; do
		kallsyms_line "${clone%%.*}" >/dev/null || break
	done <clones
	control "add $WORD,ignore=${clone%%.*}"
	control "del all"
	refused ENOENT "add $WORD,ignore=hwbp_test_stor" 'no function hwbp_test_stor '
}

# On most architectures memset is a second name of __memset or the like.
test_ignore_takes_an_alias() {
	local names=memset

	# Without fast string instructions, x86's jumps to another function.
	[ "$ARCH" != x86_64 ] || names=memset+memset_orig
	# So does KASAN's, after its check.
	! has_config KASAN_GENERIC || names=$names+__memset
	control "add hwbp_test_buffer/1:w,ignore=$names"
	trigger_here memset
	trigger_here poke
	assert_stat hwbp_test_buffer kept 1
	assert_ge "$(watch_stat hwbp_test_buffer filtered)" 1 filtered
}
