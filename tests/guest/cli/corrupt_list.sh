# SPDX-License-Identifier: GPL-2.0
# From a corrupt list to a watch. The kernel may call BUG(), after which it has more to warn of.
# arch: arm64
# boot: last
# races: none

use crashes

test_the_watch_catches_the_writer() {
	local watch=slab:hwbp_test_node+0x18/8:w,while=live,dump=oops

	need_config DEBUG_LIST
	kernel_at_least 5.17 || skip "this kernel does not say which node is corrupt"
	expect_report 'list_del corruption|list_de[bl]|Oops|context_tracking|__switch_to'
	trigger bug-list
	save_logs
	all_logs_give $watch whatis -q
	catches $watch bug-list hwbp_test_scribble
}
