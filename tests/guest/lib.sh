# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash disable=SC2034
# What a guest test can use. docs/testing.md says how to write one.

HWBP=/sys/kernel/debug/hwbp
TRACING=/sys/kernel/tracing
read -r RELEASE </proc/sys/kernel/osrelease
MODULES=/lib/modules/$RELEASE/extra
STATE=/tmp/.test
NEWLINE='
'

# Under an emulator a new process costs as much as a hundred hits, so these helpers start few.

# use NAME: source the shared helpers in tests/guest/lib/NAME.sh.
use() {
	# shellcheck source=/dev/null
	. "/src/tests/guest/lib/$1.sh"
}

# Verdicts are files, so that they also count from a subshell or a background job.

fail() {
	printf '%s\n' "$*" >>$STATE/failed
	exit 1
}

skip() {
	[ -n "$*" ] || fail "skip needs a reason"
	printf '%s\n' "$*" >$STATE/skipped
	exit 0
}

# note TEXT: shown even if the test passes.
note() {
	printf '%s\n' "$*" >>$STATE/notes
}

# defer COMMAND: run when the test has ended, however it ends; last first.
defer() {
	printf '%s\n' "$*" >>$STATE/deferred
}

# expect_warning ERE: a kernel warning that matches must appear, and does not fail the test.
expect_warning() {
	echo "<4>hwbp-vm: expect warning $1" >/dev/kmsg
}

# expect_panic ERE...: the kernel must print lines that match, in this order, and panic.
expect_panic() {
	local pattern

	for pattern in "$@"; do
		echo "<4>hwbp-vm: expect panic $pattern" >/dev/kmsg
	done
}

# Assertions. Each comparison takes ACTUAL EXPECTED [WHAT].

assert_eq() {
	[ "$1" = "$2" ] || fail "${3:-value}: got '$1', expected '$2'"
}

assert_ne() {
	[ "$1" != "$2" ] || fail "${3:-value}: got '$1', expected anything else"
}

assert_ge() {
	[ "$1" -ge "$2" ] || fail "${3:-value}: got '$1', expected at least $2"
}

assert_gt() {
	[ "$1" -gt "$2" ] || fail "${3:-value}: got '$1', expected more than $2"
}

assert_le() {
	[ "$1" -le "$2" ] || fail "${3:-value}: got '$1', expected at most $2"
}

assert_lt() {
	[ "$1" -lt "$2" ] || fail "${3:-value}: got '$1', expected less than $2"
}

# matches TEXT ERE: as grep, for any line.
matches() {
	case $1$2 in
	*"$NEWLINE"*)
		grep -qE -- "$2" <<-END
			$1
		END
		;;
	*)
		# Only busybox reads this file, and it takes a quoted pattern for a regex.
		# shellcheck disable=SC2076,SC3010
		[[ "$1" =~ "$2" ]]
		;;
	esac
}

assert_match() {
	matches "$1" "$2" || fail "${3:-text}: no match for '$2' in: $1"
}

assert_no_match() {
	local status=0

	matches "$1" "$2" || status=$?
	[ $status = 1 ] || fail "${3:-text}: expected no match for '$2' in: $1"
}

# assert_status STATUS COMMAND [ARG...]: leaves both of the command's outputs in OUTPUT.
assert_status() {
	local expected="$1" status=0

	shift
	OUTPUT=$("$@" 2>&1) || status=$?
	[ $status = "$expected" ] || fail "$*: status $status, expected $expected: $OUTPUT"
}

uptime_seconds() {
	local rest

	IFS=. read -r UPTIME rest </proc/uptime
}

# wait_for COMMAND [ARG...]: repeat it until it succeeds, for at most WAIT_SECONDS.
wait_for() {
	local deadline

	uptime_seconds
	deadline=$((UPTIME + ${WAIT_SECONDS:-60}))
	until "$@"; do
		uptime_seconds
		[ "$UPTIME" -le $deadline ] || fail "waited ${WAIT_SECONDS:-60} s in vain for: $*"
		# shellcheck disable=SC3045
		read -r -t 0.05 _ <>/tmp/.never || true
	done
}

# The machine.

has_config() {
	grep -qxF "${1#CONFIG_}" /etc/options
}

need_config() {
	has_config "$1" || skip "the kernel lacks CONFIG_${1#CONFIG_}"
}

