# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash disable=SC2034
# For the tests of the hwbp command.

use driver

ESC=$(printf '\033')

# first_site: the function at the top of the call tree in OUTPUT.
first_site() {
	printf '%s\n' "$OUTPUT" | awk '$1 ~ /%$/ { sub(/\+.*/, "", $3); print $3; exit }'
}

watch_names() {
	awk 'NR > 1 { print $1 }' "$HWBP/stats" | xargs
}

# start_watch ARG...: `hwbp watch` as WATCHER, printing to watch.out. Returns once it has armed.
start_watch() {
	rm -f watch.out
	hwbp watch "$@" >watch.out 2>&1 &
	WATCHER=$!
	wait_for grep -qs watching watch.out
}

# finish_watch STATUS: leaves what it printed in OUTPUT.
finish_watch() {
	local status=0

	wait "$WATCHER" || status=$?
	OUTPUT=$(cat watch.out)
	assert_eq $status "$1" "status, after $OUTPUT"
}

# resolves WATCH EXPECTED [OPTION...]: what the module would get, apart from the name.
resolves() {
	local watch="$1" expected="$2" line

	shift 2
	line=$(hwbp add --dry-run "$@" "$watch") || fail "cannot resolve $watch"
	assert_eq "$(echo "$line" | sed 's/,name=[^,]*//')" "add $expected" "$watch"
}

# Leave the module's BTF as the only source of its types.
hide_driver_file() {
	mv "$MODULES/hwbp_test.ko" .
	defer "mv $PWD/hwbp_test.ko $MODULES/"
}

need_terminals() {
	need_config UNIX98_PTYS
	mkdir -p /dev/pts
	mount -t devpts devpts /dev/pts
	defer umount /dev/pts
}
