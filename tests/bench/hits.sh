# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Guest instructions per hit, for hwbp and for stock perf, on the same store in the same boot.
# Under -icount shift=0 a nanosecond is one instruction. See docs/performance.md.
set -e
use driver
load_driver

# Few enough for the default ring to hold them all: a lost hit is cheaper.
N=500
WORD=hwbp_test_word/4:w
PERF_EVENT=mem:$(awk '$1 == "hwbp_test_word" { print $2 }' /sys/kernel/debug/hwbp_test/targets)/4:w
read -r arena </sys/kernel/debug/hwbp_test/arena
missed=0

# run [COMMAND...]: the instructions for N stores or N rounds of SCENARIO, with the trigger run by COMMAND
run() {
	"$@" hwbp-trigger "${SCENARIO:-store}" -n $N --offset "${OFFSET:-0}" 2>perf.log |
		awk '$1 == "ns:" { print $2 }'
}

# best [COMMAND...]: per hit, from the better of two runs, since a tick may land in one
best() {
	local first second

	first=$(run "$@")
	second=$(run "$@")
	assert_gt "$((first < second ? first : second))" "$bare" "the time of a run by '$*'"
	echo $((((first < second ? first : second) - bare + N / 2) / N))
}

drained() {
	events >/dev/null
	"$@"
}

# watched KEPT OPTIONS [MORE WATCHES...]
watched() {
	local kept=$1 options=$2 cost watch

	shift 2
	for watch; do control "add $watch"; done
	control "add $WORD,name=w$options"
	cost=$(best drained)
	assert_stat w hits $((2 * N))
	assert_stat w kept $((kept * 2 * N))
	assert_stat w lost 0
	assert_stat w gaps 0
	control "del all"
	echo "$cost"
}

one_of_four() {
	watched 1 "$1" hwbp_test_buffer/8:w,name=a hwbp_test_buffer+8/8:w,name=b hwbp_test_atomic/4:w
}

# moving SCENARIO HITS WATCH: what the watch adds to one round. With KEPT=1, it has no place free.
moving() {
	local SCENARIO=$1 bare cost

	run >/dev/null
	bare=$(run)
	control "add $3,name=w,rate=off"
	[ ! "${KEPT:-}" ] || trigger_here slab-keep
	cost=$(best drained)
	assert_stat w hits $(($2 * 2 * N))
	assert_stat w bound $(($2 * 2 * N + ${KEPT:-0}))
	control "del all"
	echo "$cost"
}

# beside WATCH OFFSET: a trap in its cover that is no hit
beside() {
	local SCENARIO=arena-store OFFSET=$2 cost

	control "add $1,name=w"
	cost=$(best drained)
	assert_stat w beside $((2 * N))
	control "del all"
	echo "$cost"
}

# sharing COUNT: a hit on one of so many watches, which lie side by side
sharing() {
	local SCENARIO=arena-store cost i

	for i in $(seq "$1"); do
		control "add $(hex_add "$arena" $((8 * i - 8)))/1:w,name=w$i,record=count"
	done
	cost=$(best drained)
	assert_stat w1 hits $((2 * N))
	control "del all"
	echo "$cost"
}

# capped WHAT COST LIMIT
capped() {
	local verdict=ok

	[ "$2" -le "$3" ] || verdict=MISSED missed=1
	printf '%-28s %6d  at most %d  %s\n' "$1" "$2" "$3" $verdict
}

