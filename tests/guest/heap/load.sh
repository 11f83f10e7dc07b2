# SPDX-License-Identifier: GPL-2.0
# A heap watch on a driver that would keep its CPU in the handler.
# arch: arm64
# races: none
# clock: slow

use heap

test_hot_driver_gets_fewer_objects_and_no_pause() {
	local hits gaps bound skipped

	setup_heap
	control "add heap:hwbp_acme,name=w"
	(acme real-time && acme serve kzalloc usual none 60000 1 0)
	read -r hits gaps bound skipped <<-END
		$(stats_of w hits gaps bound skipped)
	END
	assert_eq "$hits $gaps $((bound + skipped))" "0 0 60000"
	assert_gt "$skipped" 0
}
