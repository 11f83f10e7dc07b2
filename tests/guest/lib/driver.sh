# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash disable=SC2034
# Making accesses with the test driver, and checking what hwbp made of them.

DRIVER=/sys/kernel/debug/hwbp_test
LAST_CPU=$((CPUS - 1))

# A kernel without KALLSYMS_ALL knows no symbol's size.
WORD=hwbp_test_word/4
ATOMIC=hwbp_test_atomic/4

# trigger SCENARIO [OPTION...]: leaves its report in the file trigger.out.
trigger() {
	hwbp-trigger "$@" >trigger.out || fail "hwbp-trigger $* failed"
}

# trigger_here SCENARIO [KEY=VALUE...]: the accesses are this shell's own.
trigger_here() {
	echo "$*" >$DRIVER/run || fail "the test driver refused: $*"
}

# start_load SCENARIO [OPTION...]: accesses without end on every CPU, until stop_load.
start_load() {
	hwbp-trigger "$@" -n 1000000000000 --cpus all &
	LOAD=$!
}

no_trigger_left() {
	! grep -qs '(hwbp-trigger) [^Z]' /proc/[0-9]*/stat
}

stop_load() {
	kill "$LOAD" || fail "the load had ended by itself"
	wait_for no_trigger_left
}

# target_address NAME
target_address() {
	awk -v name="$1" '$1 == name { print $2; found = 1 } END { exit !found }' $DRIVER/targets ||
		fail "the test driver has no target $1"
}

# add_from_driver WATCH: through the exported API.
add_from_driver() {
	defer "echo del >$DRIVER/api"
	echo "text $1" >$DRIVER/api || fail "the API refused: $1"
}

# make_address KIND: sets ADDRESS, without a new process. tests/driver/addresses.c has the kinds.
make_address() {
	echo "$1" >$DRIVER/address || fail "the test driver has no address of kind $1"
	read -r ADDRESS <$DRIVER/address
}

