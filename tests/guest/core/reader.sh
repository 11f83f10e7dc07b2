# SPDX-License-Identifier: GPL-2.0
# A reader that stays for long, or comes late.
# races: none

use driver

setup() {
	load
	load_driver
}

test_an_attached_watch_holds_a_burst() {
	exec 3>"$HWBP/control"
	echo "attach $WORD:w,name=w,rate=off,cpus=0,record=values" >&3
	trigger store -n 10000 --cpus 0
	assert_eq "$(drain "$HWBP/watches/w/events" | wc -l)" 10000
}

# It has the driver's names in its cache when the driver goes.
test_names_follow_a_module_that_goes_and_comes() {
	control "add hwbp_test:$WORD:w,name=w"
	exec 3<"$HWBP/watches/w/events"
	trigger_here ordinary n=2
	read -r first <&3
	unload hwbp_test
	load_driver
	trigger_here ordinary
	read -r second <&3
	read -r third <&3
	assert_match "$first" ' pc=hwbp_test_ordinary\+0x[0-9a-f]+\[hwbp_test\] '
	assert_match "$second" ' pc=hwbp_test_ordinary\+0x[0-9a-f]+\[hwbp_test:unloaded\] '
	assert_eq "${third#* pc=}" "${first#* pc=}"
}
