# SPDX-License-Identifier: GPL-2.0
# What "make demo" runs in the guest.

show() {
	printf '\n# %s\n' "$*"
	eval "$*" || fail "the command failed"
}

cd $MODULES || exit
# Without CONFIG_KALLSYMS_ALL, the banner has no name.
need_symbol linux_proc_banner

printf '\nWho reads the kernel version?\n'
show insmod hwbp.ko watch=linux_proc_banner/4:rw
show cd $HWBP
show cat /proc/version
show head -n 3 events
show cat stats
assert_gt "$(watch_stat linux_proc_banner hits)" 0 hits
assert_stat linux_proc_banner gaps 0

printf '\nWho changes a sysctl, from what to what?\n'
show "echo 'add panic_timeout:w' >control"
show sysctl -w kernel.panic=7
show grep -m 1 watch=panic_timeout events
show cat stats
assert_stat panic_timeout hits 1
