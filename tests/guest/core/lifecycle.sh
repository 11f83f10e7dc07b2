# SPDX-License-Identifier: GPL-2.0
# Watches through commands, CPU hotplug, suspend and unloading.
# timeout: 300
# races: del_under_load rmmod_under_load hotplug_under_load exact_after_suspend

use driver

# An atomic takes the hardest way past a hit, where it can be watched at all.
TARGET=$ATOMIC UPDATE=atomic
has_atomic_watches || TARGET=$WORD UPDATE=store

setup() {
	load_driver
}

test_stats_table() {
	load "watch=$WORD:w,name=w,if=new>2"
	trigger store -n 5
	assert_eq "$(xargs <$HWBP/stats)" "NAME STATE ACCESS HITS KEPT LOST GAPS EXACT w armed w 5 3 0 0 yes"
	assert_eq "$(awk 'length > 80' $HWBP/stats)" ""
}

test_disable_is_a_gap() {
	load "watch=$WORD:w,name=w"
	trigger store -n 3
	control disable w
	assert_stat w state disabled
	trigger store -n 100 --cpus all
	control enable w
	assert_stat w state armed
	trigger store -n 4 --cpus all
	assert_stat w hits 7
	assert_stat w gaps 1
	assert_gt "$(watch_stat w gap_ns)" 0
}

test_reset_starts_afresh() {
	local key

	load "watch=$WORD:w,name=w,if=new>1"
	trigger store -n 3
	control disable all
	control enable all
	control reset all
	for key in hits kept filtered lost gaps gap_ns; do
		assert_stat w $key 0
	done
	assert_eq "$(value_of $HWBP/watches/w/sites sites)" 0
	trigger store -n 4 --cpus all
	assert_exact w 4
}

test_del_frees_the_slots() {
	local free

	load
	free=$(free_slots w)
	control "add $WORD:w,name=w"
	assert_eq "$(free_slots w)" $((free - 1))
	control del w
	assert_eq "$(free_slots w)" "$free"
	assert_eq "$(ls $HWBP/watches)" ""
	trigger store
	assert_eq "$(events)" ""
}

test_attached_watch_goes_with_its_file() {
	load
	exec 7>$HWBP/control
	echo "attach $WORD:w,name=w" >&7
	trigger store -n 3
	assert_exact w 3
	assert_match "$(cat $HWBP/control)" '^#.*hwbp_test_word'
	exec 7>&-
	wait_for test ! -e $HWBP/watches/w
}

test_attached_watch_goes_on_sigkill() {
	local owner

	load
	{ echo "attach $WORD:w,name=w" && exec sleep 1000; } >$HWBP/control &
	owner=$!
	wait_for test -e $HWBP/watches/w/stats
	kill -KILL $owner
	wait_for test ! -e $HWBP/watches/w
}

# Options that, between them, take every way past a hit.
churn_options() {
	echo rearm=auto record=count
	case $ARCH in arm*) echo rearm=step rearm=irq_work ;; esac
}

test_del_under_load() {
	local options

	load
	start_reader /dev/null
	start_load store --irq-load
	for options in $(churn_options) $(churn_options); do
		control "add $WORD:w,name=w,rate=off,$options"
		wait_for stat_reaches w hits 20
		control reset w
		control disable w
		control enable w
		wait_for stat_reaches w hits 20
		control del w
	done
	stop_load
	control "add $WORD:w,name=w"
	trigger store -n 100 --cpus all
	assert_exact w 100
}

test_rmmod_under_load() {
	local options free

	free="$(free_slots w)"
	start_load $UPDATE --irq-load
	for options in $(churn_options); do
		load "watch=$TARGET:rw,name=a,rate=off,$options"
		wait_for stat_reaches a hits 20
		unload
	done
	stop_load
	assert_eq "$(free_slots w)" "$free"
}

test_del_with_files_open() {
	load "watch=$WORD:w,name=w"
	trigger store
	exec 7<$HWBP/watches/w/stats 8<$HWBP/watches/w/sites
	dd bs=1 count=1 <&8 >/dev/null
	control del w
	control "add $WORD:w,name=w"
	assert_status 1 cat <&7
	assert_status 1 cat <&8
	exec 7<&- 8<&-
	trigger store -n 2
	assert_exact w 2
}

test_rmmod_waits_for_open_files() {
	local file

	load "watch=$WORD:w,name=w"
	for file in control stats events error_log guard watches/w/stats watches/w/sites; do
		exec 7<$HWBP/$file
		assert_status 1 rmmod hwbp
		exec 7<&-
	done
	start_reader seen
	assert_status 1 rmmod hwbp
	trigger store
	wait_for has_lines seen 1
	kill -KILL $READER
	wait $READER || true
	unload
}

# hotplug_gaps OFFLINES: before 5.11, tasks still run on a CPU that hwbp has had to leave.
hotplug_gaps() {
	if kernel_at_least 5.11; then echo 0; else echo "$1"; fi
}

test_watch_follows_hotplug() {
	local round

	need_hotplug
	load "watch=$TARGET:w,name=a"
	for round in 1 2 3; do
		set_cpu 1 0
		assert_stat a state armed
		trigger $UPDATE -n 10 --cpus 0
		set_cpu 1 1
		trigger $UPDATE -n 100 --cpus 1
		assert_stat a hits $((round * 110))
		assert_stat a gaps "$(hotplug_gaps $round)"
	done
	assert_eq "$(cpu_stat a 1 HITS)" 300
}

test_watch_added_while_a_cpu_is_offline() {
	local free

	need_hotplug
	free=$(free_slots w)
	set_cpu 1 0
	load "watch=$TARGET:w,name=a"
	set_cpu 1 1
	trigger $UPDATE -n 100 --cpus 1
	assert_exact a 100

	set_cpu 1 0
	unload
	set_cpu 1 1
	assert_eq "$(free_slots w)" "$free"
}

test_cpu_that_comes_up_without_a_slot() {
	need_hotplug
	load
	# An offline CPU's reservations stay.
	echo "fill w" >$DRIVER/slots
	set_cpu 1 0
	control "add $WORD:w,name=w,cpus=1"
	set_cpu 1 1
	trigger store --cpus 1
	assert_stat w state partial
	assert_stat w gaps 1

	echo release >$DRIVER/slots
	control enable w
	assert_stat w state armed
	assert_match "$(events)" '^[0-9.]+ watch=w cpu=1 gap=missing gap_ns=[1-9][0-9]*$'
	trigger store -n 5 --cpus 1
	assert_stat w hits 5
}

test_hotplug_under_load() {
	need_hotplug
	load "watch=$TARGET:w,name=a,rate=off,record=count"
	# Not pinned, so that the workers move when their CPU goes.
	hwbp-trigger $UPDATE -n 1000000000000 -j 4 &
	LOAD=$!
	for _ in 1 2 3; do
		wait_for stat_reaches a hits $(($(watch_stat a hits) + 200))
		set_cpu 1 0
		set_cpu 1 1
	done
	stop_load
	assert_stat a gaps "$(hotplug_gaps 3)"
	if kernel_at_least 5.11 && has_atomic_watches; then
		assert_exact a "$(value_of $DRIVER/values atomic)"
	fi
}

test_exact_after_suspend() {
	local cpu

	load "watch=$TARGET:w,name=a"
	suspend_and_resume
	for cpu in $(seq 0 $LAST_CPU); do
		trigger $UPDATE -n 100 --cpus "$cpu"
	done
	assert_exact a $((100 * CPUS))
}
