# SPDX-License-Identifier: GPL-2.0
# What error_log says when hwbp, or another tool, gets no slot.
# races: unload_while_tools_are_refused

WATCH=hwbp_test_word/4:w
DRIVER_SLOTS=/sys/kernel/debug/hwbp_test/slots

setup() {
	use slots
	load_slots
	load_driver
	N=$CAPACITY
}

# assert_holders COUNT TEXT: so many lines of the refusal in OUTPUT start with "held by TEXT".
assert_holders() {
	assert_eq "$(echo "$OUTPUT" | grep -cF " held by $2")" "$1" "'held by $2' in $OUTPUT"
}

# start_perf_stat OPTION...: with an event for each slot. Sets PERF.
start_perf_stat() {
	local i events=

	for i in $(seq "$N"); do
		events="$events -e mem:0x${i}000/4:rw"
	done
	# shellcheck disable=SC2086
	perf stat -o /dev/null $events "$@" &
	PERF=$!
}

all_enabled() {
	[ "$(reservations | grep -c "^cpus=$ALL .* enabled=yes")" = "$N" ]
}

test_held_by_perf_stat_on_all_cpus() {
	need_cpu_wide_events
	start_perf_stat -a
	wait_for all_enabled
	assert_eq "$(reservations | grep -c "kind=perf-cpu owner=$PERF owner_comm=perf ")" "$N"
	refused ENOSPC "add $WATCH" "CPU 0 has $N $TYPE slots?: $N CPU-wide \+ 0 per-task \+ 1 needed"
	assert_holders "$N" "a perf event of pid $PERF (perf): 0x"
	assert_match "$OUTPUT" "remedy: end pid $PERF \(perf\)$"

	kill -KILL "$PERF"
	wait_for has_reservations 0
	control "add $WATCH"
}

test_held_by_perf_stat_on_a_command() {
	local child

	# shellcheck disable=SC2016
	start_perf_stat sh -c 'echo $$ >child; exec sleep 1000'
	wait_for test -s child
	child=$(cat child)
	wait_for grep -qx sleep "/proc/$child/comm"
	assert_eq "$(reservations | grep -c "kind=perf-task owner=$PERF owner_comm=perf \
target=$child target_comm=sleep ")" "$N"
	refused ENOSPC "add $WATCH" "0 CPU-wide \+ $N per-task \+ 1 needed = $((N + 1))$"
	assert_holders "$N" "a perf event of pid $PERF (perf) on pid $child (sleep): 0x"
}

test_held_by_a_stopped_debuggee() {
	hold ptrace -n "$N"
	assert_eq "$(reservations | grep -c "^cpus=any kind=ptrace owner=$OWNER \
owner_comm=slots-hold target=$TARGET target_comm=target .* target_state=stopped$")" "$N"
	refused ENOSPC "add $WATCH" "remedy: end the debuggee pid $TARGET \(target\)$"
	assert_holders "$N" "ptrace by pid $OWNER (slots-hold) on stopped pid $TARGET (target): 0x"

	kill -KILL "$TARGET"
	wait_for has_reservations 0
	control "add $WATCH"
}

test_held_by_a_driver() {
	local handler="hwbp_test_slot_handler[hwbp_test]"

	echo "fill w" >$DRIVER_SLOTS
	assert_eq "$(reservations | grep -cF "cpus=$ALL kind=kernel handler=$handler ")" "$N"
	refused ENOSPC "add $WATCH"
	assert_holders "$N" "the kernel's $handler: "
	assert_says "$OUTPUT" "remedy: unload or turn off the user of $handler"
}

test_remedy_names_every_task_in_the_way() {
	local first

	hold task -n "$N"
	first=$OWNER
	hold task -n "$N"
	refused ENOSPC "add $WATCH" "remedy: end pid [0-9]+ \(slots-hold\) and end pid [^ ]+ [^ ]+$"
	assert_says "$OUTPUT" "end pid $first "
	assert_says "$OUTPUT" "end pid $OWNER "
}

test_remedy_of_a_shorter_length_works() {
	local len

	need_slots 2
	unload
	load masks=0
	hold task -n $((N - 1))
	refused ENOSPC "add hwbp_test_buffer/16:w" "remedy: shorten it to /[0-9]+; or end pid $OWNER"
	len=$(echo "$OUTPUT" | sed -n 's|.*shorten it to /\([0-9]*\).*|\1|p')
	refused ENOSPC "add hwbp_test_buffer/$((len + 1)):w"
	control "add hwbp_test_buffer/$len:w"
}

test_remedy_of_fewer_cpus_works() {
	local cpus

	need_cpus 2
	hold task -c 1 -n "$N"
	refused ENOSPC "add $WATCH" "CPU 1 has $N "
	cpus=$(echo "$OUTPUT" | sed -n "s/.*remedy: use cpus=\(.*\); or end pid $OWNER .*/\1/p")
	control "add $WATCH,name=some,cpus=$cpus"
	assert_match "$(reservations)" "^cpus=$cpus kind=watch name=some "
}

