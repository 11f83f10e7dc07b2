# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Running stock perf on all CPUs around a test's accesses.

# start_perf stat|record OPTION...: returns when its events are counting.
#
# perf record saves a record twice if it comes just as the ring is being copied: see docs/guard.md.
# So it is woken as usual, but copies nothing until the accesses are over.
start_perf() {
	local command="$1" restrict=/proc/sys/kernel/kptr_restrict was

	shift
	rm -f perf.ready perf.stop perf.data
	mkfifo perf.stop
	case $command in
	stat) set -- -x, -o perf.counts "$@" ;;
	record) set -- -q --no-bpf-event --synth=no -B -N -m 8M --mmap-flush 2M -o perf.data "$@" ;;
	esac
	# Reading kallsyms is most of perf's start, and a breakpoint's samples are only counted.
	was=$(cat $restrict)
	case "$command $*" in record*mem:*) defer "echo $was >$restrict" && echo 2 >$restrict ;; esac
	perf "$command" -a "$@" -- sh -c ': >perf.ready; read -r _ <perf.stop' &
	PERF=$!
	PERF_COMMAND=$command
	wait_for perf_is_ready
	echo "$was" >$restrict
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

# What the last run counted or sampled, one number for each event that had any.
perf_counts() {
	if [ "$PERF_COMMAND" = stat ]; then
		awk -F, '/^[0-9]/ { print $1 }' perf.counts
	else
		perf report -i perf.data --stats |
			awk '/ stats:$/ { sections++ } sections > 1 && $1 == "SAMPLE" { print $3 }'
	fi | xargs
}

# data_event TARGET ACCESS, code_event TARGET: perf's name for an event on the test driver.
data_event() {
	echo "mem:$(target_address "$1")/4:$2"
}

code_event() {
	echo "mem:$(target_address "$1"):x"
}
