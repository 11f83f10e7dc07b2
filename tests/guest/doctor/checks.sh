# SPDX-License-Identifier: GPL-2.0
# hwbp doctor on a sound kernel, and on the faults that any guest can be given.
# races: none

setup() {
	use doctor
}

test_without_the_module() {
	local status=0 livelock='^ok 3 livelock # absent: ' poke='no ' list=0
	local chain='^ok 6 call-chain # all [0-9]+ frames resolve, and comm_write is among them$'

	case $ARCH in
	arm64) status=1 livelock='^not ok 3 livelock # present: ' ;;
	armhf) livelock='^ok 3 livelock # SKIP perf cannot watch kernel addresses' ;;
	x86_64) poke= ;;
	esac
	# A real fault: perf's own call chains are garbage in these kernels.
	! has_config UNWINDER_ARM || status=1 chain='^# call-chain: cause: frame 1 .* not kernel text$'
	[ "$CPUS" = 1 ] || list=0-$((CPUS - 1))

	doctor $status
	assert_eq "$(echo "$OUTPUT" | head -n 2 | xargs)" "KTAP version 1 1..8"
	reports '^ok 1 setup # hwbp is not loaded' \
		"^ok 2 firing # a .* fires? on CPU $list(;|\$)" \
		"$livelock" \
		'^ok 8 coresight # SKIP there is no cs_etm PMU$' \
		"^# [0-9] passed, $status failed, [0-9] skipped\$"
	if [ "$CPUS" = 1 ]; then
		reports '^ok 4 accounting # SKIP the miscount takes two CPUs'
	else
		reports "^ok 4 accounting # .* one event fits on each of $CPUS CPUs\$"
	fi
	if has_config EVENT_TRACING; then
		reports '^ok 5 sample-ip # 8 samples .* are in kernel text and mode$' "$chain"
	else
		reports '^ok 5 sample-ip # SKIP tracefs' '^ok 6 call-chain # SKIP tracefs'
	fi
	if has_config JUMP_LABEL; then
		reports "^ok 7 text-poke # 16 of 16 samples arrived; .* emits ${poke}text-poke"
	else
		reports '^ok 7 text-poke # SKIP without CONFIG_JUMP_LABEL'
	fi
	if has_config KALLSYMS_ALL; then
		reports 'data symbols can be looked up'
	else
		reports 'data symbols cannot be' '^# setup: note: .* lacks CONFIG_KALLSYMS_ALL'
	fi
}

# assert_feature NAME OPTION
assert_feature() {
	local expected="no, lacks CONFIG_$2"

	! has_config "$2" || expected=yes
	reports "^# feature: $1 +$expected\$"
}

test_features() {
	doctor 0 setup
	assert_feature 'the guard for perf' ARM64
	assert_feature 'the hwbp:hit event' EVENT_TRACING
	assert_feature 'all data by name' KALLSYMS_ALL
	assert_feature 'fields without a vmlinux' DEBUG_INFO_BTF
	[ "$ARCH" != arm64 ] || assert_feature canary STACKPROTECTOR_PER_TASK
	doctor 0 --json setup
	reports '"features":\[\{"name":"watches and breakpoints","lacks":\[\]\},'
}

test_stub_system_map() {
	local map="/boot/System.map-$RELEASE"

	mkdir -p /boot
	[ ! -e "$map" ] || { mv "$map" real && defer mv "$PWD/real" "$map"; }
	defer rm "$map"
	echo "ffffffffffffffff B The real System.map is in the linux-image-<version>-dbg package" >"$map"
	doctor 0 setup
	reports '^# setup: note: the System.map in /boot is a stub'
}

test_report() {
	doctor 0 --report setup
	reports '^# --- guard: No such file' "^# Linux version $(uname -r | tr + .)"
	load watch=jiffies/4:w,name=mine,limit=1
	doctor 0 --report setup
	reports '^ok 1 setup' "^# $(cat /sys/module/hwbp/version)\$" '^# state: ' '^# mine +'
	assert_eq "$(echo "$OUTPUT" | grep -c '^# processor ')" "$CPUS"
	assert_eq "$(echo "$OUTPUT" | grep -v '^#' | cut -d' ' -f1 | xargs)" "KTAP 1..1 ok"
	[ "$ARCH" != arm64 ] || reports '^# CPU part +: 0x'
	doctor 2 --report --json
}

