# SPDX-License-Identifier: GPL-2.0
# hwbp whatis on an address, and what the command shows of record=regs.
# arch: arm64
# timeout: 900
# races: none

use cli

setup() {
	load
	load_driver
}

# is ADDRESS JQ EXPECTED: leaves the answer in the file answer.
is() {
	hwbp whatis --json "$1" >answer
	assert_eq "$(jq -r "$2" answer | xargs)" "$3" "$(cat answer)"
}

# Both of the last answer's watches are taken as they stand.
watches_are_accepted() {
	local watch

	for watch in $(jq -r '.watch, .lasting_watch // empty' answer); do
		control "add $watch,enabled=no"
	done
}

page_address() {
	value_of $DRIVER/page "$1"
}

test_a_function() {
	local address

	address=$(hex_add "$(address_of vfs_read)" 8)
	is "$address" '.kind, .symbol, .offset, .lasting_watch' 'kernel vfs_read 8 vfs_read+0x8:x'
	watches_are_accepted
}

test_a_variable_and_its_linear_alias() {
	local aliases=1

	need_config KALLSYMS_ALL
	# That kernel leaves its own data out of the linear map.
	! kernel_at_least 7.3 || aliases=0
	is "$(address_of panic_timeout)" '.kind, .symbol, .offset, (.mappings | length)' \
		"kernel panic_timeout 0 $aliases"
	watches_are_accepted
	is "phys:$(jq -r .phys answer)" .symbol panic_timeout
	[ $aliases = 0 ] || is "$(jq -r '.mappings[0]' answer)" '.kind, .use' 'page reserved'
}

test_a_modules_variable() {
	local address

	address=$(hex_add "$(target_address hwbp_test_port)" 8)
	is "$address" '.kind, .module, .watch' "module hwbp_test $address/8:w"
	watches_are_accepted
	has_config KALLSYMS_ALL || return 0
	is "$address" '.symbol, .field, .lasting_watch' \
		'hwbp_test_port .speed hwbp_test:hwbp_test_port+0x8/8:w'
	assert_match "$(hwbp whatis "$address")" \
		"^$address is byte 8 of the variable hwbp_test_port (\([0-9]+ bytes\) )?in the module hwbp_test$"
}

test_a_slab_object() {
	make_address kmalloc
	is "$(hex_add "$ADDRESS" 20)" '.kind, .object, .offset, .size, .lasting_watch' \
		"slab $ADDRESS 20 1024 slab:$(hwbp whatis --json "$ADDRESS" | jq -r .cache |
		sed -E 's/-(rnd|part)-[0-9]+//')+0x14/4:w,while=live"
	assert_match "$(jq -r '.cache, .merged_with' answer)" 'kmalloc-((rnd|part)-[0-9]+-)?1k'
}

test_vmalloc_and_the_other_mappings() {
	make_address vmalloc
	is "$(hex_add "$ADDRESS" 16)" '.kind, .offset, .lasting_watch' 'vmalloc 16 null'
	assert_match "$(jq -r .creator answer)" '^(make_address|address_write).*\[hwbp_test\]$'
	is "$(page_address linear)" '.kind, .use, .phys, .mappings[]' \
		"page allocated $(page_address phys) $(page_address alias)"
	is "$(page_address alias)" '.kind, .mappings[]' "vmalloc $(page_address linear)"
}

test_a_stack() {
	local stack

	exec 3<$DRIVER/page
	while read -r key value <&3; do
		[ "$key" != stack: ] || stack=$value
	done
	is "$stack" '.kind, .pid' "stack $(sh -c 'echo $PPID')"
}

test_percpu_data() {
	is "$(awk -v cpu=$LAST_CPU '$1 + 0 == cpu { print $2 }' $DRIVER/percpu)" \
		'.kind, .cpu, .module' "percpu $LAST_CPU hwbp_test"
}

test_a_percpu_pointer() {
	make_address percpu-far
	hwbp whatis --json "$ADDRESS" >pointer
	# It is an offset, and may be the address of something else as well.
	[ "$(jq -r .phys pointer)" != null ] || assert_eq "$(jq -r .kind pointer)" percpu-pointer
	is "$(jq -r .first_copy pointer)" .kind percpu
	make_address percpu-near
	is "$(hwbp whatis --json "$ADDRESS" | jq -r .first_copy)" '.kind, .cpu' 'percpu 0'
}

test_a_freed_vmalloc_area() {
	local freed

	make_address vmalloc
	freed=$ADDRESS
	is "$freed" '.kind, .use, .first_copy' 'vmalloc null null'
	make_address none
	is "$freed" '.kind, .use, .watch' 'vmalloc free null'
	assert_match "$(hwbp whatis "$freed")" 'it has been freed'
}

test_a_free_page() {
	make_address free-page
	is "$ADDRESS" '.kind, .use' 'page free'
}

test_a_device() {
	is phys:0x9000018 '.kind, .resource_offset, .lasting_watch' 'device 24 phys:0x9000018/4:w'
	assert_match "$(jq -r .resource answer)" pl011
	is "$(jq -r .address answer)" '.kind, .phys' 'device 0x9000018'
}

test_poison_and_nothing() {
	is dead000000000122 '.kind, .watch' 'poison null'
	assert_match "$(jq -r .what answer)" '^list poison'
	is 0x6b6b6b6b6b6b6b6b .kind poison
	is 0 .kind poison
	is 0xff00000000000000 '.kind, .watch' 'none null'
	is phys:0xffff00000000 .kind none
	assert_status 1 hwbp whatis -q 0xff00000000000000
	assert_status 2 hwbp whatis jiffies
}

test_only_root_may_ask() {
	assert_status 1 su nobody -c "hwbp whatis $(address_of vfs_read)"
	assert_match "$OUTPUT" 'only root'
	assert_eq "$(stat -c %a $HWBP/whatis)" 600
}

test_random_addresses() {
	local count=3000

	! has_config KASAN_GENERIC || count=100000
	make_address vmalloc
	assert_eq "$(ask-at-random $HWBP/whatis $count "$ADDRESS" "$(address_of vfs_read)" \
		"$(target_address hwbp_test_word)" "$(page_address linear)" \
		"$(hwbp whatis --json phys:0x9000000 | jq -r .address)" 0xfffffffffe000000)" $count
}

test_record_regs() {
	local address

	address=$(target_address hwbp_test_ledger)
	hwbp watch --json hwbp_test_ledger@hwbp_test_ledger:w,record=regs -- \
		hwbp-trigger bug-stray --value 0x41424344 | jq 'select(.type == "hit")' >hit
	assert_eq "$(jq -r '.field, (.regs | length), .regs[0]' hit | xargs)" '.balance 34 0x41424344'
	assert_match "$(jq -r .instruction hit)" '^str w0, \[x[0-9]+(, #[0-9]+)?\]$'
	assert_match "$(jq -r .file hit)" 'bugs.c$'
	assert_match "$(jq -r .around hit)" "^0x[0-9a-f]{16}:.{32}0000000044434241.{80}$"

	assert_status 0 hwbp watch hwbp_test_ledger.balance:w,record=regs -- \
		hwbp-trigger bug-stray --value 7
	assert_match "$OUTPUT" '^    0x[0-9a-f]+: str w0, .*bugs.c:[0-9]+$'
	assert_match "$OUTPUT" '^    x0  0000000000000007  x1  '
	assert_match "$OUTPUT" "^    $address: 00 00 00 00\[07 00 00 00\]"
}
