# SPDX-License-Identifier: GPL-2.0
# A name stands for a function and for the compiler's parts and clones of it.
# races: none

use control

setup() {
	load_driver
	load
}

# answer NAME: what the whatis file lists for it.
answer() {
	{ echo "symbol:$1" >&3 && cat <&3; } 3<>$HWBP/whatis
}

names_and_addresses() {
	awk '$1 != "#" { sub(/^0+/, "", $1); print $1, $3, $4 }' | sort
}

test_the_module_lists_what_kallsyms_has() {
	local stem

	[ -n "$(answer vfs_read)" ] || skip "this kernel does not name its index of symbols"
	grep -E ' [tT] [a-z_]+\.' /proc/kallsyms | sed 's/.* [tT] \([a-z_]*\)\..*/\1/' >cloned
	set -- "$(head -n 1 cloned)" "$(tail -n 1 cloned)" vfs_read name_show hwbp_test_word no_such
	grep -E " ($(echo "$@" | tr ' ' '|'))([.	]|\$)" /proc/kallsyms >all
	for stem; do
		assert_eq "$(answer "$stem" | names_and_addresses)" \
			"$(grep -E " $stem([.	]|\$)" all | names_and_addresses)" "$stem"
		assert_eq "$(answer "$stem" | tail -n 1)" "# end"
	done
}

test_hidden_addresses_are_not_listed() {
	local restrict=/proc/sys/kernel/kptr_restrict

	defer "echo $(cat $restrict) >$restrict"
	echo 2 >$restrict
	assert_eq "$(answer vfs_read)" ""
}

test_a_variable_is_no_function() {
	refused ENOENT "add hwbp_test_word:w,ignore=hwbp_test_word" 'no function hwbp_test_word'
	refused ENOENT "add hwbp_test_word:w,ignore=init_task" 'no function init_task'
}
