# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Watches on the test driver's arena: 256 KiB, aligned to its size.

use control

setup() {
	load_driver
	load
	read -r ARENA <"$DRIVER/arena"
}

# at OFFSET: sets AT to that address, without a new process.
at() {
	local low=$((0x${ARENA#"${ARENA%?????}"} + $1 + 0x100000)) digit digits=

	for _ in 1 2 3 4 5; do
		digit=$((low % 16)) low=$((low / 16))
		set -- 0 1 2 3 4 5 6 7 8 9 a b c d e f
		shift $digit
		digits=$1$digits
	done
	AT=${ARENA%?????}$digits
}

# watch_arena NAME OFFSET LEN [REST]
watch_arena() {
	at "$2"
	control "add $AT/$3${4:-:w},name=$1"
}

# store_at OFFSET COUNT
store_at() {
	trigger_here arena-store "offset=$1" "n=$2"
}

# store_on_each_cpu OFFSET COUNT
store_on_each_cpu() {
	trigger arena-store --offset "$1" -n $(($2 * CPUS)) --cpus all
}

# assert_stats NAME KEY=VALUE...
assert_stats() {
	local name="$1" STATS VALUE pair

	read_stat "$name" state
	shift
	for pair; do
		find_value "$STATS" "${pair%=*}" || fail "no ${pair%=*} in the stats of $name"
		[ "$VALUE" = "${pair#*=}" ] || fail "$name: expected $pair: $(echo "$STATS" | xargs)"
	done
}
