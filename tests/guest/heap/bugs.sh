# SPDX-License-Identifier: GPL-2.0
# A heap watch with no option finds each kind of bug, whatever allocated and freed the object.
# arch: arm64
# races: two_cpus_at_once

use heap

setup() {
	setup_heap
	control "add heap:hwbp_acme,name=w"
}

# finds BUG EXPECTED
finds() {
	hunt kzalloc usual "$1"
	assert_eq "$(bugs)" "20 $2" "$1"
}

test_each_kind_of_bug() {
	finds write-after-free "after-free w acme_complete 8 198 acme_req_new acme_req_free"
	finds read-after-free "after-free r acme_peek 8 198 acme_req_new acme_req_free"
	finds atomic-after-free "after-free rw acme_get 8 198 acme_req_new acme_req_free"
	finds write-past-end "past-end w acme_put_byte 198 198 acme_req_new -"
	finds read-past-end "past-end r acme_get_byte 198 198 acme_req_new -"
	finds copy-past-end "past-end w acme_copy_tail 198 198 acme_req_new -"
	finds before-start "before-start w acme_put_byte -1 198 acme_req_new -"
	assert_nothing_missed
}

test_busy_driver() {
	HUNT_EVERY=500 finds write-after-free \
		"after-free w acme_complete 8 198 acme_req_new acme_req_free"
	assert_eq "$(stats_of w hits bound checked)" "20 10000 80000"
	assert_nothing_missed
}

test_each_allocator() {
	local entry

	for entry in $ALLOCATORS; do
		hunt "${entry%:*}" usual write-after-free
		assert_match "$(bugs)" \
			"^20 after-free w acme_complete 8 [0-9]+ acme_${entry#*:} acme_(req_)?free[a-z_]*$"
		hunt "${entry%:*}" usual write-past-end
		bugs >found
		read -r _ _ _ _ size _ <found
		assert_eq "$(cat found)" "20 past-end w acme_put_byte $size $size acme_${entry#*:} -"
		hunt "${entry%:*}" usual before-start
		assert_eq "$(bugs)" "20 before-start w acme_put_byte -1 $size acme_${entry#*:} -"
	done
	assert_stat w kept $((60 * $(echo $ALLOCATORS | wc -w)))
	assert_nothing_missed
}

# frees ALLOCATOR FREER FUNCTION
frees() {
	hunt "$1" "$2" write-after-free
	assert_match "$(bugs)" "^20 after-free w acme_complete 8 [0-9]+ acme_[a-z_]+ $3$" "$2"
}

test_each_way_of_freeing() {
	frees kzalloc rcu acme_free_rcu
	frees kzalloc bulk acme_free_bulk
	frees cache cache-bulk acme_free_cached_bulk
	frees kzalloc sensitive acme_free_sensitive
	frees kzalloc elsewhere hwbp_test_kfree
	assert_stat w kept 100
	assert_nothing_missed
}

# A hardened allocator would BUG(), and any other would hand the object to two owners.
test_double_free_does_no_harm() {
	local way

	for way in "kzalloc usual" "kzalloc bulk" "cache usual" "large usual"; do
		hunt $way double-free
		assert_match "$(bugs)" '^20 double-free w acme_(req_)?free[a-z_]* 0 [0-9]+ acme_' "$way"
	done
	acme serve kzalloc usual double-free 1 1 0
	assert_stat w kept 81
	assert_stat w live 0
	control "del w"
	unload
}

# It would shrink the object in place, where nothing tells of it.
test_krealloc_of_a_freed_object() {
	hunt kzalloc shrink double-free
	assert_match "$(bugs)" \
		'^20 double-free w acme_free_shrunk [0-9]+ 198 acme_req_new acme_free_shrunk$'
	assert_stat w live 0
}

# Neither free has a tracepoint, and both have the same callers.
test_double_free_in_bulk_from_one_place() {
	acme keep kzalloc 1
	acme free-twice
	assert_eq "$(bugs)" "1 double-free w acme_free_twice 0 198 acme_free_twice acme_free_twice"
	acme release
	assert_eq "$(stats_of w hits live)" "1 0"
}

test_kernel_reads_a_word_past_the_end() {
	acme search-too-far
	assert_eq "$(bugs)" "1 past-end r acme_search_too_far 24 24 acme_search_too_far -"
}

test_invalid_free_does_no_harm() {
	hunt kzalloc usual invalid-free
	assert_eq "$(bugs)" "20 invalid-free w acme_req_free 8 198 acme_req_new -"
	control "del w"
	unload
}

test_routines_that_read_ahead_are_not_blamed() {
	acme strings 70
	assert_eq "$(stats_of w hits bound)" "0 140"
	assert_nothing_missed
}

test_what_cannot_be_taken_is_counted() {
	local allocator count=0

	for allocator in dma page bulk; do
		acme serve $allocator usual none 10 1 0
		count=$((count + 10))
		assert_eq "$(stats_of w bound skipped)" "0 $count" "$allocator"
	done
	acme serve kzalloc usual none 10 1 0
	assert_eq "$(stats_of w exact inexact coverage_percent)" "no skipped 25"
	acme serve huge usual none 1 1 0
	assert_stat w skipped 31
}

test_nothing_taken_proves_nothing() {
	trigger kmalloc -n 100
	assert_eq "$(stats_of w exact inexact bound skipped)" "no never-armed 0 0"
}

# The other CPU is in the allocator all the time, and tasks are preempted and moved.
test_two_cpus_at_once() {
	need_cpus 2
	start_load kmalloc
	HUNT_EVERY=100 finds write-after-free \
		"after-free w acme_complete 8 198 acme_req_new acme_req_free"
	stop_load
	assert_nothing_missed
}
