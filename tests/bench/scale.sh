# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Each way in, on a usual job and on one ten times its size. Neither guest instructions nor memory
# may grow faster than the job. All CPUs share one clock, so a figure is the work of all of them.
set -e
use heap
load_driver
load_acme

# In percent. Sorting is a little more than linear, and ticks land where they will.
SLACK=15
read -r BUFFER <"$DRIVER/arena"
LIMIT=
missed=0

# figure WHAT COMMAND...: COMMAND prints it.
figure() {
	local what=$1 number

	shift
	number=$("$@")
	printf '%s\t%s\t%s\n' "$what" "$number" "$LIMIT" >>figures
}

# figure_up_to LIMIT WHAT COMMAND...: one that is held to LIMIT for each unit, and not to its ratio.
figure_up_to() {
	local LIMIT=$1

	shift
	figure "$@"
}

# timed WHAT COMMAND...: its output is left in the file out.
timed() {
	local what=$1

	shift
	figure "$what" time-run out "$@"
}

# held_since KIB: how many bytes the kernel has taken since it had so many KiB free.
held_since() {
	echo $((($1 - $(free_kib)) * 1024))
}

# The pages on each CPU's own list are free too.
free_kib() {
	awk '$1 == "nr_free_pages" || $1 == "count:" { pages += $2 } END { print pages * 4 }' \
		/proc/zoneinfo
}

# grows UNIT JOB SMALL LARGE: run the function JOB at both sizes, and compare its figures.
# The large one comes first, so that no cold start pads the figure that it is held against.
grows() {
	local size

	for size in "$4" "$3"; do
		load
		"$2" "$size"
		control "del all"
		unload
		mv figures "figures.$size"
	done
	printf '\n%-44s %10d %10d %7s\n' "For each $1, of" "$3" "$4" ratio
	awk -F '\t' -v small="$3" -v large="$4" -v slack=$SLACK '
		NR == FNR { before[$1] = $2 / small; next }
		{
			ratio = $2 / large / before[$1]
			ok = ratio > 0 && ($3 ? $2 / large <= $3 : ratio <= 1 + slack / 100)
			missed += !ok
			printf "%-44s %10d %10d %7.2f%s%s\n", $1, before[$1], $2 / large, ratio,
				$3 ? "  at most " $3 : "", ok ? "" : "  MISSED"
		}
		END { exit missed }' "figures.$3" "figures.$4" || missed=1
}

# Of each length, in no order, and with the default options.
list_watches() {
	local i

	for i in $(seq "$1"); do
		echo "add $(hex_add "$BUFFER" $((i * 1237 % 4000)))/$((1 + i % 8)):w,name=w$i"
	done
}

scenario_ns() {
	hwbp-trigger "$@" | awk '$1 == "ns:" { print $2 }'
}

# The driver's watch comes first, since it shares no slot. Whatever reaches a CPU for one watch also
# looks at the others there. That is quadratic, up to the 64 that there can be, and has fixed limits.
watches() {
	local api free

	api="add $(target_address hwbp_test_buffer) 4 :w,name=api"
	list_watches $(($1 - 1)) >list
	free=$(free_kib)
	echo "$api" >"$DRIVER/api"
	figure_up_to 600000 "debugfs: add" time-write "$HWBP/control" "$(cat list)"
	figure "bytes in the kernel" held_since "$free"
	trigger arena-memset --size 4000 --cpus all -n "$CPUS"
	figure "debugfs: read control" time-read "$HWBP/control"
	figure_up_to 90000 "debugfs: read stats" time-read "$HWBP/stats"
	figure "debugfs: read slots" time-read "$HWBP/slots"
	figure "API: 100 moves among them" scenario_ns move -n 100
	figure "API: a del among them" time-write "$DRIVER/api" del
	figure "API: an add among them" time-write "$DRIVER/api" "$api"

	for command in stats "stats --json" "stats --prometheus" report "report --json" slots; do
		# shellcheck disable=SC2086
		timed "hwbp $command" hwbp $command
	done
	figure_up_to 300000 "debugfs: reset" time-write "$HWBP/control" "reset all"
	timed "hwbp del all" hwbp del all
	timed "hwbp add -f" hwbp add -f list
	assert_eq "$(grep -c '^add ' "$HWBP/control")" $(($1 - 1)) "watches of the list"
	figure_up_to 230000 "debugfs: del" time-write "$HWBP/control" "del all"
	echo del >"$DRIVER/api"
}

