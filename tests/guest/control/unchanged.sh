# SPDX-License-Identifier: GPL-2.0
# A write that is refused has taken nothing from the watches that were there.
# arch: arm64
# races: none

use arena

# It needs breakpoints as well as a watchpoint.
CALL=arg1/8:w,during=hwbp_test_xmit

# add_far NAME NUMBER [REST]: the line that adds a watch too far from others to share a slot.
add_far() {
	at $((65536 + 16384 * $2))
	echo "add $AT/4:w,name=$1${3:-}"
}

test_a_range_is_not_squeezed_for_a_watch_that_lacks_a_breakpoint() {
	watch_arena r 4096 8772
	echo "fill x" >$DRIVER/slots
	refused ENOSPC "add $CALL"
	assert_stat r slots 4
}

test_no_turn_ends_for_a_watch_that_would_not_fit() {
	local i

	echo "take 1" >$DRIVER/slots
	for i in 0 1 2; do
		control "$(add_far "v$i" $i ,share=yes)"
	done
	echo "fill x" >$DRIVER/slots
	refused ENOSPC "add $CALL"
	for i in 0 1 2; do
		assert_stats "v$i" state=armed gaps=0
	done
}

test_enable_all_squeezes_nothing_unless_all_fit() {
	local i

	watch_arena r 4096 8772
	for i in 0 1 2 3; do
		control "$(add_far "v$i" $i ,enabled=no)"
	done
	refused ENOSPC "enable all"
	assert_stat r slots 4
	control del v3
	control enable all
	assert_stats r slots=1 exact=yes
}

# As after a del, the write is short, and the lines before the refused one stand.
test_an_add_that_squeezed_a_range_stands() {
	watch_arena r 4096 8772
	assert_status 0 write-errno "$HWBP/control" "$(add_far v 0)${NEWLINE}del absent"
	assert_eq "$OUTPUT" OK
	assert_names r v
	assert_stat r slots 3
}

test_an_add_that_ended_a_turn_stands() {
	echo "take 2" >$DRIVER/slots
	control "$(add_far a 0 ,share=yes)"
	control "$(add_far b 1 ,share=yes)"
	assert_status 0 write-errno "$HWBP/control" "$(add_far v 2)${NEWLINE}del absent"
	assert_eq "$OUTPUT" OK
	assert_names a b v
}

# With no slot free, an add that was armed would be refused.
test_disable_knows_each_default_name() {
	echo "fill w" >$DRIVER/slots
	control "$(lines "add arg1/8:w,during=hwbp_test_xmit" "disable hwbp_test_xmit")"
	control "$(lines "add $ARENA/4:w" "disable w1")"
	assert_stat hwbp_test_xmit state disabled
	assert_stat w1 state disabled
}
