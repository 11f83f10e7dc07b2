# SPDX-License-Identifier: GPL-2.0
# boot: last
# Lockdown cannot be lifted. It also keeps unsigned modules out and debugfs shut, so the module is
# loaded and its files are opened first.
# races: none

use control

test_confidentiality_refuses_to_watch() {
	need_config SECURITY_LOCKDOWN_LSM
	load
	[ -e /sys/kernel/security/lockdown ] || mount -t securityfs none /sys/kernel/security
	exec 3>$HWBP/control
	exec 4<$HWBP/control 5<$HWBP/error_log 6<>$HWBP/whatis

	echo integrity >/sys/kernel/security/lockdown
	echo "add jiffies/4:w,name=before,record=count" >&3
	echo "del before" >&3

	echo confidentiality >/sys/kernel/security/lockdown
	assert_status 1 sh -c 'echo "add jiffies/4:w" >&3'
	assert_match "$OUTPUT" 'Operation not permitted'
	assert_match "$(cat <&5)" 'hwbp: EPERM: .*lock'
	assert_eq "$(cat <&4)" "" control
	assert_status 1 sh -c 'echo 0x1000 >&6'
	assert_match "$OUTPUT" 'Operation not permitted'
}
