# SPDX-License-Identifier: GPL-2.0
# The promises of portable.sh, for the targets, options and formats that only arm64 has.
# arch: arm64
# races: none

use release

OLD=$FIXTURES/d6537be/arm64

setup() {
	load_driver
}

# for_this_boot FIXTURE: without the watches that this kernel cannot have, and with the address that
# the test driver's buffer has now.
for_this_boot() {
	local lacking=none

	has_config TRACING || lacking="$lacking|slab_free|slab_live|own_cpu"
	has_config STACKPROTECTOR_PER_TASK || lacking="$lacking|guard_word"
	grep -vE "(^|name=|^disable |^[0-9]+ )($lacking)([, ]|\$)" "$OLD/$1" |
		sed "s/$(cat "$OLD/saved-list.buffer")/$(target_address hwbp_test_buffer)/"
}

assert_list_is_restored() {
	assert_same list $HWBP/control
	for_this_boot saved-list.watches >expected
	list_watches >watches
	assert_same expected watches
}

test_saved_list_opens_in_control() {
	load
	for_this_boot saved-list >list
	cat list >$HWBP/control
	assert_list_is_restored
}

test_saved_list_opens_in_the_command() {
	for_this_boot saved-list >list
	assert_status 0 hwbp add -f list
	assert_list_is_restored
}

test_saved_watches_keep_the_same_hits() {
	load
	for_this_boot saved-list >$HWBP/control
	for_this_boot saved-list.kept >expected
	cut -d ' ' -f 2- expected | list_kept >kept
	assert_same expected kept
}

test_modprobe_options_open() {
	assert_modprobe_options_open
}

test_captured_sites_give_the_same_report() {
	load
	unload hwbp_test
	assert_sites_give_the_same_report
}

test_captured_events_read_the_same() {
	load
	unload hwbp_test
	assert_events_read_the_same
}

test_dump_in_a_log_reads_the_same() {
	unload hwbp_test
	captured_part "$OLD/console.report" >expected
	hwbp report "$OLD/console" | captured_part >report
	assert_same expected report
}

test_event_fields() {
	load
	list_object_fields >keys
	assert_appended "$OLD/event-fields" keys
}

test_whatis_keys() {
	load
	list_whatis_keys >keys
	assert_appended "$OLD/whatis-keys" keys
}

test_json_keys() {
	load
	list_object_json_keys >keys
	assert_json_keys keys
}
