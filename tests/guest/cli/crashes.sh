# SPDX-License-Identifier: GPL-2.0
# From the kernel's own reports to a watch, and from dump=oops back to the hits.
# arch: arm64
# append: kasan_multi_shot slub_debug=PU,hwbp_test_poisoned
# files: docs/walkthrough.md
# races: none

use crashes

test_from_an_oops_to_the_guilty_line() {
	local watch

	need_config KALLSYMS_ALL
	expect_report 'Unable to handle kernel|Oops'
	trigger bug-oops
	save_logs
	watch=$(dmesg | hwbp whatis -q)
	assert_eq "$watch" hwbp_test:hwbp_test_hub+0x10/8:w,dump=oops
	all_logs_give "$watch" whatis -q

	assert_status 0 sh -c "$(sed -n "s/^# \(hwbp watch .*$(echo "$watch" | tr +/ ..) .*\)/\1/p" \
		/src/docs/walkthrough.md)"
	assert_match "$OUTPUT" '^ 50.0% 1  hwbp_test_set_counter\+.*crashes.c:[0-9]+$'
}

test_an_address_of_another_boot_is_not_looked_up() {
	expect_report 'Unable to handle kernel|Oops'
	trigger bug-oops
	dmesg -c >old
	assert_status 1 hwbp whatis --log old
	assert_match "$OUTPUT" "not in this boot's log.* $(hex_add "$(target_address hwbp_test_hub)" 16)"
}

test_an_oops_prints_the_hits_and_report_reads_them() {
	local expected

	expect_report 'Unable to handle kernel|Oops'
	control "add hwbp_test_hub+16/8:w,name=peer,dump=oops,record=regs"
	trigger bug-oops
	save_logs
	assert_match "$(cat dmesg.log)" 'hwbp: recent: .*\\$'
	expected=$(hwbp report $HWBP/watches/peer/recent)
	assert_match "$expected" '^peer: 2 events in the log'
	assert_match "$expected" '^ 50.0% 1  hwbp_test_set_counter\+.*crashes.c:[0-9]+$'
	all_logs_give "$expected" report -

	grep -v 'new=0x5dc' dmesg.log >torn
	assert_status 0 hwbp report torn
	assert_match "$OUTPUT" 'only 1 of the 2 events of peer'
}

test_an_event_that_is_cut_between_two_frames() {
	expect_report 'Unable to handle kernel|Oops'
	control "add hwbp_test_hub+16/8:w,name=peer,dump=oops"
	trigger bug-oops
	dmesg | sed '/new=0x5dc/s/;[^;]*$//' >torn
	assert_status 0 hwbp report torn
	assert_match "$OUTPUT" 'events that are cut off, and left out: 1$'
	assert_match "$OUTPUT" '^peer: 1 event in the log'
}

test_a_write_after_free() {
	local watch=slab:hwbp_test_poisoned+0x30/8:w,while=free,by=hwbp_test_retire,dump=oops

	has_config KASAN_GENERIC || need_config SLUB_DEBUG
	expect_report 'BUG: KASAN|BUG hwbp_test_poisoned|mm/slub.c| at object_err'
	trigger bug-poison --cpus 0
	echo 1 >/sys/kernel/slab/hwbp_test_poisoned/validate || has_config KASAN_GENERIC
	save_logs
	assert_match "$(cat dmesg.log)" 'KASAN|Poison overwritten'
	# With hashed addresses, slub_debug tells only of the first byte.
	grep -qE 'KASAN|0xfff[0-9a-f]+-' dmesg.log || watch=${watch%/8*}/1${watch#*/8}
	all_logs_give heap:hwbp_test,by=hwbp_test_bug_poison,dump=oops whatis -q
	assert_eq "$(hwbp whatis --json --log dmesg.log | jq -r '.other_watches[0]')" "$watch"
	catches "$watch" bug-poison hwbp_test_scribble
}

test_report_reads_what_an_action_has_printed() {
	dmesg -c >/dev/null
	control "add $WORD:w,name=w,action=warn"
	trigger leaf
	wait_for sh -c 'dmesg | grep -q "hwbp: .* el0"'
	dmesg >dmesg.log
	assert_status 0 hwbp report dmesg.log
	assert_match "$OUTPUT" '^w: 1 event in the log'
	assert_match "$OUTPUT" ' w: write .*, hwbp_test_leaf\+[^ ]+ < hwbp_test_middle'
}

test_a_log_without_a_report() {
	assert_status 1 hwbp whatis --log /proc/version
	assert_match "$OUTPUT" 'the log has no oops'
	assert_status 1 hwbp report /proc/version
	assert_match "$OUTPUT" 'has no events'
}
