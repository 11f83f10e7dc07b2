# SPDX-License-Identifier: GPL-2.0
# From the kernel's own reports to the guilty line. The first test has them made, and crashes. The
# others run in the next boot, and have nothing of the first but its serial console.
# arch: arm64
# append: slub_debug=FZU,kmalloc-256 loglevel=7
# boot: alone
# files: tests/driver/acme/main.c
# races: none

use cli
use heap
use slab

setup() {
	setup_heap
}

has_slub_debug() {
	# With random caches, the driver's differs from boot to boot.
	has_config SLUB_DEBUG && ! has_config RANDOM_KMALLOC_CACHES
}

kfence_has_reported() {
	acme serve kzalloc usual read-after-free 1000 1 5000
	dmesg | grep -q 'BUG: KFENCE'
}

test_the_kernel_reports_and_dies() {
	expect_warning 'KFENCE|acme_|BUG kmalloc-256|mm/slub.c'
	set_kfence_interval 0
	if has_slub_debug; then
		echo '<4>slub_debug begins' >/dev/kmsg
		acme serve kzalloc usual before-start 10 10 5000
	fi
	if has_config KFENCE; then
		echo '<4>kfence begins' >/dev/kmsg
		set_kfence_interval 1
		wait_for kfence_has_reported
	fi
	expect_panic 'Kernel panic.*sysrq'
	echo c >/proc/sysrq-trigger
	fail "still running"
}

# leads_to REPORTER BUG FUNCTION STATEMENT
leads_to() {
	local line

	[ -e /previous-console.log ] || fail "this test needs the first one of its file"
	sed -n "/ $1 begins/,\$p" /previous-console.log >log
	assert_eq "$(hwbp whatis -q --log log)" heap:hwbp_acme,by=acme_req_new,dump=oops "$(cat log)"
	assert_status 0 hwbp watch "$(hwbp whatis -q --log log)" -- \
		sh -c "echo serve kzalloc usual $2 10000 500 5000 >/sys/kernel/debug/hwbp_acme/run"
	assert_match "$OUTPUT" '^1 distinct bug:$'
	assert_match "$OUTPUT" "^ +20 hits  [a-z-]+ [a-z]+ in $3\+"
	has_config DEBUG_INFO || return 0
	line=$(grep -nF "$4" /src/tests/driver/acme/main.c | cut -d: -f1)
	assert_match "$OUTPUT" "^ +20 hits  .* in $3\+.*main\.c:$line$"
}

test_from_kfence_to_the_guilty_line() {
	need_config KFENCE
	leads_to kfence read-after-free acme_peek 'return READ_ONCE(req->status);'
}

test_from_slub_debug_to_the_guilty_line() {
	has_slub_debug || skip "needs CONFIG_SLUB_DEBUG, and a cache that is the same in each boot"
	leads_to slub_debug before-start acme_put_byte 'WRITE_ONCE(((u8 *)req)[offset], 0xaa);'
}
