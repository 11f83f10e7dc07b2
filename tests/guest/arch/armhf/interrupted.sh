# SPDX-License-Identifier: GPL-2.0
# The kernel looks for a hit's watchpoint with interrupts on, and oopses if an IPI takes it away.
# timeout: 400

use driver

test_disable_while_another_cpu_takes_hits() {
	local round

	need_cpus 2
	load_driver
	load
	control "add $WORD:w,name=w,rate=off,record=count"
	start_load store
	wait_for stat_reaches w hits 20
	for round in $(seq 300); do
		control disable w
		control enable w
	done
	stop_load
	control reset w
	trigger store -n $round --cpus all
	assert_exact w 300
}
