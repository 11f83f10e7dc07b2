# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Checking the set of watches. Many tests watch a module called "absent": such watches stay
# pending, so any number of them fit a CPU with one slot.

use driver

# assert_names NAME...: exactly these watches exist, in this order.
assert_names() {
	assert_eq "$(awk 'NR > 1 { print $1 }' "$HWBP/stats" | xargs)" "$*" watches
}

# assert_control LINE...
assert_control() {
	assert_eq "$(cat "$HWBP/control")" "$(printf '%s\n' "$@")" control
}

# lines LINE...: as one text, for one write.
lines() {
	printf '%s\n' "$@"
}

logged_refusals() {
	grep -c '^\[' "$HWBP/error_log" || true
}

# assert_caret TEXT: in the entry that `refused` left in OUTPUT, the caret is under TEXT.
assert_caret() {
	assert_eq "$(printf '%s\n' "$OUTPUT" | awk -v len=${#1} '
		/^ *\^$/ { print substr(above, length($0), len) }
		{ above = $0 }')" "$1" "text at the caret"
}

# write_blocks SIZE FILE: copy FILE to control in writes of SIZE bytes.
write_blocks() {
	dd if="$2" of="$HWBP/control" bs="$1" status=none
}