# write_stacks COUNT CPUS: a script that makes so many hits, no two with the same stack.
write_stacks() {
	local cpu each=$(($1 / $2))

	for cpu in $(seq 0 $(($2 - 1))); do
		echo "hwbp-trigger paths --size 18 --cpus $cpu -n $each --value $((cpu * each))"
	done >stacks
}

# A CPU has room for 192 sites, and its ring for 600 such hits.
cpus() {
	write_stacks $((500 * $1)) "$1"
	control "add $WORD:w,name=w,cpus=0-$(($1 - 1))"
	sh stacks >/dev/null
	assert_stat w lost 0
	figure "debugfs: events, 500 hits" time-drain "$HWBP/events"
	figure "debugfs: recent, 500 hits" time-drain "$HWBP/watches/w/recent"
	figure_up_to 15000000 "debugfs: 192 sites" time-read "$HWBP/watches/w/sites"
	assert_eq "$(value_of "$HWBP/watches/w/sites" sites)" $((192 * $1)) sites
	timed "hwbp report, 192 sites" hwbp report w
	timed "hwbp report --json, 192 sites" hwbp report --json w
	timed "hwbp report --folded, 192 sites" hwbp report --folded w
}

# shown COUNT PATTERN [OPTION]: `hwbp watch`, from its start to the end of its summary.
shown() {
	write_stacks "$1" "$CPUS"
	timed "hwbp watch${3:+ $3}" time -f %M -o peak hwbp watch ${3:+"$3"} "$WORD:w,rate=off" -- sh stacks
	figure "bytes in the command, at most" echo $(($(cat peak) * 1024))
	assert_eq "$(grep -cF "$2" out)" "$1" "hits shown"
}

shown_as_text() {
	shown "$1" ' hwbp_test_word: write '
}

shown_as_json() {
	shown "$1" '"type":"hit"' --json
}

stacks() {
	local free

	unload
	load buffer_kb=16384
	write_stacks "$1" "$CPUS"
	free=$(free_kib)
	control "add $WORD:w,name=w,rate=off"
	timed "recording" sh stacks
	assert_eq "$(stats_of w hits lost exact)" "$1 0 yes" "hits, lost and exact"
	figure "debugfs: events" time-drain "$HWBP/events"
	figure "bytes in the kernel" held_since "$free"
}

traced() {
	write_stacks "$1" "$CPUS"
	control "add $WORD:w,name=w,rate=off"
	echo 1 >"$TRACING/events/hwbp/hit/enable"
	timed "recording, with the trace event" sh stacks
	echo 0 >"$TRACING/events/hwbp/hit/enable"
	timed "ftrace: trace" cat "$TRACING/trace"
	assert_eq "$(grep -c ' watch=w ' out)" "$1" "hits in ftrace"
}

arena() {
	local objects=$((64 * $1)) free

	free=$(free_kib)
	figure "debugfs: add" time-write "$HWBP/control" "add heap:hwbp_acme,name=w,rate=off,arena=$1M"
	figure "allocating 64 objects" time-write $ACME "keep kzalloc $objects"
	figure "bytes in the kernel" held_since "$free"
	figure "a store in each" time-write $ACME "touch $objects"
	figure "debugfs: read stats" time-read "$HWBP/watches/w/stats"
	timed "hwbp report" hwbp report w
	figure "freeing them" time-write $ACME release
	assert_eq "$(stats_of w hits exact bound arena live)" "0 yes $objects $(($1 << 20)) 0"
	figure "debugfs: del" time-write "$HWBP/control" "del w"
}

ACME=/sys/kernel/debug/hwbp_acme/run
echo "Instructions or bytes, $(uname -r), $CPUS CPUs:"
# First, while memory is in large blocks.
grows "MiB of an arena" arena 16 256
grows watch watches 6 64
grows CPU cpus 1 "$CPUS"
grows "traced hit" traced 400 4000
grows "distinct stack" stacks 20000 200000
# The command's rings hold 150,000 of these, and it is slower than the driver.
grows "hit shown" shown_as_text 12000 120000
grows "hit shown" shown_as_json 2000 20000
assert_eq $missed 0 "tables with a row missed"
