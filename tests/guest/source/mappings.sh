# SPDX-License-Identifier: GPL-2.0
# phys: and aliases=all. The driver's page has a linear address and a vmap().
# arch: arm64
# races: reader_binds_nothing_after_a_disable

use arena

RTC=/sys/class/rtc/rtc0

find_page() {
	LINEAR=$(value_of $DRIVER/page linear)
	PHYS=$(value_of $DRIVER/page phys)
}

test_mappings_that_were_there() {
	local target

	find_page
	for target in "phys:$PHYS/4:w" "$LINEAR/4:w,aliases=all" \
		"$(value_of $DRIVER/page alias)/4:w,aliases=all"; do
		control "add $target,name=w"
		trigger_here linear n=10
		trigger_here alias n=100
		trigger_here alias offset=4 n=1000
		assert_stats w hits=110 mappings=2 exact=yes
		control "del w"
	done
}

test_a_vmap_after_the_add() {
	find_page
	control "add phys:$PHYS/4K:w,name=w"
	trigger_here linear offset=8 n=10
	trigger_here remap offset=12 n=100
	assert_stats w hits=110 mappings=2 bound=3 skipped=0 gaps=0
	assert_match "$(events | tail -n 1 | fields offset bound_by)" '^12 [a-z_]+\+0x'
}

test_an_address_that_is_used_again_stops_counting() {
	find_page
	control "add phys:$PHYS/4:w,name=w"
	trigger_here remap-other n=10
	assert_eq "$(value_of $DRIVER/page reused)" yes "the address was used again"
	assert_stats w hits=10 skipped=0
}

test_a_mapping_without_a_slot_is_owned_up_to() {
	find_page
	control "add phys:$PHYS/4:w,name=w,objects=2"
	assert_stats w exact=yes
	trigger_here remap n=10
	assert_stats w hits=0 skipped=1 exact=no
	control "del w"

	echo "take 3" >$DRIVER/slots
	control "add phys:$PHYS/4:w,name=w"
	assert_stats w mappings=1 inexact=skipped
}

test_a_mapping_that_no_trigger_saw_is_found_and_owned_up_to() {
	find_page
	control "add phys:$PHYS/4:w,name=w"
	trigger_here map-unseen
	assert_stats w mappings=3 skipped=1
}

test_reset_keeps_in_mind_what_stays_unwatched() {
	find_page
	control "add phys:$PHYS/4:w,name=w,objects=2"
	trigger_here map-unseen
	control "reset w"
	trigger_here map-unseen
	assert_stats w inexact=skipped
}

test_a_range_across_pages() {
	at $((16384 - 256))
	control "add $AT/512:w,aliases=all,name=w"
	store_at $((16384 - 257)) 1
	store_at $((16384 - 256)) 2
	store_at $((16384 + 255)) 4
	store_at $((16384 + 256)) 8
	assert_stats w hits=6 exact=yes
}

test_an_aligned_page_takes_one_slot_for_each_mapping() {
	find_page
	control "add phys:$PHYS/4K:w,name=w,objects=2"
	assert_eq "$(free_slots w)" 2
}

test_text_is_patched_through_the_fixmap() {
	need_config JUMP_LABEL
	need_config STRICT_MODULE_RWX
	control "add $(value_of $DRIVER/key site)/4:w,aliases=all,name=w"
	trigger_here toggle
	assert_stats w hits=1 bound=3 skipped=0
}

test_the_image_and_its_linear_alias() {
	control "add panic_timeout/4:w,aliases=all,name=w"
	echo -1 >/proc/sys/kernel/panic
	assert_stats w hits=1 mappings=2 exact=yes
	assert_control "add panic_timeout/4:w,name=w,aliases=all"
}

test_two_watches_share_their_triggers() {
	find_page
	control "add phys:$PHYS/4:w,name=a,objects=2"
	watch_arena b 0 4 :w,aliases=all
	trigger_here alias n=10
	store_at 0 20
	assert_stats a hits=10 exact=yes
	control "del a"
	assert_stats b hits=20 exact=yes
}

test_waits_for_an_ioremap() {
	# The last of QEMU's virtio transports, which nothing drives.
	echo 0xa003e70 >$DRIVER/phys
	control "add phys:0xa003e70/4:w,name=w"
	assert_stats w state=waiting mappings=0
	trigger_here ioremap value=0 n=1
	assert_stats w state=waiting hits=1 stepped=1 skipped=0
	assert_eq "$(events | fields old new)" "? 0x0"
}

test_the_uart() {
	control "add phys:0x9000000/2:w,name=w,if=new==0x7e"
	printf '~~~\n' >/dev/ttyAMA0
	wait_for stat_reaches w kept 3
	assert_stats w kept=3 emulated=0 exact=yes
}

has_fired() {
	[ -z "$(cat $RTC/wakealarm)" ]
}

test_the_rtc_by_its_name() {
	local when

	need_config RTC_DRV_PL031
	assert_status 0 hwbp add phys:rtc-pl031+4/4:w,name=w
	when=$(($(cat $RTC/since_epoch) + 3))
	echo $when >$RTC/wakealarm
	assert_eq "$(events | fields old new)" "? $(printf 0x%x $when)"
	wait_for has_fired
	assert_stats w hits=1 exact=yes
	assert_status 0 hwbp add --dry-run phys:rtc-pl031
	assert_eq "$OUTPUT" "add phys:0x9010000/4K:rw"
	assert_status 1 hwbp add phys:rtc-pl031+0x1000/4
	assert_eq "$OUTPUT" "hwbp: the offset is beyond the 4096 bytes of rtc-pl031"
	assert_status 1 hwbp add phys:rtc-pl032
	assert_match "$OUTPUT" "did you mean rtc-pl031"
}

test_user_space_is_mentioned() {
	local phys

	phys=$(value_of $DRIVER/page user)
	assert_status 0 hwbp add "phys:$phys/4:w"
	assert_match "$OUTPUT" 'user space also maps this memory'
}

watch_user_page() {
	trigger_here user-map
	control "add phys:$(cat $DRIVER/user_page)/4:w,name=w"
}

test_change_by_user_space_shows_at_the_next_hit() {
	watch_user_page
	trigger_here user-free value=7
	assert_stats w hits=1 unseen=1
}

test_a_vmap_too_long_for_the_handler_is_owned_up_to() {
	watch_user_page
	trigger_here user-vmap value=4096
	assert_stats w hits=1 skipped=0
	trigger_here user-vmap value=4097
	assert_stats w hits=1 skipped=1
}

test_reader_binds_nothing_after_a_disable() {
	need_cpus 2
	find_page
	control "add phys:$PHYS/4:w,name=w"
	while read -r _ <$HWBP/watches/w/stats; do :; done &
	for _ in $(seq 10); do
		control "disable w"
		assert_stat w address none
		control "enable w"
	done
}

test_refusals() {
	refused EINVAL 'add phys:0xffff000000000000:w' 'too large for a physical address'
	refused EINVAL 'add phys:0x1000:x' 'for data that stays in one place'
	refused EINVAL 'add hwbp_test_priv->8:w,aliases=all' 'for data that stays in one place'
	assert_names
}
