# SPDX-License-Identifier: GPL-2.0
# A watch on the kernel's command line, as an initramfs arms it.
# append: hwbp.watch=hwbp_test:hwbp_test_init_word/4:w,name=early,dump=oops
# arch: arm64
# races: none

use driver

test_it_sees_a_later_modules_init() {
	modprobe hwbp
	assert_stat early state pending
	modprobe hwbp_test
	assert_exact early 1
	assert_eq "$(fields new <$HWBP/watches/early/recent)" 0x1234
}
