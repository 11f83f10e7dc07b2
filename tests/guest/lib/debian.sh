# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Debian's own drivers, for tests with the header "tools: drivers".

need_debian() {
	[ -d /drivers ] || skip "the kernel is not one of Debian's packages"
}

# load_debian MODULE...: those that are not built in, each after what it needs.
load_debian() {
	local name needs

	for name; do
		[ -e "/drivers/$name.ko" ] || continue
		[ ! -e "/sys/module/$name" ] || continue
		needs=$(cat "/drivers/$name.needs")
		# shellcheck disable=SC2086
		load_debian $needs
		insmod "/drivers/$name.ko"
	done
}

# mount_on DIR ARG...
mount_on() {
	local dir=$1

	shift
	mkdir "$dir"
	mount "$@" "$dir"
	defer "umount $PWD/$dir 2>/dev/null"
}
