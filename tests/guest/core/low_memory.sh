# SPDX-License-Identifier: GPL-2.0
# With little memory left, a command is refused.
# races: none

use control

# leave_free KIB: outside CMA, which gives an unknown share of each allocation
leave_free() {
	local size=0 excess

	mkdir hog
	mount -t tmpfs -o size=100% hog hog
	defer "umount $PWD/hog"
	while excess=$(awk -v left="$1" '$1 == "MemAvailable:" { n += $2 } $1 == "CmaFree:" { n -= $2 }
		END { print n - left }' /proc/meminfo) && [ "$excess" -gt 64 ]; do
		size=$((size + excess / 2))
		fallocate -l $((1024 * size)) hog/file
	done
}

# The CPUs' own lists of free pages make MemAvailable uncertain by megabytes. So any number of
# further watches may fit, none included.
test_add_gets_enomem() {
	local i=1

	load buffer_kb=1024
	control "add absent:word/4:w,name=w0"
	leave_free 12288
	while assert_status 0 write-errno "$HWBP/control" "add absent:word/4:w,name=w$i" &&
		[ "$OUTPUT" = OK ]; do
		i=$((i + 1))
	done
	assert_eq "$OUTPUT" ENOMEM
	assert_eq "$(grep -c ^add "$HWBP/control")" $i watches

	# shellcheck disable=SC2016
	assert_status 1 sh -c 'for fd in 3 4 5 6 7 8 9; do eval "command exec $fd<$0" || exit 1; done' \
		"$HWBP/watches/w0/recent"
	assert_match "$OUTPUT" 'Cannot allocate memory|[Oo]ut of memory'
	rm hog/file
	control "add absent:word/4:w"
	assert_no_match "$(dmesg)" 'oom-killer|page allocation failure'
}
