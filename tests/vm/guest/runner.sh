# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Runs guest tests and prints their results as KTAP. Sourced by init: as process 1 it is spared
# by "kill -1", which is how nothing that a test started outlives it.

STATE=/tmp/.test
number=0
scanned=
mkfifo /tmp/.never

kill_everything() {
	kill -KILL -1 2>/dev/null
}

unload_everything() {
	local module modules tries=300

	while :; do
		modules=
		while read -r module _; do
			modules="$modules $module"
		done </proc/modules
		[ "$modules" ] || return 0
		# A killed process may still be closing a file of the module.
		tries=$((tries - 1))
		[ $tries -gt 0 ] || { cat "$STATE/rmmod" && return 1; }
		# shellcheck disable=SC2086
		rmmod $modules 2>"$STATE/rmmod" || for module in $modules; do
			[ ! -e "/sys/module/$module" ] || rmmod "$module" 2>"$STATE/rmmod" || sleep 0.1
		done
	done
}

clean_up() {
	local cpu online

	kill_everything
	[ ! -e $STATE/deferred ] || tac $STATE/deferred | sh
	for cpu in /sys/devices/system/cpu/cpu[0-9]*/online; do
		[ -e "$cpu" ] && read -r online <"$cpu" && [ "$online" = 0 ] && echo 1 >"$cpu"
	done
	unload_everything || echo "a module could not be unloaded afterwards" >>$STATE/failed
}

# report NAME STATUS
report() {
	local reason

	number=$((number + 1))
	if [ -e $STATE/failed ]; then
		{ tail -n 60 $STATE/output && cat $STATE/failed; } | cat -v | sed 's/^/# /'
		echo "not ok $number $1"
	elif [ -e $STATE/skipped ]; then
		read -r reason <$STATE/skipped
		echo "ok $number $1 # SKIP $reason"
	else
		[ ! -e $STATE/notes ] || sed 's/^/# /' $STATE/notes
		echo "ok $number $1"
	fi
}

# time_out SECONDS: reading what nobody writes is a sleep that needs no process of its own.
time_out() {
	# shellcheck disable=SC3045
	read -r -t "$1" _ <>/tmp/.never
	echo "timed out after $1 s" >>$STATE/failed
	kill_everything
}

# Each test starts with an empty log.
dmesg >/tmp/boot.log

# run_test NAME FILE FUNCTION SECONDS
run_test() {
	local status

	mkdir -p $STATE/work
	dmesg -c >/dev/null
	echo "<4>hwbp-vm: test $1" >/dev/kmsg
	time_out "$4" &
	(cd $STATE/work && exec setsid sh /test.sh "$2" "$3") >$STATE/output 2>&1
	status=$?
	[ $status = 0 ] || [ -e $STATE/failed ] || echo "exit status $status" >$STATE/failed
	clean_up >>$STATE/output 2>&1
	report "$1"
	[ -e $STATE/skipped ] || scanned=
	rm -rf $STATE
} 2>/dev/null

# With kmemleak, an object must look lost in two scans before it is reported.
check_leaks() {
	local kmemleak=/sys/kernel/debug/kmemleak

	[ -e $kmemleak ] && [ ! "$scanned" ] || return 0
	scanned=yes
	echo "<4>hwbp-vm: test kmemleak" >/dev/kmsg
	# Objects younger than five seconds are never reported.
	sleep 5
	echo scan >$kmemleak && echo scan >$kmemleak ||
		echo "<4>hwbp-vm: fault: kmemleak could not scan" >/dev/kmsg
	grep -q . $kmemleak || return 0
	head -n 200 $kmemleak | sed 's/^/# /'
	echo "<4>hwbp-vm: fault: kmemleak found a leak" >/dev/kmsg
}
