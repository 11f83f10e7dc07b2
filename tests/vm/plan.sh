# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# Dealing the tests under TESTS that match T into boots. The same tests always give the same boots.

# A boot costs as much as a few tests. Beyond this many, it would keep other runs from their turn
# for too long, and leave the second guest idle at the end.
TESTS_PER_BOOT=40

declare -A HEADER=()	# "FILE KEY" -> the value of "# KEY: value" in FILE's first comments
# A part, named CLOCK:FILE, is those tests of a file that run on one kind of clock.
declare -A CHOSEN=()	# PART -> its tests, as lines of NAME FILE FUNCTION SECONDS
declare -Ai COUNT=()	# PART -> how many those are
declare -A PROGRAMS=()	# the other builds of hwbp that they need
BOOT_NEEDS=()		# CPUS|CLOCK|APPEND|TOOLS|MODEL
BOOT_PARTS=()

read_header() {
	local line

	while read -r line && [[ $line != [^#]* ]]; do
		[[ ! $line =~ ^#\ ([a-z]+):\ *(.*) ]] ||
			HEADER[$1 ${BASH_REMATCH[1]}]+=${HEADER[$1 ${BASH_REMATCH[1]}]:+ }${BASH_REMATCH[2]}
	done <"$TESTS/$1"
}

# smp_tests FILE: those that ask for several CPUs. If a helper or the header asks, all of them.
smp_tests() {
	awk '/^test_[A-Za-z0-9_]* *\(\)/ { test = substr($0, 6); sub(/ *\(.*/, "", test); all = all test " " }
		/need_(cpus|hotplug)|\$CPUS"? (-[gl][et]|!?=)|^# cpus:/ {
			if (test)
				some = some test " "
			else
				every = 1
		}
		/^}/ { test = "" }
		END { print " " (every ? all : some) }' "$TESTS/$1"
}

# choose_clock FILE TEST: sets clock. Reads host_only.
choose_clock() {
	if [[ ${HEADER[$1 icount]:-} == yes ]]; then
		clock=exact
	elif [[ ${CLOCK:-} ]]; then
		clock=$CLOCK
	elif [[ $PATCHES_RACE == yes && " ${HEADER[$1 patches]:-} " == *" $2 "* ]]; then
		clock=virtual
	elif [[ " ${HEADER[$1 races]:-$2} " == *" $2 "* || $host_only == *" $2 "* ]]; then
		clock=host
	else
		clock=${HEADER[$1 clock]:-virtual}
	fi
	[[ " ${CLOCKS[*]} " == *" $clock "* ]] || die "$1: the clock must be one of: ${CLOCKS[*]}"
}

choose_tests() {
	local file=$1 arches=${HEADER[$1 arch]:-$ARCH} functions function name clock host_only=

	[[ $file != arch/* || $file == "arch/$ARCH"/* || $file == "arch/$KERNEL_ARCH"/* ]] || return 0
	[[ " $arches " == *" $ARCH "* ]] || return 0

	mapfile -t functions < <(sed -n 's/^test_\([A-Za-z0-9_]*\) *().*/\1/p' "$TESTS/$file")
	for function in ${HEADER[$file races]:-}; do
		[[ " none ${functions[*]} " == *" $function "* ]] ||
			die "$file: races names $function, but there is no test_$function"
	done
	[[ $CPUS_YIELD == yes ]] || host_only=$(smp_tests "$file")
	for function in "${functions[@]}"; do
		name=${file%.sh}.$function
		[[ $name =~ ${T:-.} ]] || continue
		choose_clock "$file" "$function"
		CHOSEN[$clock:$file]+="$name $file test_$function ${HEADER[$file timeout]:-120}"$'\n'
		COUNT[$clock:$file]+=1
	done
}

# needs_of PART
needs_of() {
	local clock=${1%%:*} file=${1#*:} cpus tool tools=

	cpus=${HEADER[$file cpus]:-1}
	if [[ $clock == host || $clock != exact && $CPUS_YIELD == yes ]]; then
		((cpus > ${SMP:-2})) || cpus=${SMP:-2}
	fi
	for tool in ${HEADER[$file tools]:-}; do
		# Its tests are going to be skipped, which is not worth a boot.
		kernel_can_have "$tool" || continue
		[[ " ${BASE_TOOLS[*]} " == *" $tool "* ]] || tools+=${tools:+ }$tool
	done
	echo "$cpus|$clock|${HEADER[$file append]:-}|$tools|${HEADER[$file model]:-}"
}

# deal NEEDS PART...: into boots of about the same number of tests.
deal() {
	local -i total=0 dealt=0 boots boot
	local needs=$1 part firsts=() lasts=() others=() parts=()

	for part in "${@:2}"; do
		case ${HEADER[${part#*:} boot]:-} in
		alone) BOOT_NEEDS+=("$needs") BOOT_PARTS+=("$part") ;;
		first) firsts+=("$part") ;;
		last) lasts+=("$part") ;;
		'') others+=("$part") total+=${COUNT[$part]} ;;
		*) die "${part#*:}: boot must be first, last or alone" ;;
		esac
	done

	boots=$(((total + TESTS_PER_BOOT - 1) / TESTS_PER_BOOT))
	for part in "${others[@]}"; do
		boot=$(((2 * dealt + COUNT[$part]) * boots / (2 * total)))
		parts[boot]+=" $part"
		dealt+=${COUNT[$part]}
	done
	for boot in "${!firsts[@]}"; do
		parts[boot]="${firsts[boot]} ${parts[boot]:-}"
	done
	for boot in "${!lasts[@]}"; do
		parts[boot]+=" ${lasts[boot]}"
	done
	for part in "${parts[@]}"; do
		BOOT_NEEDS+=("$needs") BOOT_PARTS+=("$part")
	done
}

plan() {
	local -A groups=()
	local file part program needs parts

	while read -r file; do
		read_header "$file"
		choose_tests "$file"
		for part in "${CLOCKS[@]/%/:$file}"; do
			[[ ${CHOSEN[$part]:-} ]] || continue
			groups[$(needs_of "$part")]+=" $part"
			for program in ${HEADER[$file programs]:-}; do
				PROGRAMS[$program]=
			done
		done
	done < <(cd "$TESTS" && find . -name '*.sh' -printf '%P\n' | sort)

	# The tests of races are the long ones, so those on the host's clock go first.
	while read -r needs; do
		read -ra parts <<<"${groups[$needs]}"
		deal "$needs" "${parts[@]}"
	done < <(printf '%s\n' "${!groups[@]}" | grep . | sort -t '|' -k 2,2 -k 1,1nr)
}
