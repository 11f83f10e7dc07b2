# SPDX-License-Identifier: GPL-2.0
# poll= sees a real transfer: a 9P device stores what is read from a file straight in the buffer.
# arch: arm64
# cpus: 2
# tools: drivers

use arena
use debian
use poll

test_transfer_is_one_change_and_no_hit() {
	need_debian
	load_debian virtio_pci 9pnet_virtio 9p
	mount_on share -t 9p -o trans=virtio,msize=16384 share
	yes | head -c 2048 >share/file
	defer "rm $PWD/share/file"
	watch_arena w 4096 4096 :w,poll=10s
	trigger_here arena-read offset=8192 size=2048 <share/file
	assert_stats w hits=0 exact=yes
	trigger_here arena-read offset=5120 size=2048 <share/file
	assert_stats w hits=0 unseen=1 inexact=unseen
	assert_match "$(events | changes unseen offset size new)" '^2048 1024 32 0xa79(0a79){15}$'
}
