# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Each kind of bug, allocation and free at full size: 20 bugs in 10,000 requests at 5,000 a second.
set -e
use heap
setup_heap
hunts=0

# catches ALLOCATOR FREER BUG KIND: one report, of that kind and 20 times
catches() {
	control "add heap:hwbp_acme,name=w"
	hunt "$1" "$2" "$3"
	assert_match "$(bugs | xargs)" "^20 $4( [^ ]+){6}$" "$1 $2 $3"
	assert_nothing_missed "$1 $2 $3"
	control "del w"
	hunts=$((hunts + 1))
	echo "$1 $2 $3: 20 of 20"
}

export HUNT_EVERY=500
for bug in read-after-free:after-free write-past-end:past-end read-past-end:past-end \
	before-start:before-start double-free:double-free; do
	catches kzalloc usual "${bug%:*}" "${bug#*:}"
done
for freer in rcu bulk sensitive elsewhere; do
	catches kzalloc $freer write-after-free after-free
done
for allocator in $ALLOCATORS; do
	# devm_kfree() searches all 200 objects, and each step traps. That would take QEMU minutes.
	[ "${allocator%:*}" != devm ] || HUNT_EVERY=20
	catches "${allocator%:*}" usual write-after-free after-free
	HUNT_EVERY=500
done
echo "$hunts hunts on $(uname -r), $CPUS CPUs: all 20 of 20, and nothing else"