# row WHAT COST [AGAINST ITS_COST LIMIT_IN_HUNDREDTHS]
row() {
	local ratio verdict=ok

	printf '%-28s %6d' "$1" "$2"
	if [ $# -gt 2 ]; then
		ratio=$(((1000 * $2 + $4 - 1) / $4))
		[ "$ratio" -le $(($5 * 10)) ] || verdict=MISSED missed=1
		printf '  %d.%03d of %-16s at most %d.%02d  %s' $((ratio / 1000)) $((ratio % 1000)) \
			"$3" $(($5 / 100)) $(($5 % 100)) $verdict
	fi
	echo
}

perf_stat() {
	best perf stat -a -e "$PERF_EVENT" --
}

perf_record() {
	best perf record --no-bpf-event -B -o perf.data -a -e "$PERF_EVENT" "$@" --
}

bare=$(run)
stat=$(perf_stat)
echo "take 3" >/sys/kernel/debug/hwbp_test/slots
stat_of_four=$(perf_stat)
echo release >/sys/kernel/debug/hwbp_test/slots
record=$(perf_record)
graph=$(perf_record -g)
without=$(time-kernel)

load
assert_eq "$(value_of "$HWBP/guard" state)" on
with=$(time-kernel)
count=$(watched 1 ,record=count)
values=$(watched 1 ,record=values)
stack=$(watched 1 "")
deep=$(WORD=hwbp_test_level/4:w SCENARIO=deep bare=$(SCENARIO=deep run) watched 1 "")
step=$(watched 1 ,record=values,rearm=step)
count_of_four=$(one_of_four ,record=count)
values_of_four=$(one_of_four ,record=values)
stack_of_four=$(one_of_four "")
by_value=$(watched 0 ",if=new==0")
by_pid=$(watched 0 ,pid=1)
by_comm=$(watched 0 ,comm=other)
by_function=$(watched 0 ,ignore=hwbp_test_store)
by_caller=$(watched 0 ,ignore_caller=vfs_write)
not_by_caller=$(watched 0 ,caller=do_exit)
beside=$(echo "take 3" >"$DRIVER/slots" && beside "$arena/40K:w" 50000)
echo release >"$DRIVER/slots"
in_range=$(WORD=$arena/64K:w SCENARIO=arena-store OFFSET=40000 watched 1 "")
count_in_range=$(WORD=$arena/64K:w SCENARIO=arena-store OFFSET=40000 watched 1 ,record=count)
count_in_pieces=$(WORD=$arena/56K:w SCENARIO=arena-store OFFSET=40000 watched 1 ,record=count)
in_word=$(WORD=$arena/1:w SCENARIO=arena-store watched 1 "")
count_in_word=$(WORD=$arena/1:w SCENARIO=arena-store watched 1 ,record=count)
allocation=$(moving slab-churn 0 slab:kmalloc-8k/8:w,while=live)
allocation_while_free=$(moving slab-churn 0 slab:hwbp_test_object/8:w,while=free,by=vfs_read)
allocation_not_by=$(moving slab-churn 0 slab:hwbp_test_object/8:w,while=live,by=vfs_read)
allocation_skipped=$(KEPT=1 moving slab-churn 0 slab:hwbp_test_object/8:w,while=live,hold=1000s)
guarded=$(perf_stat)

echo "Instructions per hit, $(uname -r):"
row "perf stat" "$stat"
row "perf record" "$record"
row "perf record -g" "$graph"
row "record=count" "$count" "perf stat" "$stat" 60
row "record=values" "$values" "perf record" "$record" 49
row "record=stack" "$stack" "perf record -g" "$graph" 36
row "each frame more" $(((deep - stack) / (32 - 12)))
row "record=values,rearm=step" "$step" "perf record" "$record" 120
row "one of four, record=stack" "$stack_of_four" record=stack "$stack" 115
row "one of four, record=values" "$values_of_four" record=values "$values" 115
# The kernel's own search of the slots costs more than 15% of so cheap a hit.
row "one of four, record=count" "$count_of_four" record=count "$count" 120
row "three more slots add to perf" $((stat_of_four - stat))
row "filtered out by if" "$by_value" record=count "$count" 115
row "filtered out by pid" "$by_pid" record=count "$count" 110
row "filtered out by comm" "$by_comm" record=count "$count" 110
row "filtered out by ignore" "$by_function" record=count "$count" 115
row "dropped by ignore_caller" "$by_caller"
row "dropped by caller" "$not_by_caller"
row "in a range, record=stack" "$in_range" "a plain watch" "$in_word" 110
row "in a range, record=count" "$count_in_range" "a plain watch" "$count_in_word" 110
row "in a range of three slots" "$count_in_pieces" "one of four" "$count_of_four" 110
row "beside a range" "$beside"
# From four watches on, all slots are in use, and the kernel's search of them costs no more.
four=$(sharing 4)
row "one of 4 neighbours" "$four"
for watches in 10 40; do
	row "one of $watches neighbours" "$(sharing "$watches")" "one of 4" "$four" 105
done
capped "the guard adds to a perf hit" $((guarded - stat)) 600
for what in "a system call" "a context switch"; do
	capped "$what, no watch" "${with%% *}" "${without%% *}"
	with=${with#* } without=${without#* }
done
# A tick is timed singly, by a counter that steps by 16 ns.
capped "an interrupt, no watch" "$with" $((without + 16))
capped "an allocation, while=free" "$allocation_while_free" 60
capped "while=live, from another cache" "$allocation" 60
capped "while=live, not by=" "$allocation_not_by" 80
capped "while=live, skipped" "$allocation_skipped" 80
assert_eq $missed 0 "rows missed"
