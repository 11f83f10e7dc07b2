# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash disable=SC2034,SC2086
# Receiving hwbp:hit in an ftrace instance, which leaves no setting behind when it goes.

INSTANCE=$TRACING/instances/test
HIT=$INSTANCE/events/hwbp/hit

start_ftrace() {
	mkdir "$INSTANCE"
	defer "rmdir $INSTANCE"
	echo 1 >"$HIT/enable"
}

# The hits in the instance, from watch= on.
traced() {
	sed -n 's/^.*[0-9]: hit: //p' "$INSTANCE/trace"
}
