# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Running stock perf on all CPUs around a test's accesses.

# start_perf stat|record OPTION...: returns when its events are counting.
start_perf() {
	local command="$1"

	shift
	rm -f perf.ready perf.stop perf.data
	mkfifo perf.stop
	case $command in
	stat) set -- -x, -o perf.counts "$@" ;;
	record) set -- -q --no-bpf-event --synth=no -B -N -m 4M -o perf.data "$@" ;;
	esac
	perf "$command" -a "$@" -- sh -c ': >perf.ready; read -r _ <perf.stop' &
	PERF=$!
	PERF_COMMAND=$command
	wait_for perf_is_ready
}

perf_is_ready() {
	[ -e perf.ready ] && return
	kill -0 "$PERF" || fail "perf did not start"
	return 1
}

stop_perf() {
	echo >perf.stop
	wait "$PERF" || fail "perf failed"
}

# perf now and then stores a record twice under QEMU, although the kernel made one.
# Such twins are next to each other here. No two hits on one CPU have the same nanosecond.
perf_samples() {
	perf script -i perf.data --ns -G -F cpu,time,event | sort
}

perf_twins() {
	perf_samples | awk '$0 == last { twins++ } { last = $0 } END { print twins + 0 }'
}

# What the last run counted or sampled, one number for each event that had any.
perf_counts() {
	if [ "$PERF_COMMAND" = stat ]; then
		awk -F, '/^[0-9]/ { print $1 }' perf.counts
	else
		perf evlist -i perf.data >perf.events
		perf_samples | uniq | awk 'NR == FNR { order[++events] = $1 ":"; next } { count[$3]++ }
			END { for (i = 1; i <= events; i++) print count[order[i]] }' perf.events -
	fi | xargs
}

# data_event TARGET ACCESS, code_event TARGET: perf's name for an event on the test driver.
data_event() {
	echo "mem:$(target_address "$1")/4:$2"
}

code_event() {
	echo "mem:$(target_address "$1"):x"
}

# Where the kernel steps with interrupts open, perf is exact only under the guard.
need_exact_perf() {
	[ "$ARCH" != arm64 ] || need_config DYNAMIC_FTRACE
}
