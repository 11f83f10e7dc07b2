# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Guest instructions to record and to read the hits of a real load, for hwbp and for stock perf in
# the same boot. The hits are the kernel's own allocations, whose stacks are many and deep.
set -e

FUNCTION=kmem_cache_alloc_noprof
PERF_EVENT=mem:$(address_of $FUNCTION):x
missed=0

cat >work <<'END'
for round in 1 2 3; do
	mkdir tree
	mount -t tmpfs tree tree
	cp -r /src/tests/guest/lib /etc tree
	tar -c tree | wc -c
	ls -lR /sys/class /proc/sys/kernel
	ping -c 1 127.0.0.1
	cat /proc/self/maps /proc/mounts
	umount tree
	rmdir tree
done >/dev/null
END

# The load alone: this is run by whoever records it, whose own start is then left out.
WORK="time-run work.out sh work"

# row WHAT COST HITS [PERF'S_COST_FOR_EACH LIMIT_IN_PERCENT]: sets EACH.
row() {
	local verdict=ok

	assert_ge "$3" 2000 "hits for $1"
	EACH=$(($2 / $3))
	printf '%-28s %8d %8d' "$1" "$3" $EACH
	if [ $# -gt 3 ]; then
		[ $((100 * EACH)) -le $(($4 * $5)) ] || verdict=MISSED missed=1
		printf '  %3d%% of perf, at most %d%%  %s' $((100 * EACH / $4)) "$5" $verdict
	fi
	echo
}

# shown WHAT LIMIT PATTERN [OPTION]: what showing adds to a watch that only counts its sites.
shown() {
	local cost

	cost=$(time-run out hwbp watch ${4:+"$4"} $FUNCTION:x,rate=off -- sh work)
	row "$1" $((cost - quiet)) "$(grep -c "$3" out)" "$script" "$2"
}

perf_record() {
	perf record -q --no-bpf-event -B -m 4096 -o perf.data -a -g -e "$PERF_EVENT" -- "$@"
}

$WORK >/dev/null
bare=$($WORK)
printf '%-28s %8s %8s\n' "$FUNCTION:x" hits each

# perf reads the kernel's symbols first. A recording of next to nothing shows what that takes.
perf_record true
start=$(time-run out perf script -i perf.data)
few=$(grep -c " mem:" out)
# shellcheck disable=SC2086
cost=$(perf_record $WORK)
reading=$(time-run out perf script -i perf.data)
hits=$(grep -c " mem:" out)
row "perf record -g" $((cost - bare)) "$hits"
record=$EACH
row "perf script" $((reading - start)) $((hits - few))
script=$EACH

load buffer_kb=16384
control "add $FUNCTION:x,name=w,rate=off"
cost=$($WORK)
assert_stat w exact yes
control "disable w"
assert_stat w lost 0
hits=$(watch_stat w hits)
row "record=stack" $((cost - bare)) "$hits" "$record" 90
row "events" "$(time-drain "$HWBP/events")" "$hits" "$script" 2

control "reset w"
echo 16384 >"$TRACING/buffer_size_kb"
echo 1 >"$TRACING/events/hwbp/hit/enable"
control "enable w"
cost=$($WORK)
control "disable w"
hits=$(watch_stat w hits)
row "with the trace event" $((cost - bare)) "$hits" "$record" 170
row "ftrace's trace" "$(time-run out cat "$TRACING/trace")" "$hits" "$script" 10
control "del w"

quiet=$(time-run out hwbp watch --quiet $FUNCTION:x,rate=off -- sh work)
shown "hwbp watch" 4 " $FUNCTION: "
shown "hwbp watch --json" 25 '"type":"hit"' --json
assert_eq $missed 0 "rows missed"
