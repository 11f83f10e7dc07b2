# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Bash completion for hwbp and hwbp-trigger. It uses bash-completion only for the command after --.

# _hwbp_offer WORD CANDIDATE...: bash replaces only what follows the last ':', '=' or '@'.
_hwbp_offer() {
	local word=$1 breaks=${COMP_WORDBREAKS//[^:=@]/} kept='' candidate

	[[ -z $breaks ]] || kept=${word%"${word##*["$breaks"]}"}
	# Bash counts an '@' as part of the word that it starts.
	kept=${kept%@}
	for candidate in "${@:2}"; do
		[[ $candidate != "$word"* ]] || COMPREPLY+=("${candidate#"$kept"}")
	done
}

# _hwbp_offer_lines WORD PREFIX: each line of standard input, after PREFIX.
_hwbp_offer_lines() {
	local lines

	mapfile -t lines
	_hwbp_offer "$1" "${lines[@]/#/$2}"
}

# The options come from --help, so they cannot get out of step.
_hwbp_options() {
	"$@" --help 2>/dev/null | sed -nE 's/^ +(-., )?(--[a-z-]+).*/\2/p'
}

# _hwbp_symbols WORD PREFIX START: the kernel's symbols that begin with START.
_hwbp_symbols() {
	# Anything shorter matches thousands.
	[[ $3 =~ ^[[:alnum:]_]{3,}$ ]] || return 0
	_hwbp_offer_lines "$1" "$2" < <(grep -F " $3" /proc/kallsyms | awk '{ print $3 }')
}

_hwbp_watch() {
	local word=$1 head last

	case $word in
	*,during=* | *,from=* | *,until=* | *,unlocked=*)
		last=${word##*[,=:]}
		head=${word%"$last"}
		if [[ $head =~ ,(during|from|until|unlocked)=([[:alnum:]_-]+:){0,2}$ ]]; then
			_hwbp_symbols "$word" "$head" "$last"
			[[ $head == *,unlocked= ]] || return 0
		fi
		;&
	*,*)
		_hwbp_offer_lines "$word" "${word%,*}," < <(printf '%s\n' name= cpus= pid= comm= \
			ignore= limit= rate= rate=off if=changed record={stack,values,count,regs} \
			rearm={auto,step,irq_work} action={warn,traceoff,panic} enabled=no \
			follow=once during= from= until= objects= hold= cpus=caller \
			until_arg= while={free,live} by= aliases={none,all} share={no,yes} \
			caller= ignore_caller= dump=oops arena= size= poll=1ms if=arg1== \
			unlocked=. unlocked={spinlock,raw_spinlock,mutex,rwsem}:)
		;;
	slab:*:* | heap:*:*)
		_hwbp_offer "$word" "${word%:*}":{r,w,rw}
		;;
	slab:*)
		_hwbp_offer_lines "$word" slab: < <(ls /sys/kernel/slab 2>/dev/null)
		;;
	heap:* | *@heap:*)
		_hwbp_offer_lines "$word" "${word%:*}:" < <(echo vmlinux; cut -d ' ' -f 1 /proc/modules)
		;;
	user:*:*:* | percpu:*:*)
		_hwbp_offer "$word" "${word%:*}":{r,w,rw}
		;;
	user:*:* | percpu:*)
		_hwbp_offer "$word" "${word%:*}:0x"
		;;
	user:*)
		_hwbp_offer_lines "$word" user: < <(cd /proc && printf '%s:0x\n' [0-9]*)
		;;
	*: | *:[rwx])
		_hwbp_offer "$word" "${word%:*}":{r,w,rw,x}
		;;
	*)
		last=${word##*[@:]}
		_hwbp_offer "$word" heap: slab: percpu:0x user:
		_hwbp_symbols "$word" "${word%"$last"}" "$last"
		;;
	esac
	compopt -o nospace 2>/dev/null || true
}

_hwbp() {
	local line=${COMP_LINE:0:COMP_POINT} words word previous i

	# COMP_WORDS has a watch in pieces.
	read -ra words <<<"$line"
	[[ $line != *[[:blank:]] ]] || words+=('')
	word=${words[-1]}
	previous=${words[-2]}
	COMPREPLY=()

	for ((i = 1; i < COMP_CWORD; i++)); do
		[[ ${COMP_WORDS[i]} == -- ]] || continue
		! declare -F _command_offset >/dev/null || _command_offset $((i + 1))
		return
	done

	if ((${#words[@]} == 2)); then
		_hwbp_offer "$word" watch add del stats report whatis slots doctor --help --version
		return
	fi

	[[ $word != --*=* ]] || previous=${word%%=*}
	case $previous in
	-[fklm] | --file | --log | --vmlinux | --system-map | --module)
		compopt -o default 2>/dev/null
		return 0
		;;
	-[icd] | --interval | --count | --depth | --pid | --timeout | --budget)
		return
		;;
	--explain)
		_hwbp_watch "$word"
		return
		;;
	esac

	case ${words[1]}:$word in
	*:-*)
		_hwbp_offer_lines "$word" '' < <(_hwbp_options "$1" "${words[1]}")
		;;
	watch:* | add:*)
		_hwbp_watch "$word"
		;;
	del:* | stats:* | report:*)
		_hwbp_offer_lines "$word" '' < <("$1" stats 2>/dev/null |
			awk 'NR == 1 { print "all" } NR > 1 { print $1 }')
		;;
	doctor:*)
		_hwbp_offer_lines "$word" '' < <("$1" doctor --help | awk '/^  [a-z].*\?$/ { print $1 }')
		;;
	esac
}

_hwbp_trigger() {
	COMPREPLY=()
	case $3:$2 in
	--context:*) _hwbp_offer "$2" task irqsoff softirq hardirq irq_work ;;
	-[nj]:* | --count:* | --threads:* | --cpus:* | --timeout:* | --value:* | --offset:* | --size:*) ;;
	*:-*) _hwbp_offer_lines "$2" '' < <(_hwbp_options "$1") ;;
	*) _hwbp_offer_lines "$2" '' < <("$1" --list 2>/dev/null | awk '/^[a-z]/ { print $1 }') ;;
	esac
}

complete -F _hwbp hwbp
complete -F _hwbp_trigger hwbp-trigger
