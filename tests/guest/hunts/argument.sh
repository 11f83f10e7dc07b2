# SPDX-License-Identifier: GPL-2.0
# if=argN: only the calls with that argument.
# races: calls_on_all_cpus

use arena

setup() {
	load_driver
	load
	need_breakpoints
}

# assert_keeps CONDITION FIRST KEPT: of a hundred calls, whose first arguments count up from FIRST.
assert_keeps() {
	control "add hwbp_test_callee:x,name=w,if=$1"
	trigger_here call n=100 "value=$2"
	assert_stats w hits=100 "kept=$3" filtered=$((100 - $3)) exact=yes
	control "del w"
}

test_each_comparison() {
	assert_keeps 'arg1==100' 1 1
	assert_keeps 'arg1==101' 1 0
	assert_keeps 'arg1!=1' 1 99
	assert_keeps 'arg1<10' 1 9
	assert_keeps 'arg1>90' 1 10
	assert_keeps 'arg1&4' 0 48
}

test_each_argument() {
	assert_keeps 'arg2==0x11' 1 100
	assert_keeps 'arg3==0x22' 1 100
	assert_keeps 'arg4==0x33' 1 100
	assert_keeps 'arg4==0x22' 1 0
}

test_negative_int_and_long() {
	assert_keeps 'arg1<0' 0xfffffff0 16
	assert_keeps 'arg1==-2' 0xfffffff0 1
	assert_keeps 'arg1<-10' 0xfffffffffffffff0 6
	assert_keeps 'arg1<0' 0x7fffffb0 20
}

test_refusals() {
	refused EINVAL "add $WORD:w,if=arg1==1" 'only an execution breakpoint has arguments'
	refused EINVAL 'add hwbp_test_callee:x,if=arg9==1' 'not a condition'
	[ "$ARCH" != armhf ] || refused EOPNOTSUPP 'add hwbp_test_callee:x,if=arg5==1' arg
	assert_names
}

test_calls_on_all_cpus() {
	local cpu

	need_cpus 2
	control 'add hwbp_test_callee:x,name=w,if=arg1>4990'
	for cpu in $(seq 0 $LAST_CPU); do
		taskset -c "$cpu" sh -c "echo call n=5000 >$DRIVER/run" &
	done
	wait
	assert_stats w hits=$((5000 * CPUS)) kept=$((10 * CPUS)) exact=yes
}

test_writes_of_one_length() {
	local size

	control 'add vfs_write:x,name=w,if=arg3==4242'
	for size in 4241 4242 4243; do
		dd if=/dev/zero of=/dev/null bs=$size count=7 status=none
	done
	assert_stats w kept=7 exact=yes
}

test_who_frees_a_pointer() {
	make_address kmalloc
	control "add kfree:x,name=w,if=arg1==$ADDRESS,limit=1"
	make_address none
	assert_stats w kept=1 state=done
	assert_match "$(events)" 'address_write|release'
}
