# SPDX-License-Identifier: GPL-2.0
# Hunts in the kernel's own objects, by their names and with no test driver.
# arch: arm64
# races: none

use cli

setup() {
	need_config DEBUG_INFO_BTF
	load
}

need_objects() {
	need_config PROC_KCORE
	need_config KALLSYMS_ALL
}

test_the_writer_of_an_mtu() {
	need_config NET
	need_objects
	defer "ip link set lo mtu 65536"
	assert_status 0 hwbp watch 'netdev(lo)->mtu:w' -- ip link set lo mtu 1280
	assert_match "$OUTPUT" '^netdev.lo.mtu: 1 hit, exact; 1 object watched$'
	assert_match "$OUTPUT" 'last: write 0x10000 \(65536\) -> 0x500 \(1280\) at offset .* by ip\['
	assert_match "$(first_site)" '_set_mtu'

	assert_status 1 hwbp add 'netdev(l0)->mtu'
	assert_match "$OUTPUT" 'did you mean lo\?'
}

test_the_change_of_a_tasks_credentials() {
	local pid

	need_config MULTIUSER
	need_objects
	mkfifo go
	become 1234 <go >said &
	pid=$!
	exec 3>go
	wait_for grep -qs ready said
	hwbp add "task($pid)->cred:w,name=cred" "task($pid)->cred->euid:r,name=euid,pid=$pid"
	exec 3>&-
	wait_for grep -q 1234 said

	assert_status 0 hwbp report cred
	assert_match "$OUTPUT" '^cred: 1 hit, exact; 1 object watched$'
	assert_eq "$(first_site)" commit_creds
	assert_stat euid bound 2
	assert_eq "$(hwbp report --json euid | jq -r '.sites[] |
		select(.frames[0].function | endswith("sys_geteuid")) | "\(.hits) \(.last.new)"')" '1 0x4d2'
}

# The next task mostly gets the very same task_struct.
test_a_watch_on_a_task_ends_with_it() {
	local pid hits

	need_objects
	mkfifo go
	cat go &
	pid=$!
	assert_status 0 hwbp add "task($pid)->exit_code:w,name=w" "task($pid)->cred->euid:r,name=c"
	assert_match "$(cat "$HWBP/control")" '^add 0x[0-9a-f]+\+0x[0-9a-f]+/4:w,until=free_task,name=w$'
	echo >go
	wait $pid
	wait_for stat_is w state ended
	assert_stat c state ended
	hits=$(watch_stat w hits)
	assert_gt "$hits" 0
	for _ in $(seq 20); do
		(:)
	done
	assert_stat w hits "$hits"
	assert_stat w address none
	assert_no_match "$(cat "$HWBP/control")" '^add'
	assert_stat w exact yes
}

test_a_task_may_have_gone_while_its_watch_was_off() {
	need_objects
	assert_status 0 hwbp add "task(1)->exit_code:w,name=w"
	control "disable w"
	control "enable w"
	control "reset w"
	assert_stat w inexact skipped
}

# Each neighbour holds one reference. The two are made on different CPUs, if there are two.
test_the_references_to_a_device() {
	need_config INET
	need_config PCPU_DEV_REFCNT
	need_objects
	assert_status 0 hwbp add 'netdev(lo)->pcpu_refcnt->0/4:w,name=w'
	assert_match "$OUTPUT" '^w: watching writes to 4 bytes at percpu:0x[0-9a-f]+, each CPU its own copy$'
	defer "arp -i lo -d 10.9.0.1 pub; arp -i lo -d 10.9.0.2 pub"
	taskset -c 0 arp -i lo -Ds 10.9.0.1 lo pub
	taskset -c "$LAST_CPU" arp -i lo -Ds 10.9.0.2 lo pub
	assert_match "$(hwbp report --balance w)" '^net change: \+2$'
	assert_stat w exact yes
}

test_a_whole_struct_names_its_fields() {
	defer "hostname $(hostname)"
	assert_status 0 hwbp watch --json 'uts_namespace@init_uts_ns:w' -- hostname ab
	assert_match "$(echo "$OUTPUT" | jq -r 'select(.type == "hit").field' | head -n 1)" \
		'^\.name\.nodename\[0\]$'
	assert_status 0 hwbp watch 'uts_namespace@init_uts_ns:w' -- hostname cd
	assert_match "$OUTPUT" 'last: write \.name\.nodename\[0\], '
}

test_a_packet_in_the_receive_path() {
	need_config INET
	defer "ip link set lo down"
	ip link set lo up
	# The request and its reply each lose 8 bytes of ICMP header.
	assert_status 0 hwbp watch --json 'arg1->len:w,during=icmp_rcv,if=new==100' -- \
		sh -c 'ping -c 1 -s 100 127.0.0.1 >/dev/null'
	assert_eq "$(echo "$OUTPUT" | jq -r 'select(.type == "hit") | "\(.old) \(.new) \(.ctx)"' |
		xargs)" '0x6c 0x64 softirq 0x6c 0x64 softirq'
	assert_eq "$(echo "$OUTPUT" | jq 'select(.type == "summary").bound')" 2
}

test_the_users_of_a_module() {
	[ -e "$MODULES/../loop.ko" ] || skip "needs Debian's loop.ko"
	insmod "$MODULES/../loop.ko"
	assert_status 0 hwbp watch 'module(loop)->refcnt:w,comm=head' -- head -c 1 /dev/loop0
	assert_match "$OUTPUT" ' (try_module_get|__module_get)\+.*'
	assert_match "$OUTPUT" 'last: update 1 -> 2 by head\['
	assert_match "$OUTPUT" 'last: update 2 -> 1 by head\['
}

test_what_is_not_there() {
	assert_status 1 hwbp add 'task(4194303)->flags'
	assert_eq "$OUTPUT" "hwbp: no task has the number '4194303'"
	assert_status 1 hwbp add 'inode(1)->i_size'
	assert_match "$OUTPUT" 'it knows task\(PID\), netdev\(NAME\) and module\(NAME\)'
}
