# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Guest instructions that a heap watch adds. Under -icount shift=0 a nanosecond is one instruction.
set -e
use heap
load_driver
load
load_acme

N=2000
missed=0

# least COMMAND...: the instructions for each of the N things that it does. A tick may land in a run.
least() {
	for _ in 1 2 3; do
		"$@"
	done | awk -v n=$N '$1 == "ns:" && (!least || $2 < least) { least = $2 }
		END { printf "%d\n", least / n + 0.5 }'
}

timed() {
	acme "$@"
	echo "ns: $(cat /sys/kernel/debug/hwbp_acme/ns)"
}

cycle() {
	timed "$1" kzalloc $N
}

costs() {
	acme keep kzalloc 1
	echo "$(least timed store $N) $(least timed load $N) $(least cycle allocate) $(least cycle free)" \
		"$(least hwbp-trigger kmalloc -n $N)"
	acme release
}

# row WHAT COST [LIMIT]
row() {
	local verdict=ok

	[ "$2" -le "${3:-$2}" ] || verdict=MISSED missed=1
	printf '%-34s %6d%s\n' "$1" "$2" "${3:+  at most $3  $verdict}"
}

read -r store load allocate free other <<END
$(costs)
END
control "add heap:hwbp_acme,name=w"
# shellcheck disable=SC2046
set -- $(costs)
assert_eq "$(stats_of w hits exact bound)" "0 yes $((6 * N + 1))"
control "del w"

echo "Instructions that a heap watch adds, $(uname -r):"
row "a rightful store" $(($1 - store)) 800
row "a rightful load" $(($2 - load)) 800
row "a swap, with its stack" $(($3 - allocate)) 2000
row "a free, with its stack" $(($4 - free))
row "another's direct allocation" $(($5 - other)) 80
assert_eq $missed 0 "rows missed"
