# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# A process with a buffer at 0x10000000. tools/arch/arm64/user-buffer.c has what it can do.

need_user_watches() {
	need_config MMU_NOTIFIER
	need_config DYNAMIC_FTRACE
}

await_process() {
	local answer=

	read -r answer <&8 || true
	assert_eq "$answer" ok "the answer of user-buffer"
}

# start_process: sets PROCESS to its pid. Takes the descriptors 7 and 8.
start_process() {
	rm -f orders answers
	mkfifo orders answers
	user-buffer <orders >answers 7>&- 8<&- &
	PROCESS=$!
	exec 7>orders 8<answers
	await_process
}

# ask [WHO] VERB [OFFSET [COUNT]]: returns when that is done.
ask() {
	echo "$*" >&7
	await_process
}

end_process() {
	exec 7>&- 8<&-
	wait "$PROCESS" || fail "user-buffer has failed"
}
