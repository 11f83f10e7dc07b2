# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# For tests that count slab objects.

# set_kfence_interval MS: for this test. A watch skips the objects that KFENCE takes.
set_kfence_interval() {
	local file=/sys/module/kfence/parameters/sample_interval before

	[ -e $file ] || return 0
	read -r before <$file
	[ "$before" != "$1" ] || return 0
	defer "echo $before >$file"
	echo "$1" >$file
}