test_json() {
	need_config EVENT_TRACING
	doctor 0 --json coresight sample-ip
	assert_eq "$OUTPUT" "$(tr -d '\n' <<-END
		{"kernel":"$(uname -r)","machine":"$(uname -m)","checks":[
		{"name":"sample-ip","result":"pass","state":null,"summary":
		"8 samples of task:task_rename are in kernel text and mode","faults":[],"notes":[]},
		{"name":"coresight","result":"skip","state":null,"summary":
		"there is no cs_etm PMU","faults":[],"notes":[]}],
		"passed":1,"failed":0,"skipped":1}
	END
	)"
}

test_usage() {
	assert_status 2 hwbp doctor nonsense
	reports "'nonsense' is not a check"
	assert_status 2 hwbp doctor --timeout 0
	reports "from 1 to 3600, not '0'"
	assert_status 2 hwbp doctor --budget 1e9
	reports "from 200 to 2147483647, not '1e9'"
	assert_status 0 hwbp doctor --help
	reports '^  livelock '
}

test_mounts_are_its_own() {
	need_config EVENT_TRACING
	defer "mount -t tracefs tracefs $TRACING"
	umount "$TRACING"
	cat /proc/mounts >before
	doctor 0 setup sample-ip
	reports '^ok 2 sample-ip # 8 samples'
	assert_eq "$(cat /proc/mounts)" "$(cat before)" mounts
}

test_no_free_slot_is_no_fault() {
	load_driver
	echo "fill w" >/sys/kernel/debug/hwbp_test/slots
	doctor 0 firing accounting
	reports "^ok 1 firing # SKIP no slot is free for a watchpoint on CPU 0" \
		"^ok 2 accounting # SKIP no slot is free"
}

test_hidden_addresses() {
	local firing='^ok 2 firing # a user-space watchpoint'

	# A real fault: QEMU's POWER ignores a watchpoint that is for user mode only.
	[ "$ARCH" != ppc64el ] || firing='^# firing: cause: a watchpoint .* did not fire$'
	with_setting /proc/sys/kernel/kptr_restrict 2
	doctor 1 setup firing sample-ip
	reports '^# setup: cause: /proc/kallsyms hides' '^# setup: remedy: .*kptr_restrict' \
		'^not ok 1 setup' "$firing" '^ok 3 sample-ip # SKIP'
}

test_cut_call_chain() {
	need_config EVENT_TRACING
	with_setting /proc/sys/kernel/perf_event_max_stack 1
	doctor 1 --json call-chain
	reports '"result":"fail"' '"failed":1' \
		'"faults":\[\{"cause":"[^"]*lacks the caller comm_write","remedy":"raise kernel.perf'
}

# QEMU has no CoreSight. A directory in its PMU's place is enough to make the check run perf.
test_coresight_runs_perf() {
	local pmus=/sys/bus/event_source/devices

	defer "umount $pmus"
	mount -t tmpfs tmpfs $pmus
	mkdir $pmus/cs_etm scratch bin
	export TMPDIR="$PWD/scratch"

	doctor 1 coresight
	reports '^# coresight: cause: perf record --kcore -e cs_etm//k failed: .*cs_etm'

	assert_status 0 env PATH="$PWD/bin" "$(command -v hwbp)" doctor --timeout 100 coresight
	reports '^ok 1 coresight # SKIP there is no perf in PATH$'

	cat >bin/perf <<-'END'
		#!/bin/sh
		[ ! -e hang ] || exec sleep 600
		case $1 in
		record) [ "$(ulimit -f)" = 524288 ] && mkdir "$7" && touch "$7/data" ;;
		script) [ -e "$3/data" ] && yes ' ffff800080010a04' | head -n 10000 ;;
		esac
	END
	chmod +x bin/perf
	PATH=$PWD/bin:$PATH
	doctor 0 coresight
	reports '^ok 1 coresight # a kernel trace made with --kcore decodes to samples$'
	assert_eq "$(ls scratch)" "" "what is left in TMPDIR"

	touch hang
	doctor 1 --timeout 3 coresight
	reports '^# coresight: cause: .* did not finish in time'
}
