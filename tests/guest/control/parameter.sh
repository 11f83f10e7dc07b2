# SPDX-License-Identifier: GPL-2.0
# Watches given at load, with watch=.
# races: none

use control

test_watch_may_repeat() {
	load_driver
	load "watch=$WORD:w,record=count" watch=absent:later,cpus=0
	assert_control "add $WORD:w,name=hwbp_test_word,record=count" \
		"add absent:later:rw,name=later,cpus=0"
	trigger store -n 3
	assert_exact hwbp_test_word 3
}

test_watch_from_modprobe_d() {
	mkdir -p /etc/modprobe.d
	defer "rm /etc/modprobe.d/hwbp.conf"
	echo "options hwbp watch=absent:one:w,if=new==5 watch=absent:two" >/etc/modprobe.d/hwbp.conf
	modprobe hwbp
	assert_control "add absent:one:w,name=one,if=new==5" "add absent:two:rw,name=two"
}

# load_fails ERE WATCH: with a good watch before it.
load_fails() {
	local free

	free=$(free_slots w)
	! insmod "$MODULES/hwbp.ko" "watch=$WORD" "watch=$2" 2>/dev/null || fail "$2 was taken"
	dmesg -c >log
	assert_match "$(cat log)" "hwbp: $1"
	assert_match "$(cat log)" "hwbp:   command: .*$2"
	assert_match "$(cat log)" "hwbp:   remedy: "
	[ ! -e $HWBP ] || fail "$HWBP is left"
	assert_eq "$(free_slots w)" "$free" "free slots"
}

test_refused_watch_fails_the_load() {
	load_driver
	load_fails "EINVAL: the length must be" jiffies/0
	load_fails "ENOENT: no symbol no_such_symbol" no_such_symbol
	load_fails "EEXIST: " absent:foo,name=hwbp_test_word
}
