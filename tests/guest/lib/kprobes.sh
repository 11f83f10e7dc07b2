# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Putting a kprobe on a watched access.

use driver

setup() {
	need_config KPROBE_EVENTS
	load_driver
	load
}

# probe FUNCTION[+OFFSET]
probe() {
	defer "echo >$TRACING/kprobe_events"
	echo "p:probed/here $1" >>"$TRACING/kprobe_events"
	defer "echo 0 >$TRACING/events/probed/enable"
	echo 1 >"$TRACING/events/probed/enable"
}

# probe_before FUNCTION+OFFSET: the kernel takes a probe only where an instruction starts.
probe_before() {
	local offset=$((${1#*+} - 1))

	until echo "p:probed/here ${1%+*}+$offset" >>"$TRACING/kprobe_events"; do
		[ $((offset -= 1)) -ge 0 ] || fail "no instruction before $1 takes a probe"
	done 2>/dev/null
	echo >"$TRACING/kprobe_events"
	probe "${1%+*}+$offset"
}

assert_probe_hits() {
	assert_eq "$(xargs <"$TRACING/kprobe_profile")" "here $1 0" "the kprobe's own count"
}

# probe_access SCENARIO: the instruction that a watch named w sees. Leaves its name in PC.
probe_access() {
	trigger_here "$1" value=7
	PC=$(events | fields pc)
	if [ "$ARCH" = x86_64 ]; then probe_before "${PC%\[*}"; else probe "${PC%\[*}"; fi
	control "reset w"
}
