# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Booting a guest. Reads SMP, MEMORY, APPEND, CLOCK and QEMU_ARGS.

CLOCKS=(host slow virtual exact)

# Wait for one of the machine's two guest locks, and hold it until this shell exits. Only the head
# of the queue polls, so a run with many boots goes to the back each time. The locks are
# directories, which any user can open.
take_guest_lock() {
	local locks=/tmp/hwbp-guest-lock queue slot waited=0

	mkdir -p "$locks".{queue,0,1}
	exec {queue}<"$locks.queue" 5<"$locks.0" 6<"$locks.1"
	flock -n "$queue" || { say WAIT "for a turn: two guests are running" && flock "$queue"; }
	for ((slot = 5; ; slot = 11 - slot)); do
		flock -n "$slot" && break
		((++waited != 10)) || say WAIT "for one of the two running guests to end"
		((slot == 5)) || sleep 0.2
	done
	exec {queue}<&-
}

make_plugin() {
	need_packages gcc libc6-dev
	gcc -O2 -Wall -Werror -shared -fPIC -o plugin.so "$1"
}

# qemu_plugin SOURCE: print the path of what is compiled from it.
qemu_plugin() {
	local dir

	dir=$(cached "plugin-$(cat "$1" "$VM/qemu-plugin.h" | digest)" make_plugin "$1")
	echo "$dir/plugin.so"
}

# qemu_command INITRD: set the array QEMU_COMMAND, to which the caller adds the serial ports.
qemu_command() {
	local root kernel extra
	local append="console=$CONSOLE loglevel=5 panic=-1 oops=panic printk.devkmsg=on"

	# Parts that no test uses, and that take a good share of an emulated boot.
	append+=" cryptomgr.notests ipv6.disable=1 initcall_blacklist=jent_mod_init,init_encrypted"
	# Nor these, which make each fork dear.
	append+=" $FAST_ALLOCATOR lsm=lockdown,yama audit=0 norandmaps"
	# Unloading waits for several grace periods. Short ones also give a use after free less cover.
	append+=" rcupdate.rcu_expedited=1 rcupdate.rcu_normal_after_boot=0"
	# A busy host can stall one virtual CPU for as long as the hard lockup detector allows.
	append+=" nmi_watchdog=0 $NO_FLUSH $KERNEL_APPEND"
	root=$(qemu_root)
	kernel=$(kernel_root)
	read -ra extra <<<"${QEMU_ARGS:-}"
	if [[ $DEVICE_TREE ]]; then
		extra+=(-dtb "$(device_tree)")
		append+=" nr_cpus=${SMP:-2}"
	fi
	# On a clock that counts instructions the CPUs take turns in one thread, idle time is skipped,
	# and a busy host goes unnoticed. The faster the CPUs seem, the less of their work is ticks.
	case ${CLOCK:-host} in
	host) extra+=(-plugin "$(qemu_plugin "$VM/spin.c")") ;;
	slow) extra+=(-icount "shift=$((ICOUNT_SHIFT + SLOW_SHIFT)),sleep=off" -rtc clock=vm) ;;
	virtual) extra+=(-icount "shift=$ICOUNT_SHIFT,sleep=off" -rtc clock=vm) ;;
	exact) extra+=(-icount "shift=0,sleep=off" -rtc clock=vm) ;;
	*) die "unknown CLOCK=$CLOCK: choose from ${CLOCKS[*]}" ;;
	esac
	QEMU_COMMAND=("$root/usr/bin/qemu-system-$QEMU" -nodefaults -no-user-config -no-reboot
		-L "$root/usr/share/qemu" -L "$root/usr/share/seabios" -display none
		-M "$MACHINE" -cpu "$QEMU_CPU" -smp "${BOARD_CPUS:-${SMP:-2}}" -m "${MEMORY:-1024}"
		-kernel "$kernel/vmlinuz" -initrd "$1" -append "$append ${APPEND:-}" "${extra[@]}")
}

# guest_cpu_tenths DIR: the host's CPU time that the guest has used, in tenths of a second.
guest_cpu_tenths() {
	local pid stat

	{ read -r pid <"$1/pid" && read -ra stat <"/proc/$pid/stat"; } 2>/dev/null || return
	echo $(((stat[13] + stat[14]) / 10))
}

# seconds_starved PID: sets STARVED to the longest that any of its threads has waited for a CPU.
seconds_starved() {
	local file waited

	for file in "/proc/$1"/task/*/schedstat; do
		read -r _ waited _ <"$file" || continue
		((waited / 10 ** 9 <= STARVED)) || STARVED=$((waited / 10 ** 9))
	done
}

# boot DIR LIMIT: run DIR/initrd. The kernel's console goes to DIR/console.log, and the guest's
# output to DIR/output.log and to standard output. A guest that prints no output for LIMIT seconds,
# not counting those that a busy host kept from it, or that floods its console, is killed, and
# DIR/killed says why.
boot() (
	local dir=$1 limit=$2 qemu size seen=0 since=0 STARVED=0

	qemu_command "$dir/initrd"
	take_guest_lock
	: >"$dir/output.log"
	: >"$dir/console.log"
	setpriv --pdeathsig KILL "${QEMU_COMMAND[@]}" -serial "file:$dir/console.log" \
		-serial "file:$dir/output.log" </dev/null 2>"$dir/qemu.log" &
	qemu=$!
	echo $qemu >"$dir/pid"
	trap 'kill -KILL $qemu 2>/dev/null' INT TERM
	tail -s 0.1 -c +1 -f --pid=$qemu "$dir/output.log" 5<&- 6<&- &

	SECONDS=0
	while kill -0 $qemu 2>/dev/null; do
		size=$(stat -c %s "$dir/output.log")
		seconds_starved $qemu
		((size == seen)) || seen=$size since=$((SECONDS - STARVED))
		if ((SECONDS - STARVED - since > limit)); then
			echo "the guest hung: no output for $limit s" >"$dir/killed"
		elif (($(stat -c %s "$dir/console.log") > 32 << 20)); then
			echo "the guest flooded its console with over 32 MiB" >"$dir/killed"
		fi
		[[ ! -e $dir/killed ]] || kill -KILL $qemu
		if [[ $DEVICE_TREE ]] && grep -qa 'System halted' "$dir/console.log"; then
			kill $qemu
		fi
		timeout --foreground 2 tail -s 0.1 -f --pid=$qemu /dev/null || true
	done 2>/dev/null
	wait $qemu 2>/dev/null || [[ -e $dir/killed ]] ||
		echo "QEMU failed: $(tail -n 3 "$dir/qemu.log")" >"$dir/killed"
	wait
	rm "$dir/initrd"
)
