# SPDX-License-Identifier: GPL-2.0
# Accesses to the memory in which their own exception saves its registers.
# races: none

use driver

setup() {
	load buffer_kb=4096
	load_driver
}

dead_hits() {
	events | grep ' pc=hwbp_test_below_sp' | fields access old new
}

# At SP-80 lies the saved pc.
test_store_on_the_saved_pc() {
	trigger_here dead-stack value=10
	assert_eq "$(dead_hits)" "w ? ? r ? ?"
	trigger_here dead-stack-step value=10
	assert_eq "$(dead_hits)" "w ? ? r ? ?"
}

# The saved registers are 42 words, and the handlers' frames follow.
test_each_word_of_the_exception() {
	trigger_here dead-stack value=1 n=64
	assert_eq "$(dead_hits)" "$(yes 'w ? ? r ? ?' | head -n 64 | xargs)"
}

# Each system call saves x1 near the top of this shell's stack, before debug exceptions are open.
test_exception_entry_is_not_unseen() {
	local stack key value size=16384

	! has_config KASAN_GENERIC || size=32768
	while read -r key value; do
		[ "$key" != stack: ] || stack=$value
	done <$DRIVER/page
	control "add $(hex_add "$stack" $((size - 328)))/8:w,name=w"
	assert_stat w hits 0
	assert_stat w unseen 0
}