test_hidden_holder_is_admitted_to() {
	hold hidden -n "$N"
	refused ENOSPC "add $WATCH" unattributed
}

# Each add gets a slot on every CPU but the last before it fails.
test_failed_adds_leak_nothing() {
	local failures=0

	hold task -c $((CPUS - 1)) -n "$N"
	query probe >before
	for _ in $(seq 1000); do
		echo "add $WATCH" 2>/dev/null >"$HWBP/control" || failures=$((failures + 1))
	done
	assert_eq $failures 1000 "failed adds"
	refused ENOSPC "add $WATCH"
	assert_eq "$(query probe)" "$(cat before)"
	assert_no_match "$(cat "$HWBP/error_log")" "was refused" "hwbp's own attempts"
}

# others_entry ERE: wait for an entry about another tool, and leave the log in OUTPUT.
others_entry() {
	wait_for logged "$1"
	OUTPUT=$(cat "$HWBP/error_log")
}

test_perf_is_refused() {
	need_slots 2
	control "add $WATCH,name=mine"
	echo "fill w" >$DRIVER_SLOTS
	perf stat -a -e mem:0x1000/4:rw true 2>/dev/null &
	wait $! && fail "perf got a slot"
	others_entry "ENOSPC: pid $! \(perf\) was refused 0x1000/4:rw on CPU 0, through perf$"
	assert_says "$OUTPUT" "command: mem:0x1000/4:rw"
	assert_says "$OUTPUT" "held by hwbp's watch mine: "
	assert_says "$OUTPUT" "held by the kernel's hwbp_test_slot_handler[hwbp_test]: "
}

# The tool exits at once, and its events with it.
test_tool_is_refused_because_of_its_own_events() {
	assert_status 1 slots-hold task -n $((N + 1))
	others_entry "\(slots-hold\) was refused 0x[0-9a-f]+/4:rw for pid [0-9]+ \(target\), through perf"
	assert_holders "$N" "a perf event of pid "
	assert_match "$OUTPUT" "remedy: ask for fewer breakpoints in pid [0-9]+ \(slots-hold\)$"
}

test_debugger_is_refused() {
	hold ptrace -n 0
	hold cpu -c 0 -n "$N"
	assert_status 1 slots-hold ptrace -N debugger
	others_entry "\(debugger\) was refused .* for pid [0-9]+ \(target\), through ptrace$"
	assert_holders "$N" "a perf event of pid $OWNER (slots-hold): "
}

test_driver_is_refused() {
	hold task -n "$N"
	assert_status 0 write-errno $DRIVER_SLOTS "take 1"
	assert_eq "$OUTPUT" ENOSPC
	others_entry "\(write-errno\) was refused .*, through hwbp_test_slot_handler\[hwbp_test\]$"
	assert_holders "$N" "a perf event of pid $OWNER (slots-hold) on stopped pid $TARGET "
}

test_flood_of_refusals_is_summed_up() {
	hold cpu -c 0 -n "$N"
	assert_status 0 slots-predict steps refuse:-:0:500
	others_entry "ENOSPC: [0-9]+ more requests of other tools were refused"
}

test_unprivileged_flood_leaves_roots_entries() {
	local i paranoid=/proc/sys/kernel/perf_event_paranoid

	defer "echo $(cat $paranoid) >$paranoid"
	echo -1 >$paranoid
	echo "fill w" >$DRIVER_SLOTS
	for i in $(seq 32); do
		echo "bad$i" 2>/dev/null >"$HWBP/control" || true
	done
	su nobody -s /bin/sh -c "for i in $(seq 12 | xargs); do $(which slots-hold) self; done" \
		2>errors || true
	assert_eq "$(grep -c 'No space left' errors)" 12 refusals
	assert_eq "$(grep -c 'command: bad' "$HWBP/error_log")" 32 "root's entries"
	assert_eq "$(grep -c 'was refused' "$HWBP/error_log")" 5 "times the holders were listed"

	# Nor has it used up root's share.
	assert_status 1 slots-hold self -N root
	others_entry "\(root\) was refused"
}

test_logging_of_other_refusals_can_be_turned_off() {
	unload
	load other_refusals=0
	assert_match "$(head -n 1 "$HWBP/slots")" " other_refusals=off$"
	echo "fill w" >$DRIVER_SLOTS
	assert_status 1 slots-hold self
	assert_eq "$(cat "$HWBP/error_log")" "" error_log
}

test_unload_while_tools_are_refused() {
	hold cpu -c 0 -n "$N"
	until [ -e finished ]; do
		slots-hold cpu -c 0 2>/dev/null && fail "a slot was free"
	done &
	for _ in 1 2 3; do
		others_entry "was refused"
		unload
		load
	done
	touch finished
	wait
}

test_file_says_whether_other_refusals_are_logged() {
	assert_match "$(head -n 1 "$HWBP/slots")" " other_refusals=logged$"
}
