# SPDX-License-Identifier: GPL-2.0
# The bash completion, and that the man page has every option.
# tools: bash
# files: userspace/completion.bash userspace/hwbp.8
# races: none

# offers LINE EXPECTED
offers() {
	# shellcheck disable=SC2016
	assert_status 0 bash -c '. /src/userspace/completion.bash
		COMP_WORDBREAKS=" :=@" COMP_LINE=$1 COMP_POINT=${#1}
		read -ra COMP_WORDS <<<"$1"
		COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
		_hwbp hwbp
		echo "${COMPREPLY[*]}"' bash "$1"
	assert_eq "$OUTPUT" "$2" "$1"
}

test_completion() {
	[ -e /dev/fd ] || ln -s /proc/self/fd /dev/fd
	load watch=absent:thing
	offers 'hwbp s' 'stats slots'
	offers 'hwbp report --f' --folded
	offers 'hwbp del th' thing
	offers 'hwbp doctor live' livelock
	offers 'hwbp watch he' heap:
	offers 'hwbp watch heap:hw' hwbp
	offers 'hwbp watch heap:a,ar' a,arena=
	offers 'hwbp watch heap:a,si' a,size=
	offers 'hwbp watch pe' percpu:0x
	offers 'hwbp watch user:1:' 0x
	offers 'hwbp watch user:1:0x10:r' 'r rw'
	offers 'hwbp watch a,po' a,poll=1ms
	offers 'hwbp watch a,unlocked=mu' mutex:
	offers 'hwbp watch a:r' 'r rw'
	offers 'hwbp watch a:w,i' 'w,ignore= w,if=changed w,ignore_caller= w,if=arg1=='
	offers 'hwbp watch a:w,record=v' values
	offers 'hwbp watch arg1:w,during=kernel_restart_prep' kernel_restart_prepare
	offers 'hwbp watch arg1:w,from=f,wh' 'f,while=free f,while=live'
	offers 'hwbp add kernel_restart_prep' kernel_restart_prepare
}

test_the_man_page_has_every_option() {
	local command option

	for command in watch add del stats report whatis slots doctor; do
		hwbp $command --help
	done | grep -E '^ +-' | grep -oE -- '--[a-z][a-z-]+' | sort -u >options
	assert_gt "$(wc -l <options)" 12
	sed 's/\\-/-/g' /src/userspace/hwbp.8 >page
	while read -r option; do
		grep -qw -- "$option" page || fail "the man page lacks $option"
	done <options
}
