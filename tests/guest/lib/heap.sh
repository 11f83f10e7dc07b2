# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash disable=SC2034,SC2119,SC2120
# Heap watches on hwbp_acme.ko, whose commands tests/driver/acme/main.c lists.

use control

# The allocators whose objects a heap watch takes, each with the function that calls it.
ALLOCATORS='kzalloc:req_new array:new_array node:new_node kmemdup:new_copy kasprintf:new_text
	krealloc:new_grown kvmalloc:new_kv devm:new_devm cache:new_cached ctor:new_constructed
	large:new_large shrunk:new_shrunk'

load_acme() {
	insmod "$MODULES/hwbp_acme.ko" "$@" || fail "cannot load hwbp_acme: $(dmesg | tail)"
}

acme() {
	echo "$*" >/sys/kernel/debug/hwbp_acme/run || fail "hwbp_acme: $*"
}

# need_heap: skip the test, unless a kernel that can have no heap watch says why.
need_heap() {
	local cause=

	has_config TRACING || cause='tracepoints \(CONFIG_TRACING\)'
	if has_config KASAN_GENERIC || { has_config KASAN_HW_TAGS && has_cpu_feature mte; }; then
		cause='KASAN is on'
	fi
	[ "$cause" ] || return 0
	refused EOPNOTSUPP "add heap:hwbp_test" "$cause"
	skip "no heap watch: $cause"
}

# For a test that loads hwbp itself. A heap watch keeps it loaded.
setup_heap() {
	load_driver
	load
	need_heap
	load_acme
	defer "echo del all >$HWBP/control"
}

# stats_of NAME KEY...: the values, in the order of the file.
stats_of() {
	local name="$1" IFS='|'

	shift
	awk -v keys="^($*):" '$1 ~ keys { printf "%s%s", n++ ? " " : "", $2 }' \
		"$HWBP/watches/$name/stats"
}

# bugs: consume the events, and print each distinct "COUNT BUG ACCESS PC OFFSET SIZE ALLOCATOR FREER".
bugs() {
	events | awk '
		function name(frames) { sub(/\+.*/, "", frames); return frames }
		function own(frames) {
			while (frames != "" && frames !~ /^[^;]*\[hwbp_/)
				sub(/^[^;]*;?/, "", frames)
			return frames == "" ? "-" : name(frames)
		}
		/ access=/ {
			delete f
			for (i = 2; i <= NF; i++)
				f[substr($i, 1, index($i, "=") - 1)] = substr($i, index($i, "=") + 1)
			seen[f["bug"] " " f["access"] " " own(f["pc"] ";" f["stack"]) " " f["offset"] " " \
			     f["object_size"] " " own(f["allocated_by"]) " " own(f["freed_by"])]++
		}
		END { for (bug in seen) print seen[bug], bug }' | sort
}

# hunt ALLOCATOR FREER BUG: 20 bugs. With HUNT_EVERY, among that many times as many requests.
hunt() {
	local every=${HUNT_EVERY:-10}

	case $2/$3 in
	rcu/write-after-free)
		acme serve "$1" "$2" remember $((20 * every)) "$every" 5000
		wait_for stat_is w live 0
		acme late
		;;
	*) acme serve "$@" $((20 * every)) "$every" 5000 ;;
	esac
}

assert_nothing_missed() {
	assert_eq "$(stats_of w lost gaps exact skipped coverage_percent)" "0 0 yes 0 100" \
		"lost, gaps, exact, skipped and coverage${1:+ for $1}"
}
