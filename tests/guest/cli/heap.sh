# SPDX-License-Identifier: GPL-2.0
# What the command makes of a heap watch.
# arch: arm64
# races: none

use cli
use heap

RUN=/sys/kernel/debug/hwbp_acme/run

setup() {
	setup_heap
}

# serve BUG: a command that makes 20 such bugs among 200 requests.
serve() {
	echo "echo serve kzalloc usual $1 200 10 5000 >$RUN"
}

# OUTPUT has one whole report of the writes after free.
assert_report() {
	assert_eq "$(echo "$OUTPUT" | grep -c '^BUG: ')" 1 "reports in $OUTPUT"
	assert_match "$OUTPUT" '^BUG: use-after-free write in acme_complete\+0x[0-9a-f]+\[hwbp_acme\]$'
	assert_match "$OUTPUT" '^Write of 4 bytes at 0x'
	assert_match "$(echo "$OUTPUT" | grep -A1 '^Allocated by:$')" '^  acme_req_new\+'
	assert_match "$(echo "$OUTPUT" | grep -A1 '^Freed .* earlier by:$')" '^  acme_req_free\+'
	has_config DEBUG_INFO || return 0
	assert_match "$OUTPUT" '^  acme_complete\+.*\.c:[0-9]+'
	assert_match "$OUTPUT" '^That is byte 8 \(\.status\) of the 198-byte struct acme_req at 0x'
}

test_a_quiet_watch_has_the_report_too() {
	assert_status 0 hwbp watch --quiet heap:hwbp_acme -- sh -c "$(serve write-after-free)"
	assert_report
	assert_match "$OUTPUT" '^ +20 hits  use-after-free write in acme_complete\+'
}

test_watch_on_the_busy_driver() {
	assert_status 0 hwbp watch heap:hwbp_acme -- \
		sh -c "echo serve kzalloc usual write-after-free 10000 500 5000 >$RUN"
	assert_report
	assert_match "$OUTPUT" '^ +20 hits  use-after-free write in acme_complete\+'
}

test_nothing_found_says_how_far_that_holds() {
	assert_status 0 hwbp watch heap:hwbp_acme -- sh -c "$(serve none)"
	assert_match "$OUTPUT" '^hwbp_acme: 0 hits, exact; 200 objects watched'
	assert_match "$OUTPUT" '^  no bug found; [0-9,]+ rightful accesses checked$'
	assert_match "$OUTPUT" '^  no freed object was reused'
}

test_report_json_and_metrics() {
	local bug

	hwbp add heap:hwbp_acme,name=w >out
	for bug in write-after-free before-start double-free; do
		sh -c "$(serve $bug)"
	done
	hwbp report --json >json
	assert_eq "$(jq -r '.bugs[] | .bug, .hits, .first.offset, .allocated_by[0].function' json | xargs)" \
		'after-free 20 8 acme_req_new before-start 20 -1 acme_req_new double-free 20 0 acme_req_new'
	assert_match "$(hwbp report)" '^BUG: double free in acme_'
	assert_match "$(hwbp stats --prometheus)" '^hwbp_checked_total\{watch="w"\} [1-9]'
}

test_report_from_the_log_of_an_action() {
	dmesg -c >/dev/null
	control "add heap:hwbp_acme,name=w,action=warn"
	acme serve kzalloc usual write-after-free 10 10 5000
	wait_for sh -c 'dmesg | grep -q freed_by='
	control "del w"
	dmesg >log
	assert_status 0 hwbp report log
	assert_report
}

test_report_from_the_dump_at_an_oops() {
	echo 0 >/proc/sys/kernel/panic_on_oops
	defer "echo 1 >/proc/sys/kernel/panic_on_oops"
	expect_warning 'Unable to handle kernel|Oops'
	dmesg -c >/dev/null
	control "add heap:hwbp_acme,name=w,dump=oops"
	sh -c "$(serve write-after-free)"
	trigger bug-oops
	dmesg >log
	assert_status 0 hwbp report log
	assert_report
	assert_match "$OUTPUT" '^ +16 hits  use-after-free write in acme_complete\+'
	assert_no_match "$OUTPUT" warning
}

test_whatis_knows_an_object_of_the_arena() {
	local object

	control "add heap:hwbp_acme,name=w"
	acme serve kzalloc usual write-after-free 10 10 5000
	object=$(events | sed -n 's/.* object=\([^ ]*\) .*/\1/p')
	hwbp whatis --json "$(hex_add "$object" 8)" >json
	assert_eq "$(jq -r '.kind, .object, .offset, .size, .use, .lasting_watch' json | xargs)" \
		"heap $object 8 198 free heap:hwbp_acme,by=acme_req_new"
	assert_match "$(hwbp whatis "$(hex_add "$object" 198)")" \
		' is byte 198 of a freed object .*, allocated by acme_req_new\+.*, freed by acme_req_free\+'
}
