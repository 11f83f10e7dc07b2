# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# How many of 20 planted bugs each tool catches, in 10,000 requests at 5,000 a second. The guest is
# booted with KFENCE, and with slub_debug for the requests' cache.
set -e
use heap
load_driver
load
load_acme
expect_warning 'BUG kmalloc-256|BUG: KFENCE|WARNING.*(slub|slab_err|object_err)'

export HUNT_EVERY=500
INTERVAL=/sys/module/kfence/parameters/sample_interval

# logged BUG ERE: how many lines that match the kernel logs for a hunt
logged() {
	dmesg -c >/dev/null
	hunt kzalloc usual "$1"
	dmesg | grep -cE "$2" || true
}

kfence_samples() {
	sed -n 's/^total allocations: //p' /sys/kernel/debug/kfence/stats
}

# kfence MS BUG: its reports, and how many objects it sampled
kfence() {
	local before

	before=$(kfence_samples)
	echo "$1" >$INTERVAL
	printf '%d (%d)' "$(logged "$2" 'BUG: KFENCE')" $(($(kfence_samples) - before))
	echo 0 >$INTERVAL
}

heap() {
	control "add heap:hwbp_acme,name=w"
	hunt kzalloc usual "$1"
	assert_stat w hits 20
	watch_stat w hits
	control "del w"
}

echo 0 >$INTERVAL
printf '%-18s %6s %14s %12s %11s\n' "Reports of 20 bugs" heap: "KFENCE 100 ms" "KFENCE 1 ms" slub_debug
for bug in write-after-free read-after-free write-past-end read-past-end; do
	printf '%-18s %6d %14s %12s %11d\n' $bug "$(heap $bug)" "$(kfence 100 $bug)" "$(kfence 1 $bug)" \
		"$(logged $bug 'BUG kmalloc-256')"
done
