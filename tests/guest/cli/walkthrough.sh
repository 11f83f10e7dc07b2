# SPDX-License-Identifier: GPL-2.0
# Run the commands of docs/walkthrough.md, and check them against the output that it shows.
# files: docs/walkthrough.md
# races: none

use cli

# What must be the same on any machine: the counts, and each accessing function with its share.
# A watch that moves is exact on one CPU. With more, the others always follow a little late.
essence() {
	sed -E 's/a CPU lagged behind its moves, [^;)]*(; )?//; s/not exact \(\)/exact/
		s/watched 100% of ([0-9]+ objects); ([^;]*)/\2; \1 watched/
		s/; none is watched now/, and none now/' "$1" |
		awk '/^[^ ]+: [0-9]+ hits?, / { print }
		     $1 ~ /%$/ && $3 ~ /^[a-z_]/ { sub(/\+.*/, "", $3); print $1, $2, $3 }'
}

setup() {
	awk '/^```/ { inside = $0 == "```console"; next }
	     inside && /^# / { step = sprintf("%02d", ++count); print substr($0, 3) >(step ".command")
			       printf "" >(step ".shown"); next }
	     inside { print >(step ".shown") }' /src/docs/walkthrough.md
	# It loads the driver.
	sh 01.command
	rm 01.command
}

# assert_culprits FUNCTIONS COMMAND_FILE...
assert_culprits() {
	local expected="$1" command culprits=

	shift
	for command; do
		assert_status 0 sh "$command"
		printf '%s\n' "$OUTPUT" >got
		assert_eq "$(essence got)" "$(essence "${command%.*}.shown")" "$(cat "$command" got)"
		culprits="$culprits $(first_site)"
	done
	assert_eq "$(echo "$culprits" | xargs)" "$expected"
}

# assert_hunt OPTION CULPRIT: the one command that has this option, which other ports refuse.
assert_hunt() {
	local command

	command=$(grep -l ",$1=" ./*.command)
	if [ "$ARCH" = arm64 ]; then
		assert_culprits "$2" "$command"
	else
		assert_status 1 sh "$command"
		assert_match "$OUTPUT" '^hwbp: EOPNOTSUPP: .*arm64'
	fi
}

test_bugs_at_fixed_addresses() {
	# shellcheck disable=SC2046
	assert_culprits 'hwbp_test_set_label hwbp_test_stray_timer hwbp_test_late_reply' \
		$(grep -LE ',(from|during|while|aliases|ignore_caller)=|samples|refs|oops|whatis' ./*.command)
}

test_a_short_lived_request() {
	assert_hunt from hwbp_test_log_error
}

test_a_stack_overflow() {
	[ "$ARCH" != arm64 ] || need_config STACKPROTECTOR_PER_TASK
	assert_hunt during hwbp_test_copy_name
}

test_a_write_to_a_free_slab_object() {
	[ "$ARCH" != arm64 ] || need_config TRACING
	! has_config KASAN_GENERIC || skip "with CONFIG_KASAN_GENERIC, a freed object is not used again soon"
	assert_hunt while hwbp_test_session_touch
}

test_an_overrun_into_a_large_buffer() {
	[ "$ARCH" = arm64 ] || skip "ranges are for arm64 only"
	# How many stores that is depends on the kernel's memcpy(), and KASAN's has a frame more.
	assert_status 0 sh -c "$(grep -h samples ./*.command | sed 's/-d 2/-d 3/')"
	assert_match "$OUTPUT" '^hwbp_test_capture.samples: [0-9]+ hits?, exact'
	assert_match "$OUTPUT" '^100.0% '
	assert_match "$OUTPUT" '^ +hwbp_test_stage_frame\+'
}

test_a_write_through_a_stale_mapping() {
	assert_hunt aliases hwbp_test_finish_old_job
}

test_a_bad_caller_of_a_shared_helper() {
	[ "$ARCH" = arm64 ] || skip "ignore_caller is for arm64 only"
	# core/callers.sh makes all 400,000.
	assert_status 0 sh -c "$(grep -h ignore_caller ./*.command | sed 's/400000/20000/')"
	assert_match "$OUTPUT" '^hwbp_test_level: 20001 hits, exact; 1 kept'
	assert_match "$OUTPUT" '^ +hwbp_test_mistune\+'
}

test_a_leaked_reference() {
	local command

	has_atomic_watches || skip "POWER's kernel disables a watchpoint that an atomic hits"
	command=$(grep -l refs ./*.command)
	assert_status 0 sh "$command"
	assert_eq "$(echo "$OUTPUT" | awk '/^ +[-+0-9]+  / { sub(/\+.*/, "", $2); print $1, $2 }')" \
		"$(awk '/^ +[-+0-9]+  / { sub(/\+.*/, "", $2); print $1, $2 }' "${command%.*}.shown")"
	assert_match "$OUTPUT" '^ +\+2  hwbp_test_lookup <'
}
