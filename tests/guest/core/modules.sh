# SPDX-License-Identifier: GPL-2.0
# Watches on a module that comes and goes, and watches that a module makes through the API.
# races: none

use driver

test_pending_watch_sees_init() {
	load "watch=hwbp_test:hwbp_test_init_word/4:w,name=w"
	assert_stat w state pending
	load_driver
	assert_stat w state armed
	assert_exact w 1
	events >seen
	assert_eq "$(fields comm old new <seen)" "insmod 0x0 0x1234"
	assert_match "$(cat seen)" ' pc=hwbp_test_store_at_init\+'
}

test_watch_is_pending_again_when_its_module_goes() {
	local round

	load "watch=hwbp_test:$WORD:w,name=w"
	for round in 1 2 3; do
		load_driver
		assert_stat w address "$(target_address hwbp_test_word)"
		trigger store -n 10 --cpus all
		unload hwbp_test
		assert_stat w state pending
		assert_exact w $((round * 10))
	done
}

test_module_that_comes_and_cannot_be_watched_is_a_gap() {
	load watch=hwbp_test:no_such_variable/4:w,name=w
	assert_stat w gaps 0
	load_driver
	assert_stat w gaps 1
}

test_disabled_watch_stays_so_when_its_module_comes() {
	load "watch=hwbp_test:hwbp_test_init_word/4:w,name=w"
	control disable w
	load_driver
	assert_stat w state disabled
	assert_stat w hits 0
}

test_module_that_comes_when_no_slot_is_free() {
	local count=0

	load masks=0 "watch=hwbp_test:$WORD:w,name=w"
	while [ "$(write-errno $HWBP/control "add init_uts_ns/1:w,name=other$count")" = OK ]; do
		count=$((count + 1))
	done
	load_driver
	trigger store
	assert_stat w state partial
	assert_stat w gaps 1

	control del other0
	control enable w
	trigger store -n 5
	assert_stat w hits 5
}

test_ignore_follows_a_reloaded_module() {
	load "watch=hwbp_test:$WORD:w,name=w,ignore=hwbp_test_store"
	for _ in 1 2; do
		load_driver
		trigger store -n 5
		trigger leaf
		unload hwbp_test
	done
	assert_exact w 12
	assert_stat w kept 2
}

test_exported_symbol_resolves_on_any_kernel() {
	load watch=jiffies/4:w,record=count
	wait_for stat_reaches jiffies hits 3
}

# api COMMAND: prints OK or the errno.
api() {
	write-errno $DRIVER/api "$*"
}

test_api_watch_is_like_any_other() {
	load
	load_driver
	assert_eq "$(api "add $(target_address hwbp_test_word) 4 :w,name=object,if=new>8")" OK
	trigger store -n 10
	assert_exact object 10
	assert_eq "$(events | fields watch new)" "object 0x9 object 0xa"
	assert_match "$(cat $HWBP/stats)" '^object +armed +w +10 +2 '
	assert_match "$(cat $HWBP/control)" '^#.*name=object'
	assert_eq "$(api del)" OK
	assert_eq "$(ls $HWBP/watches)" ""
}

test_api_watch_belongs_to_its_driver() {
	load
	load_driver
	assert_eq "$(api "add $(target_address hwbp_test_word) 4 :w,name=object")" OK
	refused EPERM "del object"
	control del all
	trigger store -n 2
	assert_exact object 2
}

test_api_refusals() {
	local address free

	load
	load_driver
	address=$(target_address hwbp_test_word)
	free=$(free_slots w)
	assert_eq "$(api "add $address 2147483649 :w")" EINVAL
	assert_eq "$(api "add $address 0 :w")" EINVAL
	assert_eq "$(api "add 0x1000 4 :w")" EINVAL
	assert_eq "$(api "add $address 4 :w,colour=red")" EINVAL
	assert_match "$(cat $HWBP/error_log)" colour
	assert_eq "$(free_slots w)" "$free"
	echo "fill w" >$DRIVER/slots
	assert_eq "$(api "add $address 4 :w")" ENOSPC
	assert_eq "$(ls $HWBP/watches)" ""
}