need_cpus() {
	[ "$CPUS" -ge "$1" ] || skip "needs $1 CPUs, and the guest has $CPUS"
}

has_cpu_feature() {
	grep -E '^(Features|flags)' /proc/cpuinfo | grep -qw -- "$1"
}

# kernel_at_least MAJOR.MINOR
kernel_at_least() {
	local minor="${RELEASE#*.}"

	[ $((${RELEASE%%.*} * 1000 + ${minor%%[!0-9]*})) -ge $((${1%.*} * 1000 + ${1#*.})) ]
}

# The kernel takes seconds to list its symbols, so its own are remembered until the next boot.
kallsyms_line() {
	local line known="/tmp/.symbol.$1"

	if [ -e "$known" ]; then
		read -r line <"$known"
	else
		# A regex on every line would take four times as long as the kernel does to print them.
		line=$(grep -F " $1" /proc/kallsyms | grep -m 1 -E " $1(	|\$)") || return
		case $line in *\] | 00000000*) ;; *) echo "$line" >"$known" ;; esac
	fi
	echo "$line"
}

# address_of SYMBOL: prints 0xADDRESS.
address_of() {
	local line

	line=$(kallsyms_line "$1") || fail "no $1 in /proc/kallsyms"
	echo "0x${line%% *}"
}

need_symbol() {
	kallsyms_line "$1" >/dev/null || skip "$1 has no symbol without CONFIG_KALLSYMS_ALL"
}

# The modules.

# shellcheck disable=SC2120
load() {
	insmod "$MODULES/hwbp.ko" "$@" || fail "cannot load hwbp $*: $(dmesg | tail)"
}

# shellcheck disable=SC2120
load_driver() {
	insmod "$MODULES/hwbp_test.ko" "$@" || fail "cannot load hwbp_test $*: $(dmesg | tail)"
}

# shellcheck disable=SC2120
unload() {
	rmmod "${1:-hwbp}" || fail "cannot unload ${1:-hwbp}"
}

control() {
	echo "$*" >$HWBP/control || fail "refused: $*: $(tail -n 12 $HWBP/error_log)"
}

# refused ERRNO COMMAND [ERE]: the write fails with ERRNO, and its error_log entry matches ERE.
# Leaves that entry in OUTPUT.
refused() {
	assert_status 0 write-errno $HWBP/control "$2"
	assert_eq "$OUTPUT" "$1" "result of '$2'"
	OUTPUT=$(awk '/^\[/ { entry = "" } { entry = entry $0 "\n" } END { printf "%s", entry }' \
		$HWBP/error_log)
	assert_match "$OUTPUT" "hwbp: $1: " error_log
	[ $# -lt 3 ] || assert_match "$OUTPUT" "$3" error_log
}

# find_value TEXT KEY: sets VALUE from a "KEY: value" line.
find_value() {
	local - IFS="$NEWLINE" line

	set -f
	for line in $1; do
		case $line in *"$2:"*) ;; *) continue ;; esac
		IFS=' 	' read -r line VALUE <<-END
			$line
		END
		[ "$line" != "$2:" ] || return 0
	done
	return 1
}

# value_of FILE KEY: the value in a "KEY: value" line.
value_of() {
	local VALUE

	find_value "$(cat "$1")" "$2" || fail "no '$2' in $1"
	printf '%s\n' "$VALUE"
}

# watch_stat NAME KEY
watch_stat() {
	value_of "$HWBP/watches/$1/stats" "$2"
}

# read_stat NAME KEY: sets VALUE, and STATS to the whole file.
read_stat() {
	STATS=$(cat "$HWBP/watches/$1/stats") || true
	find_value "$STATS" "$2" || fail "no '$2' in the stats of $1"
}

# stat_is NAME KEY VALUE: for wait_for.
stat_is() {
	local STATS VALUE

	read_stat "$1" "$2" && [ "$VALUE" = "$3" ]
}

# assert_stat NAME KEY VALUE
assert_stat() {
	local STATS VALUE

	read_stat "$1" "$2"
	[ "$VALUE" = "$3" ] || fail "$2 of $1: got '$VALUE', expected '$3': $(echo "$STATS" | xargs)"
}

# events: print and consume what is there now.
events() {
	drain $HWBP/events || fail "cannot read events"
}
