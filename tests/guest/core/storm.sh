# SPDX-License-Identifier: GPL-2.0
# Watches on what the kernel touches all the time, and the rate that keeps them in bounds.
# timeout: 600
# races: none
# clock: slow

use driver

setup() {
	load_driver
	load
}

test_default_rate_lets_a_burst_through() {
	control "add $WORD:w,name=w"
	trigger store -n 10000 --cpus 0
	assert_exact w 10000
}

test_default_rate_follows_the_cost_of_a_hit() {
	local record

	[ "$ARCH" = arm64 ] || [ "$ARCH" = armhf ] || skip "this port cannot time an exception"
	for record in count values stack; do
		control "add $WORD:w,name=$record,record=$record,cpus=0"
		trigger store -n 5000 --cpus 0
		watch_stat $record rate >$record
		control del $record
	done
	assert_gt "$(cat count)" "$(cat values)"
	assert_gt "$(cat values)" "$(cat stack)"
}

test_rate_allows_a_burst_of_its_size() {
	control "add $WORD:w,name=w,rate=500"
	trigger store -n 500 --cpus 0
	assert_exact w 500
}

test_throttled_watch_says_so_and_recovers() {
	local hits

	control "add $WORD:w,name=w,rate=50,record=values"
	start_load store
	wait_for stat_is w state throttled
	stop_load
	wait_for stat_is w state armed
	assert_gt "$(watch_stat w gaps)" 0
	assert_gt "$(watch_stat w gap_ns)" 0
	assert_match "$(events)" '^[0-9.]+ watch=w cpu=[0-9]+ gap=throttled gap_ns=[1-9][0-9]*$'

	hits=$(watch_stat w hits)
	trigger store -n "$CPUS" --cpus all
	assert_stat w hits $((hits + CPUS))
}

# rests COUNT SECONDS LOAD: for COUNT spans of SECONDS in a row, all CPUs together were busy for less
# than LOAD of the time. Nothing forks while it measures: that keeps the tick running, and each tick
# is a dozen hits on jiffies.
rests() {
	local samples='' sample

	[ -p never ] || mkfifo never
	for _ in $(seq 0 "$1"); do
		[ -z "$samples" ] || read -r -t "$2" _ <>never || true
		read -r sample </proc/uptime
		samples="$samples$sample;"
	done
	echo "$samples" | awk -v RS=';' -v cpus="$CPUS" -v load="$3" '
		NR > 1 && NF == 2 {
			busy = cpus - ($2 - idle) / ($1 - time)
			printf "%.2f ", busy
			if (busy >= load)
				status = 1
		}
		{ time = $1; idle = $2 }
		END { print "CPUs were busy"; exit status }'
}

# The watch "storm" is armed. With a reader on it, work gets done, and then the machine rests.
weather_the_storm() {
	local load=0.5

	# Timers and wakeups run in threads there, which a storm keeps busy for up to 0.7.
	! has_config PREEMPT_RT || load=0.9

	cat $HWBP/events >/dev/null &
	wait_for stat_reaches storm hits 1
	assert_eq "$(seq 10 | xargs -n 1 -P 4 sh -c 'seq 1000 | wc -l' | uniq -c | xargs)" "10 1000"
	# The burst may have to be used up first.
	WAIT_SECONDS=300 wait_for rests 1 1 0.5
	WAIT_SECONDS=300 wait_for rests 4 1 $load
	rests 3 5 $load || fail "the machine did not stay at rest"
	control del storm
}

test_jiffies() {
	control "add jiffies/4:rw,name=storm"
	weather_the_storm
}

test_run_queue_lock() {
	has_atomic_watches || skip "POWER's kernel disables a watchpoint that an atomic hits"
	need_symbol runqueues
	if [ -e /sys/kernel/btf/vmlinux ]; then
		hwbp add rq.__lock@runqueues/4:rw,name=storm
	else
		! kernel_at_least 6.13 || skip "without BTF, the lock's place in struct rq is unknown"
		control "add runqueues/4:rw,name=storm"
	fi
	weather_the_storm
}

test_schedule() {
	need_breakpoints
	control "add schedule:x,name=storm"
	weather_the_storm
}

test_try_to_wake_up() {
	need_breakpoints
	control "add try_to_wake_up:x,name=storm"
	weather_the_storm
}
