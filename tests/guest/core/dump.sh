# SPDX-License-Identifier: GPL-2.0
# dump=oops at a panic, which ends the guest.
# boot: last
# races: none

use driver

test_a_panic_on_another_cpu_prints_the_very_last_write() {
	load_driver
	load buffer_kb=64 "watch=$WORD:w,name=last,dump=oops"
	trigger store -n 3000 --cpus 0
	assert_gt "$(watch_stat last lost)" 0
	expect_panic 'Kernel panic.*asked to' 'hwbp: the last 16 events of watch last:' \
		'hwbp: recent: .* cpu=0 .* new=0xba9 ' 'hwbp: recent: .* new=0xbb8 pc=hwbp_test_store' \
		'hwbp: their lengths:( [1-9][0-9]+)+\.'
	trigger panic --cpus $LAST_CPU
	fail "still running"
}
