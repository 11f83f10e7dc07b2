# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash disable=SC2034
# Taking slots, and reading the `slots` file.

# Load hwbp. TYPE is then the name of the slots that serve data, CAPACITY their number on each
# CPU, and ALL the list of CPUs.
load_slots() {
	load
	TYPE=$(sed -n '/^type=/{ s/^type=\([a-z]*\).*/\1/p; q }' "$HWBP/slots")
	CAPACITY=$(sed -n "s/^type=$TYPE capacity=//p" "$HWBP/slots")
	ALL=$(cat /sys/devices/system/cpu/online)
}

need_slots() {
	[ "$CAPACITY" -ge "$1" ] || skip "needs $1 data slots, and the CPU has $CAPACITY"
}

need_cpu_wide_events() {
	[ "$ARCH" != armhf ] || skip "32-bit ARM's kernel gives perf no CPU-wide breakpoints"
}

# hold HOW [OPTION...]: as slots-hold. Sets OWNER and TARGET.
hold() {
	local pids

	[ "$1" != cpu ] || need_cpu_wide_events
	pids=$(slots-hold "$@" 2>hold.error) || {
		! grep -q 'ptrace: Exec format error' hold.error ||
			skip "slots-hold cannot set this architecture's registers through ptrace"
		fail "slots-hold $*: $(cat hold.error)"
	}
	OWNER=${pids% *}
	TARGET=${pids#* }
}

# query TEXT: print the answer of slots_query.
query() {
	{ echo "$*" >&3 && cat <&3; } 3<>"$HWBP/slots_query" || fail "refused: $*"
}

# data_part: keep the part of a listing that is about data slots.
data_part() {
	awk -v type="type=$TYPE" '/^type=/ { inside = $1 == type } inside'
}

# reservations: those of data slots, without their numbers.
reservations() {
	data_part <"$HWBP/slots" | sed -n 's/^  reservation=[0-9]* //p'
}

rows() {
	data_part <"$HWBP/slots" | sed -n 's/^  \(cpus=.*\)/\1/p'
}

# has_reservations COUNT: for wait_for.
has_reservations() {
	[ "$(reservations | wc -l)" = "$1" ]
}

# logged ERE: for wait_for.
logged() {
	grep -qE -- "$1" "$HWBP/error_log"
}

# assert_says TEXT PHRASE: PHRASE is plain text.
assert_says() {
	printf '%s\n' "$1" | grep -qF -- "$2" || fail "no '$2' in: $1"
}

set_cpu_online() {
	echo "$2" >"/sys/devices/system/cpu/cpu$1/online" || fail "cannot set CPU $1 online to $2"
}