# hex_add ADDRESS OFFSET: the shell's own numbers are signed, and too small for a kernel address.
hex_add() {
	local high=${1%???????}

	printf '%s%07x\n' "$high" $((0x${1#"$high"} + $2))
}

# free_slots w|x: how many more could be taken on every CPU.
free_slots() {
	local before after

	[ "$1" = w ] || has_breakpoints || { echo 0 && return; }
	before=$(value_of $DRIVER/slots held)
	echo "fill $1" >$DRIVER/slots
	after=$(value_of $DRIVER/slots held)
	echo "release $((after - before))" >$DRIVER/slots
	echo $((after - before))
}

need_slots() {
	[ "$(free_slots w)" -ge "$1" ] || skip "the CPU has fewer than $1 watchpoints"
}

need_read_watches() {
	[ "$ARCH" != x86_64 ] || skip "x86 has no read-only watchpoints"
}

has_breakpoints() {
	[ "$ARCH" != ppc64el ]
}

need_breakpoints() {
	has_breakpoints || skip "POWER has no execution breakpoints in perf"
}

# QEMU's x86 reports only the first slot that an access matches. Ask perf, which needs two free.
need_every_matching_slot() {
	local event

	[ "$ARCH" = x86_64 ] || return 0
	event=mem:$(hex_add "$(target_address hwbp_test_buffer)" 127)/1:w
	perf stat -a -x, -o twins -e "$event" -e "$event" hwbp-trigger poke --offset 127 >/dev/null
	[ "$(awk -F, '/^[0-9]/ { sum += $1 } END { print sum }' twins)" != 1 ] ||
		skip "this CPU reports one slot for each access: of two perf events, only one counts"
}

has_atomic_watches() {
	[ "$ARCH" != ppc64el ]
}

# Does a hit say which bytes were touched? x86 tells only that a slot matched.
has_access_spans() {
	[ "$ARCH" != x86_64 ]
}

# If not, the values are read after the access, by when another CPU may have stored again.
has_values_of_the_access() {
	[ "$ARCH" != x86_64 ] && [ "$ARCH" != ppc64el ]
}

# set_cpu CPU 0|1
set_cpu() {
	echo "$2" >"/sys/devices/system/cpu/cpu$1/online"
}

# With LTO each function has a section of its own, and perf finds none of them in a module's file.
perf_names_the_driver() {
	! has_config LTO
}

need_hotplug() {
	need_cpus 2
	need_config HOTPLUG_CPU
	[ -e /sys/devices/system/cpu/cpu1/online ] || skip "this board cannot turn a CPU off"
}

# For tests of what is refused where there are no ranges and no shared slots.
reload_without_masks() {
	unload
	load masks=0
}

# The wakeup count makes this fail, not sleep for ever, if the alarm comes too early.
suspend_to_idle() {
	local count

	ALARM=$((${ALARM:-1} + 1))
	count=$(cat /sys/power/wakeup_count)
	echo "$count" >/sys/power/wakeup_count &&
		echo 0 >/sys/class/rtc/rtc0/wakealarm &&
		echo +$ALARM >/sys/class/rtc/rtc0/wakealarm &&
		echo freeze >/sys/power/state
}

suspend_and_resume() {
	need_config SUSPEND
	# On x86 an alarm ends this sleep through an ACPI event, which QEMU raises only in S3.
	if [ -e /sys/class/rtc/rtc0/wakealarm ] && [ "$ARCH" != x86_64 ]; then
		wait_for suspend_to_idle
	else
		need_config PM_DEBUG
		defer "echo none >/sys/power/pm_test"
		echo 1 >/sys/module/suspend/parameters/pm_test_delay
		echo platform >/sys/power/pm_test
		echo freeze >/sys/power/state
	fi
	assert_match "$(dmesg)" 'PM: suspend exit'
}

# Each CPU loses its debug registers, and the kernel restores them. For arm64.
power_down() {
	local cpu restore

	need_config CPU_PM
	restore=$(address_of hw_breakpoint_reset)
	for cpu in $(seq 0 $LAST_CPU); do
		taskset -c "$cpu" sh -c "echo power-down value=$restore >$DRIVER/run"
	done
}

# assert_exact NAME HITS
assert_exact() {
	local STATS VALUE hits

	read_stat "$1" hits
	hits=$VALUE
	find_value "$STATS" gaps || fail "no 'gaps' in the stats of $1"
	[ "$hits $VALUE" = "$2 0" ] ||
		fail "expected $2 hits of $1 and no gaps: $(echo "$STATS" | xargs)"
}

# stat_reaches NAME KEY NUMBER: for wait_for.
stat_reaches() {
	local STATS VALUE

	read_stat "$1" "$2" && [ "$VALUE" -ge "$3" ]
}

# cpu_stat NAME CPU COLUMN: from the watch's table of CPUs.
cpu_stat() {
	awk -v cpu="$2" -v name="$3" '
		column && $1 == cpu { print $column }
		$1 == "CPU" { for (i = 1; i <= NF; i++) if ($i == name) column = i }' \
		"$HWBP/watches/$1/stats"
}

# fields KEY...: those fields of each event on standard input, all on one line.
fields() {
	awk -v keys="$*" '
		BEGIN { count = split(keys, key) }
		/ access=/ {
			for (k = 1; k <= count; k++)
				for (i = 1; i <= NF; i++)
					if (index($i, key[k] "=") == 1)
						out = out " " substr($i, length(key[k]) + 2)
		}
		END { print substr(out, 2) }'
}

# sum_of KEY: adds up the KEY=NUMBER fields on standard input.
sum_of() {
	awk -v key="$1=" '
		{ for (i = 1; i <= NF; i++) if (index($i, key) == 1) sum += substr($i, length(key) + 1) }
		END { printf "%d\n", sum }'
}

# has_lines FILE NUMBER: for wait_for.
has_lines() {
	[ "$(wc -l <"$1")" -ge "$2" ]
}

# waits_for_events PID
waits_for_events() {
	readlink "/proc/$1"/fd/3 | grep -q /events && grep -q '^State:.S' "/proc/$1/status"
}

has_exited() {
	! grep -qs '^State:.[^Z]' "/proc/$1/status"
}

# start_reader FILE: returns when the process READER is blocked on events.
start_reader() {
	cat "$HWBP/events" >"$1" 3<&- &
	READER=$!
	wait_for waits_for_events "$READER"
}
