# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Guest instructions for what a user of the hwbp command waits for. Under -icount shift=0 a
# nanosecond is one instruction. See docs/performance.md.
set -e
use driver
load_driver
load

BURST=20000
WORD=hwbp_test_word/4:w
missed=0

# cost COMMAND...: its instructions. Its output is left in the file out.
cost() {
	time-run out "$@"
}

# row WHAT COST LIMIT
row() {
	local verdict=

	[ "$2" -le "$3" ] || { verdict=MISSED; missed=1; }
	printf '%-44s %10d %10d %s\n' "$1" "$2" "$3" "$verdict"
}

# What showing adds to a watch that only counts its sites. The module's reading is part of it.
show() {
	local quiet shown

	quiet=$(cost hwbp watch --quiet $WORD -- hwbp-trigger store -n $BURST)
	shown=$(cost hwbp watch $WORD -- hwbp-trigger store -n $BURST)
	SHOWN=$(grep -c ' hwbp_test_word: write ' out)
	row "hwbp watch, for each hit shown" $(((shown - quiet) / SHOWN)) 10000
	row "hits not shown, of a burst of $BURST" $((BURST - SHOWN)) 0
}

# whatis KIND ADDRESS
whatis() {
	row "hwbp whatis, $1" "$(cost hwbp whatis "$2")" 30000000
	assert_match "$(cat out)" "^$2 is .*$1"
}

printf '%-44s %10s %10s\n' "" cost limit
show
whatis function "$(address_of vfs_read)"
whatis variable "$(address_of panic_timeout)"
make_address kmalloc
whatis 'slab object' "$ADDRESS"
make_address vmalloc
whatis 'vmalloc area' "$ADDRESS"
# Nearly all of this is libdw relocating the module's DWARF, to name the field.
printf '%-44s %10d\n' "hwbp whatis, a module's variable with DWARF" \
	"$(cost hwbp whatis "$(target_address hwbp_test_port)")"
exit $missed
