# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# For the tests of hwbp doctor.

# doctor STATUS [ARG...]: leaves the report in OUTPUT. The emulator's host may be very busy.
doctor() {
	local status="$1"

	shift
	assert_status "$status" hwbp doctor --timeout 100 "$@"
}

# reports ERE...: each matches a line of the report.
reports() {
	local pattern

	for pattern in "$@"; do
		assert_match "$OUTPUT" "$pattern" "the report"
	done
}

# with_setting FILE VALUE: until the test ends.
with_setting() {
	defer "echo $(cat "$1") >$1"
	echo "$2" >"$1"
}
