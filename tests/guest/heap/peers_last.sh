# SPDX-License-Identifier: GPL-2.0
# The cases of KASAN's that a heap watch catches, but after which the guest is of no more use.
# arch: arm64
# races: none
# tools: peers
# boot: last

use peers

test_kasan_caught() {
	setup_peers
	# Each leaks an object, which keeps hwbp loaded. The check that fails is that krealloc() of a
	# freed object returns NULL, which is KASAN's own doing.
	cases <<-END
		kmalloc_large_invalid_free 1/1
		krealloc_uaf 2/2 1
	END

	# A bad access is reported and then made, so this one would go on through all memory.
	control "del w"
	control "add heap:hwbp_peers,name=w,action=panic"
	expect_panic 'bug=(past-end|before-start)' kmalloc_memmove_negative_size 'Kernel panic.*hwbp'
	echo kmalloc_memmove_negative_size >$PEER_RUN
}
