# SPDX-License-Identifier: GPL-2.0
# What all watches together may take from a CPU, through turns and however many there are.
# arch: arm64
# timeout: 600
# races: none
# clock: slow

use arena

centiseconds() {
	local uptime rest

	read -r uptime rest </proc/uptime
	echo "${uptime%.*}${uptime#*.}" | sed 's/^0*//'
}

test_a_turn_brings_no_new_burst() {
	local start turns=0

	taskset -p 1 $$ >/dev/null
	echo "take 3" >$DRIVER/slots
	start=$(centiseconds)
	watch_arena hot 4096 4 :w,share=yes,rate=200,record=count
	watch_arena idle 65536 4 :w,share=yes
	while [ $((turns += 1)) -le 6 ]; do
		wait_for stat_is hot state queued
		wait_for stat_is idle state queued
		store_at 4096 300
	done
	# The burst, two for each centisecond, and the hit that starts each pause.
	assert_le "$(watch_stat hot hits)" \
		$((200 + 2 * ($(centiseconds) - start + 1) + $(watch_stat hot gaps)))
}

# is_throttled NAME COMMAND...: runs the command, then looks.
is_throttled() {
	local name="$1"

	shift
	"$@"
	stat_reaches "$name" gaps 1
}

# Sixteen watches on one word, each of which has a bucket of its own.
test_hot_watches_share_one_budget_and_a_cool_one_stays_exact() {
	local i start hits=0 rate

	taskset -p 1 $$ >/dev/null
	watch_arena cool 65536 4
	for i in $(seq 16); do
		watch_arena "hot$i" 4096 4
	done
	wait_for is_throttled hot1 trigger_here arena-store offset=4096 n=500 ctx=irq_work
	rate=$(watch_stat hot1 rate)
	# Alone, each would get 160 seconds of its rate.
	assert_lt "$(watch_stat hot1 hits)" $((16 * rate))

	hits=$(watch_stat hot1 hits)
	start=$(centiseconds)
	until [ $(($(centiseconds) - start)) -ge 200 ]; do
		trigger_here arena-store offset=4096 n=20000 ctx=irq_work
		trigger_here arena-store offset=65536 n=1 ctx=irq_work
		i=$((i + 1))
	done
	# An eighth of the CPU for all is half the rate for each.
	assert_lt $(($(watch_stat hot1 hits) - hits)) $((rate * ($(centiseconds) - start) / 200))
	assert_stats cool hits=$((i - 16)) exact=yes
}

# No hit holds up another task, and yet whoever starts these is slowed without end.
test_short_lived_tasks_are_charged() {
	watch_arena w 4096 4 :w,cpus=0
	WAIT_SECONDS=10 wait_for is_throttled w trigger arena-store --offset 4096 -n 5000 --cpus 0
	# The first burst is 160 seconds of the rate, and the budget earns a little meanwhile.
	assert_gt "$(watch_stat w hits)" $((100 * $(watch_stat w rate)))
	assert_lt "$(watch_stat w hits)" $((250 * $(watch_stat w rate)))
}

store_in_both_contexts() {
	trigger_here arena-store offset=4096 n=256 ctx=irq_work
	trigger_here arena-store offset=4096 n=256
}

# The hits take a tenth of the time, but could be what takes the rest.
test_memory_that_tasks_and_interrupts_touch_gets_a_short_burst() {
	taskset -p 1 $$ >/dev/null
	watch_arena w 4096 4 :w,cpus=0
	wait_for is_throttled w store_in_both_contexts
	assert_lt "$(watch_stat w hits)" $((50 * $(watch_stat w rate)))
}

# time_forks: sets NS to what a hundred take. The clock counts instructions.
time_forks() {
	NS=$(time-forks 100)
	ROUNDS=$((${ROUNDS:-0} + 1))
}

# assert_forks_keep_their_share UNWATCHED_NS: the watches get an eighth, and their probes a little.
assert_forks_keep_their_share() {
	time_forks
	assert_le "$NS" $(($1 * 5 / 4)) "nanoseconds for the forks"
}

# assert_storm_ends UNWATCHED_NS START: with the common burst of 2.5 s, which is an estimate.
assert_storm_ends() {
	ROUNDS=0
	wait_for is_throttled w time_forks
	assert_le $(($(centiseconds) - $2 - ROUNDS * $1 / 10000000)) 500 \
		"centiseconds that the watch took until its first pause"
	assert_forks_keep_their_share "$1"
	assert_forks_keep_their_share "$1"
}

test_forks_keep_their_share_under_a_watch_on_live_tasks() {
	local unwatched

	need_config TRACING
	taskset -p 1 $$ >/dev/null
	time_forks
	unwatched=$NS
	# Tasks are skipped, since the one mask that each gets would take in its thread_info.
	control "add slab:task_struct+48,while=live,objects=4,name=w"
	assert_forks_keep_their_share "$unwatched"
	control "del w"
	control "add slab:task_struct+512/512,while=live,objects=4,name=w"
	assert_storm_ends "$unwatched" "$(centiseconds)"
}

# new_task_is_in BLOCK: the task stays, so that the next needs new memory.
new_task_is_in() {
	(make_address live-task && echo "$ADDRESS" >task && read -r _ <>/tmp/.never) &
	read -r ADDRESS <task
	[ "${ADDRESS%??????}" = "${1%??????}" ] &&
		[ $((0x${ADDRESS#"${1%??????}"} >> 22)) = $((0x${1#"${1%??????}"} >> 22)) ]
}

test_forks_keep_their_share_under_a_range_that_became_tasks() {
	local block start unwatched tasks=0

	! has_config ARM64_64K_PAGES || skip "page tables use the block up before a task needs a slab"
	taskset -p 1 $$ >/dev/null
	mkfifo task
	time_forks
	unwatched=$NS
	trigger_here block-take
	read -r block <$DRIVER/block
	control "add $block/4M,name=w"
	echo 1 >/sys/kernel/slab/task_struct/shrink
	trigger_here block-give-back
	start=$(centiseconds)
	until new_task_is_in "$block"; do
		assert_lt $((tasks += 1)) 500 "tasks outside the block"
	done
	assert_storm_ends "$unwatched" "$start"
}
