# SPDX-License-Identifier: GPL-2.0
# A heap watch that comes, goes and runs short, while its objects live.
# arch: arm64
# races: none

use heap

setup() {
	setup_heap
}

free_kb() {
	echo 3 >/proc/sys/vm/drop_caches
	awk '$1 == "MemFree:" { print $2 }' /proc/meminfo
}

is_unused() {
	[ "$(cat /sys/module/hwbp/refcnt)" = 0 ]
}

test_watch_waits_for_its_module_and_covers_its_init() {
	unload hwbp_acme
	control "add heap:hwbp_acme,name=w"
	assert_stat w state pending
	load_acme buggy_init=1
	assert_match "$(bugs)" '^1 after-free w acme_complete 8 198 (acme_init|init_module) (acme_init|init_module)$'
	unload hwbp_acme
	assert_stat w state pending
	load_acme buggy_init=1
	assert_stat w hits 2
}

test_objects_outlive_the_watch() {
	control "add heap:hwbp_acme,name=w"
	acme keep cache 300
	control "del w"
	dmesg | grep -q 'hwbp: 300 objects of a heap watch are still in use'
	assert_status 1 rmmod hwbp
	assert_eq "$(ls /sys/module/hwbp/holders)" objects_of_a_heap_watch
	acme touch 600
	acme release
	wait_for is_unused
	unload
}

test_objects_outlive_their_module() {
	control "add heap:hwbp_acme,name=w"
	acme keep large 20
	acme hand-over
	unload hwbp_acme
	assert_status 1 rmmod hwbp
	unload hwbp_test
	wait_for is_unused
	unload
}

# The arena and its tables come to 25 MiB. Free pages on the CPUs' own lists are not counted.
test_memory_comes_back() {
	local before round

	before=$(free_kb)
	for round in 1 2 3 4 5 6; do
		control "add heap:hwbp_acme,name=w"
		acme keep large 10
		control "del w"
		acme release
	done
	wait_for is_unused
	assert_gt "$(free_kb)" $((before - 16384)) "free memory"
}

test_full_arena_takes_fewer_objects() {
	control "add heap:hwbp_acme,name=w,arena=1M"
	acme keep large 100
	read -r gaps bound skipped <<-END
		$(stats_of w gaps bound skipped)
	END
	assert_eq "$gaps $((bound + skipped))" "0 100"
	assert_gt "$skipped" 0
	assert_stat w live "$bound"
	assert_stat w quarantine_ns 0
}

# The arena holds about 2,500 of them.
test_freed_objects_are_used_again() {
	control "add heap:hwbp_acme,name=w,arena=1M"
	HUNT_EVERY=200 hunt kzalloc usual write-after-free
	assert_eq "$(stats_of w hits bound)" "20 4000"
	assert_ge "$(watch_stat w quarantine_ns)" 50000000
	assert_nothing_missed
}

# Those that were freed unseen are not judged until the allocator's count shows it.
test_frees_in_a_gap_are_found_later() {
	control "add heap:hwbp_acme,name=w"
	acme keep kzalloc 100
	control "disable w"
	acme release
	control "enable w"
	wait_for stat_is w live 0
	hunt kzalloc usual write-after-free
	assert_eq "$(stats_of w hits inexact)" "20 gaps"
}

test_cpu_comes_and_goes() {
	need_hotplug
	control "add heap:hwbp_acme,name=w"
	acme keep kzalloc 10
	set_cpu 1 0
	acme release
	set_cpu 1 1
	taskset 2 sh -c "echo serve kzalloc usual write-after-free 200 10 0 >/sys/kernel/debug/hwbp_acme/run"
	assert_eq "$(stats_of w hits bound skipped)" "20 210 0"
}
