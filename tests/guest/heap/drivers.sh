# SPDX-License-Identifier: GPL-2.0
# Debian's own drivers work under a heap watch with no option, and nothing is reported.
# Each takes its share of OBJECTS, which tests/bench/drivers raises.
# arch: arm64
# cpus: 2
# tools: drivers
# timeout: 900

use debian
use heap

: "${OBJECTS:=2000}"

setup() {
	need_debian
	load
	need_heap
	defer "echo del all >$HWBP/control"
}

# watch MODULE: from its init on.
watch() {
	control "add heap:$1,name=$1"
}

# repeat MODULE PERMILLE COMMAND...: until its watch has had that share of the objects.
repeat() {
	local name=$1 share=$((OBJECTS * $2 / 1000))

	shift 2
	while :; do
		"$@"
		read_stat $name bound
		[ "$VALUE" -lt $share ] || return 0
	done
}

# is_innocent MODULE: to its end.
is_innocent() {
	unload $1
	assert_eq "$(bugs)" "" "the reports"
	assert_stat $1 hits 0
	assert_gt "$(watch_stat $1 checked)" 0 "accesses"
	note "$1: gaps, bound, skipped, checked: $(stats_of $1 gaps bound skipped checked)"
	control "del $1"
	wait_for grep -qx 0 /sys/module/hwbp/refcnt
}

test_overlay() {
	watch overlay
	load_debian overlay
	mount_on layers -t tmpfs none
	mkdir layers/upper layers/work
	mount_on merged -t overlay none \
		-o lowerdir=/src/tests/guest/lib,upperdir=$PWD/layers/upper,workdir=$PWD/layers/work
	diff -r /src/tests/guest/lib merged
	echo more >>merged/heap.sh
	rm merged/cli.sh
	repeat overlay 30 use-driver files 1 merged
	assert_eq "$(cat merged/heap.sh)" "$(cat /src/tests/guest/lib/heap.sh && echo more)"
	assert_status 1 test -e merged/cli.sh
	umount merged
	is_innocent overlay
}

# fat_works MODULE PERMILLE
fat_works() {
	watch $1
	load_debian loop nls_cp437 nls_ascii vfat
	truncate -s 40M image
	mkdosfs image >/dev/null
	mount_on disk -t vfat -o loop image
	cp /src/tests/guest/lib.sh disk/Kept-through-it-all.sh
	repeat $1 $2 use-driver files 2 disk
	umount disk
	mount -t vfat -o loop image disk
	cmp /src/tests/guest/lib.sh disk/Kept-through-it-all.sh
	umount disk
	[ $1 = vfat ] || unload vfat
	is_innocent $1
}

test_vfat() {
	fat_works vfat 120
}

test_fat() {
	fat_works fat 20
}

# Older kernels allocate only for direct I/O, which a file of the root cannot do, but a device can.
test_loop() {
	watch loop
	load_debian loop
	truncate -s 1M image
	losetup /dev/loop0 image
	defer "losetup -d /dev/loop0 2>/dev/null"
	losetup /dev/loop1 /dev/loop0
	defer "losetup -d /dev/loop1 2>/dev/null"
	repeat loop 200 use-driver blocks 10 /dev/loop1
	losetup -d /dev/loop1
	losetup -d /dev/loop0
	is_innocent loop
}

test_tun() {
	watch tun
	load_debian tun
	repeat tun 400 use-driver flows 200
	is_innocent tun
}

# It allocates only for a new device.
use_a_veth_pair() {
	ip link add type veth
	ip link set veth0 up
	ip link set veth1 up
	use-driver frames 20 veth0 veth1
	ip link del veth0
}

test_veth() {
	watch veth
	load_debian veth
	repeat veth 1 use_a_veth_pair
	is_innocent veth
}

# The card reads each new address from an object, and writes its answer into another.
test_virtio_net() {
	watch virtio_net
	load_debian virtio_pci virtio_net
	ip link set eth0 up
	ip link set eth1 up
	repeat virtio_net 30 use-driver frames 25 eth0 eth1
	is_innocent virtio_net
}

# The device reads each request from an object, and writes the reply into another.
test_virtio_9p() {
	watch 9pnet
	load_debian virtio_pci 9pnet_virtio 9p
	mount_on share -t 9p -o trans=virtio,msize=8192 share
	repeat 9pnet 199 use-driver files 1 share
	umount share
	unload 9p
	unload 9pnet_virtio
	is_innocent 9pnet
}
