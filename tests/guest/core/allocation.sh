# SPDX-License-Identifier: GPL-2.0
# Each allocation in a load or an add is made to fail in turn.
# timeout: 1800
# races: none

use driver

setup() {
	local kind

	need_config FAILSLAB
	need_config FAULT_INJECTION_DEBUG_FS
	for kind in /sys/kernel/debug/failslab /sys/kernel/debug/fail_page_alloc; do
		[ -d $kind ] || continue
		echo N >$kind/ignore-gfp-wait
		echo 0 >$kind/verbose
		defer "echo Y >$kind/ignore-gfp-wait"
	done
	load_driver
	FREE="$(free_slots w) $(free_slots x)"
}

WATCH="$WORD:w,name=w,ignore=hwbp_test_leaf"

assert_watch_works() {
	trigger_here store n=3
	assert_exact w 3
	assert_eq "$(events | fields new)" "0x1 0x2 0x3"
}

# each_failure FIRST CHECK ARGUMENT...: run fail-nth until no allocation is left to fail.
each_failure() {
	local first="$1" nth="$1" check="$2" errors=0 result

	shift 2
	while result=$(fail-nth "$nth" "$@"); do
		echo "allocation $nth: $result"
		if [ "${result%% *}" != OK ]; then
			assert_eq "$result" "ENOMEM injected"
			errors=$((errors + 1))
		fi
		$check "${result%% *}"
		[ "${result#* }" = injected ] || break
		nth=$((nth + 1))
	done
	assert_match "$result" "^OK untouched "
	assert_gt $errors 0
	note "$((nth - first)) allocations failed in turn, and $errors of them were errors"
}

check_add() {
	if [ "$1" = OK ]; then
		assert_watch_works
		control del w
	fi
	assert_eq "$(ls $HWBP/watches)" ""
}

test_add() {
	load
	each_failure 1 check_add write $HWBP/control "add $WATCH"
	unload
	assert_eq "$(free_slots w) $(free_slots x)" "$FREE"
}

check_load() {
	if [ "$1" = OK ]; then
		assert_eq "$(cd $HWBP && echo *)" \
			"control error_log events guard slots slots_query stats watches whatis"
		assert_watch_works
		unload
	fi
	assert_status 1 test -e $HWBP
}

# The hundreds of allocations before hwbp's init are the kernel's business. A load that is refused
# at once counts them, and a few of its own undoing.
test_load() {
	local refusal

	refusal=$(fail-nth 1000000 load "$MODULES/hwbp.ko" buffer_kb=0)
	assert_match "$refusal" '^EINVAL untouched '
	each_failure $((${refusal##* } - 15)) check_load load "$MODULES/hwbp.ko" \
		"buffer_kb=16 watch=$WATCH"
	assert_eq "$(free_slots w) $(free_slots x)" "$FREE"
}
