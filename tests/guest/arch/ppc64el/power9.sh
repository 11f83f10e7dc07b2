# SPDX-License-Identifier: GPL-2.0
# On POWER9 the kernel keeps the slot off until it is told otherwise.
# model: power9

use driver

test_watch_is_refused_until_the_dawr_is_forced_on() {
	load_driver
	load
	refused ENODEV "add $WORD:w" 'on POWER9 the kernel keeps the DAWR off'
	assert_match "$OUTPUT" 'remedy: write Y to powerpc/dawr_enable_dangerous'

	echo Y >/sys/kernel/debug/powerpc/dawr_enable_dangerous
	control "add $WORD:w,name=w"
	trigger store -n 100 --cpus all
	assert_exact w 100
}
