# SPDX-License-Identifier: GPL-2.0
# Which objects a heap watch takes, which accesses it keeps, and where they are told.
# arch: arm64
# races: none

use heap
use trace

setup() {
	setup_heap
}

test_by_takes_one_functions_objects() {
	control "add heap:hwbp_acme,name=w,by=acme_new_copy+acme_new_by_tail_call"
	acme serve kzalloc usual none 7 1 0
	acme serve kmemdup usual none 10 1 0
	acme serve tail usual none 100 1 0
	assert_eq "$(stats_of w bound skipped)" "110 0"
}

test_size_takes_some_sizes() {
	control "add heap:hwbp_acme,name=w,size=10-19"
	acme strings 30
	assert_eq "$(stats_of w bound skipped)" "20 0"
}

test_built_in_code() {
	control "add heap:vmlinux,name=w,by=alloc_pipe_info"
	: | :
	stats_of w hits bound skipped live >found
	assert_eq "$(cat found)" "0 2 0 0"
}

test_task_is_never_moved() {
	local caller=dup_task_struct

	grep -q " $caller$" /proc/kallsyms || caller=copy_process
	control "add heap:vmlinux,name=w,by=$caller,size=2000-100000"
	(:)
	assert_stat w bound 0
	assert_ge "$(watch_stat w skipped)" 1
}

test_writes_only() {
	control "add heap:hwbp_acme:w,name=w"
	hunt kzalloc usual read-after-free
	hunt kzalloc usual write-after-free
	assert_eq "$(stats_of w hits checked)" "20 2000"
}

test_reads_only() {
	control "add heap:hwbp_acme:r,name=w"
	hunt kzalloc usual write-after-free
	hunt kzalloc usual read-after-free
	assert_eq "$(bugs)" "20 after-free r acme_peek 8 198 acme_req_new acme_req_free"
}

test_field_of_all_objects() {
	control "add heap:hwbp_acme+8/4:w,name=w,while=live,by=acme_req_new,if=new==0xdead"
	acme keep kzalloc 500
	acme touch 600
	acme release
	# Its store after the free is no hit, and those of acme_submit() are filtered.
	hunt kzalloc usual write-after-free
	assert_eq "$(stats_of w hits kept bound)" "800 600 700"
	events >hits
	assert_match "$(head -n 1 hits | fields size new offset bound_by)" \
		'^4 0xdead 8 acme_req_new\+'
	assert_nothing_missed
}

test_field_is_counted_from_the_end_of_a_devres_header() {
	control "add heap:hwbp_acme+8/4:w,name=w,while=live"
	acme keep devm 3
	acme touch 5
	assert_stat w hits 5
}

test_warning_tells_the_story() {
	control "add heap:hwbp_acme,name=w,action=warn"
	acme serve kzalloc usual write-after-free 1 1 0
	wait_for logged 'freed_by=acme_req_free\+'
	logged 'hit: watch=w .* offset=8 bug=after-free object_size=198 freed_ns=[1-9]'
	logged 'allocated_by=acme_req_new\+'
}

logged() {
	dmesg | grep -qE "hwbp: .*$1"
}

test_trace_event_tells_the_story() {
	control "add heap:hwbp_acme,name=w"
	start_ftrace
	acme serve kzalloc usual write-after-free 1 1 0
	assert_eq "$(traced)" "$(events | cut -d' ' -f2-)"
}

test_refusals() {
	refused EINVAL "add heap:hwbp" 'its own heap'
	refused ENOENT "add heap:hwbp_acme,by=absent" 'no function absent'
	assert_names
	unload
}

test_no_slot_gets_a_remedy_that_a_heap_watch_can_use() {
	local i

	for i in 0 1 2 3; do
		control "add hwbp_test_buffer+$((16 * i))/1:w,name=v$i"
	done
	refused ENOSPC "add heap:hwbp_acme" 'remedy: '
	assert_no_match "$OUTPUT" 'share=yes|shorten|one range' error_log
}
