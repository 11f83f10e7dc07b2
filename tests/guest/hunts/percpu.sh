# SPDX-License-Identifier: GPL-2.0
# percpu: each CPU's copy behind a pointer from alloc_percpu().
# races: counting_on_all_cpus

use arena

setup() {
	load_driver
	load
	POINTER=$(value_of $DRIVER/counters pointer)
}

test_each_cpu_watches_its_own_copy() {
	local cpu

	control "add percpu:$POINTER+4/4:w,name=w"
	for cpu in $(seq 0 $LAST_CPU); do
		trigger count -n 3 --cpus "$cpu"
		assert_eq "$(events | fields cpu new)" "$cpu 0x1 $cpu 0x2 $cpu 0x3"
	done
	assert_stats w hits=$((3 * CPUS)) exact=yes
}

test_same_as_the_address_of_one_copy() {
	need_slots 2
	control "add percpu:$POINTER+4/4:w,name=each"
	control "add $(value_of $DRIVER/counters packets0)/4:w,name=first"
	need_every_matching_slot
	trigger count -n $((10 * CPUS)) --cpus all
	assert_exact each $((10 * CPUS))
	assert_exact first 10
}

test_cpu_that_comes_later() {
	need_hotplug
	set_cpu $LAST_CPU 0
	control "add percpu:$POINTER+4/4:w,name=w"
	set_cpu $LAST_CPU 1
	trigger count -n 5 --cpus $LAST_CPU
	assert_stats w hits=5 unseen=0
}

test_saved_list() {
	control "add percpu:$POINTER+4/4:w,name=w"
	cat $HWBP/control >saved
	control "del w"
	cat saved >$HWBP/control
	trigger_here count n=5
	assert_exact w 5
}

# The pointer is an inner one, as whatis proposes it.
test_ends_before_the_next_owner() {
	local access

	[ "$ARCH" = arm64 ] || skip "only arm64 sees the allocator"
	for access in w r; do
		POINTER=$(value_of $DRIVER/counters pointer)
		control "add percpu:$(hex_add "$POINTER" 4)/4:$access,name=w"
		trigger_here count n=5
		trigger_here count-anew
		assert_stats w state=ended hits=5 exact=yes
		control "del w"
	done
}

test_refusals() {
	refused EINVAL "add percpu:$(target_address hwbp_test_word)/4:w" 'alloc_percpu'
	refused EINVAL "add percpu:0x0/4:w"
	refused EINVAL "add percpu:$POINTER:x" 'for data that stays in one place'
	assert_names
}

test_counting_on_all_cpus() {
	need_cpus 2
	control "add percpu:$POINTER+4/4:w,name=w"
	trigger count -n $((3000 * CPUS)) --cpus all
	assert_stats w hits=$((3000 * CPUS)) exact=yes
	assert_eq "$(cpu_stat w $LAST_CPU HITS)" 3000
}

# The device counts each request and each reply.
test_packets_of_the_loopback_device() {
	[ "$ARCH" = arm64 ] || skip "the command follows pointers on arm64 only"
	need_config INET
	need_config DEBUG_INFO_BTF
	need_symbol init_task
	defer "ip link set lo down"
	ip link set lo up
	assert_status 0 hwbp add 'netdev(lo)->lstats->0/8:w,name=w'
	ping -A -c 5 127.0.0.1 >/dev/null
	assert_stats w hits=10 exact=yes
}
