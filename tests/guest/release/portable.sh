# SPDX-License-Identifier: GPL-2.0
# The two promises to each release. What it wrote or accepted keeps its meaning. What it showed is
# still shown, and anything new comes after it. The fixtures are that release's own output: see the
# file "capture".
# races: none

use release

setup() {
	load_driver
}

# each_release COMMAND...: with OLD naming its fixtures.
each_release() {
	for OLD in $RELEASES; do
		"$@"
	done
}

# assert_keys FIXTURE: the file "keys" starts each line as every release did.
assert_keys() {
	for OLD in $RELEASES; do
		assert_appended "$OLD/$1" keys
	done
}

# assert_list_is_restored COMMAND...: which gets the list as its last argument.
assert_list_is_restored() {
	local newer=

	"$@" "$OLD/saved-list"
	list_watches | sort >watches
	grep -v '^drivers ' "$OLD/saved-list.watches" | sort >expected
	# There if=changed traps only writes. The first release blamed readers for others' stores.
	[ "$ARCH" != x86_64 ] || sed -i '/^three /s/access: rw/access: w/' expected
	assert_same expected watches
	grep -q ,enabled=no "$OLD/saved-list" || newer='s/,enabled=no$//'
	sed "$newer" $HWBP/control >saved
	grep -v '^#' "$OLD/saved-list" >expected
	assert_same expected saved

	# Of these, the list's condition keeps 6 to 8.
	trigger store -n 8 --cpus 0
	assert_exact hwbp_test_word 8
	assert_stat hwbp_test_word kept 3
	unload
}

load_and_write() {
	load
	cat "$1" >$HWBP/control
}

test_saved_list_opens_in_control() {
	each_release assert_list_is_restored load_and_write
}

test_saved_list_opens_in_the_command() {
	each_release assert_list_is_restored assert_status 0 hwbp add -f
}

test_modprobe_options_open() {
	each_release assert_modprobe_options_open
}

test_captured_sites_give_the_same_report() {
	load
	unload hwbp_test
	each_release assert_sites_give_the_same_report
}

test_captured_events_read_the_same() {
	load
	unload hwbp_test
	each_release assert_events_read_the_same
}

test_stats_keys_and_columns() {
	load
	list_stats_keys >keys
	assert_keys stats-keys
}

test_event_fields() {
	load buffer_kb=4
	list_event_fields >keys
	assert_keys event-fields
}

test_fields_of_a_wider_access() {
	has_access_spans || skip "x86 does not tell which bytes were touched"
	load
	list_span_fields >keys
	assert_keys span-fields
}

test_fields_of_a_call() {
	need_breakpoints
	load
	list_call_fields >keys
	assert_keys call-fields
}

test_trace_event_format() {
	local places=

	need_config EVENT_TRACING
	load
	# The fixtures are from a 64-bit kernel.
	has_config 64BIT || places='s/; offset.*//'
	list_trace_format | sed "$places" >format
	for OLD in $RELEASES; do
		sed "$places" "$OLD/trace-format" >expected
		head -n $(($(wc -l <expected) - 1)) format >fields
		tail -n 1 format | cut -c "1-$(tail -n 1 expected | tr -d '\n' | wc -c)" >>fields
		assert_same expected fields
	done
}

test_json_keys() {
	load
	list_json_keys >keys
	each_release assert_json_keys keys
}

test_prometheus_metrics() {
	load
	list_metrics >metrics
	for OLD in $RELEASES; do
		assert_among "$OLD/metrics" metrics
	done
}

# tests/driver/release.c stores once more when it has dropped its watch.
test_driver_built_against_its_header() {
	load
	trigger_here old-api n=3 value=7
	assert_eq "$(events | fields watch new)" "released 0x7 released 0x8 released 0x9"
	assert_eq "$(ls $HWBP/watches)" "" "watches left"
}
