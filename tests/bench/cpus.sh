# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Guest instructions for a hit and for adding a watch, as more CPUs come online. Under -icount all
# CPUs share one clock, so a figure is the work of all of them. See docs/performance.md.
set -e
load_driver
load

N=200
RUNS=7

# The best of some runs of COMMAND, which prints a number: other CPUs' ticks land in some.
best() {
	for _ in $(seq $RUNS); do "$@"; done | sort -n | head -n 1
}

stores() {
	events >/dev/null
	hwbp-trigger store -n $N --cpus 0 | awk '$1 == "ns:" { print $2 }'
}

add() {
	time-write "$HWBP/control" "add hwbp_test_word/4:w"
	control "del all"
}

printf '%4s %8s %10s\n' CPUs "a hit" "an add"
for cpus in 2 4 8 14 20; do
	for cpu in $(seq 1 $((cpus - 1))); do
		echo 1 >"/sys/devices/system/cpu/cpu$cpu/online"
	done

	bare=$(best stores)
	adding=$(best add)
	control "add hwbp_test_word/4:w"
	hit=$((($(best stores) - bare) / N))
	assert_stat hwbp_test_word hits $((RUNS * N))
	control "del all"
	printf '%4d %8d %10d\n' "$cpus" "$hit" "$adding"

	: "${first_hit:=$hit}" "${first_add:=$adding}"
	assert_le $((100 * hit)) $((103 * first_hit)) "the cost of a hit, times 100"
	assert_le $((2 * adding)) $((cpus * first_add)) "the cost of an add, times 2"
done
