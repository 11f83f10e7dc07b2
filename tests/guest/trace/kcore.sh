# SPDX-License-Identifier: GPL-2.0
# perf record --kcore has one sample for each hit, while kernel text is being patched.
# perf cannot copy kcore once another test has used a kprobe or BPF: see docs/tracing.md.
# boot: first
# timeout: 600

use driver
use perf

key_is() {
	[ "$(value_of $DRIVER/key enabled)" = "$1" ]
}

record_while_toggling() {
	local toggler kcore=--kcore

	need_config EVENT_TRACING
	# POWER's kernel sets a kprobe at boot.
	if ! has_config PROC_KCORE || [ "$ARCH" = ppc64el ]; then
		note "perf cannot copy kcore on this kernel: recording without it"
		kcore=
	fi
	load_driver
	load "watch=$WORD:w,name=w"
	WAIT_SECONDS=400 start_perf record $kcore -g -e hwbp:hit "$@"

	hwbp-trigger toggle -n 1000000000 &
	toggler=$!
	for state in 1 0 1 0; do
		wait_for key_is $state
		trigger ordinary -n 250
	done
	kill $toggler || fail "the toggling had ended by itself"
	wait_for no_trigger_left
	stop_perf

	assert_exact w 1000
	[ -z "$kcore" ] || assert_status 0 test -s perf.data/kcore_dir/kcore
	assert_eq "$(perf_counts)" 1000
	perf_names_the_driver || return 0
	perf report -i perf.data --stdio --no-children -F sample,sym --max-stack 3 \
		-g folded,0,callee,function,count >resolved
	assert_eq "$(grep -v '^#' resolved | xargs)" \
		"1000 [k] hwbp_test_ordinary 1000 hwbp_test_ordinary;hwbp_test_middle;hwbp_test_outer"
}

test_buffered() {
	record_while_toggling
}

test_unbuffered() {
	record_while_toggling --no-buffering
}
