# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash disable=SC2034
# What a release promised, as text. release/capture runs these functions on the release itself, and
# the tests run them on today's code. So they may use nothing that the newest release lacks.

use driver

# The fixtures of each release. What only arm64 has is in a folder "arm64" inside.
FIXTURES=/src/tests/guest/release
RELEASES="$FIXTURES/d5adeae $FIXTURES/d6537be"

# The module and its watches.

list_watches() {
	local name

	awk 'NR > 1 { print $1 }' "$HWBP/stats" | while read -r name; do
		echo "$name" "$(grep -E '^(target|state|access|record|rearm):' \
			"$HWBP/watches/$name/stats" | xargs)"
	done
}

list_parameters() {
	grep -H . /sys/module/hwbp/parameters/buffer_kb
	value_of "$HWBP/guard" state | sed 's/unavailable/off/'
}

# list_kept: each line of the input is "NAME SCENARIO [OPTION...]". Enables that watch alone, runs
# the scenario, and prints the line again with the number of kept hits before it.
list_kept() {
	local name run

	while read -r name run; do
		control "enable $name"
		# shellcheck disable=SC2086
		trigger $run --cpus 0 </dev/null
		echo "$(watch_stat "$name" kept) $name $run"
		control "disable $name"
	done
}

# modprobe_with FILE: as /etc/modprobe.d/hwbp.conf.
modprobe_with() {
	mkdir -p /etc/modprobe.d
	defer "rm -f /etc/modprobe.d/hwbp.conf"
	cp "$1" /etc/modprobe.d/hwbp.conf
	modprobe hwbp
	rm /etc/modprobe.d/hwbp.conf
}

# Keys and columns, each list on one line.

keys_of() {
	sed -n 's/^\([a-z_]*\): .*/\1/p' "$1" | xargs
}

fields_of() {
	sed 's/=[^ ]*//g; s/^[0-9]*\.[0-9]\{6\} /TIME /; q'
}

# make_hit: one hit of a watch named "word".
make_hit() {
	control "add $WORD:w,name=word"
	trigger ordinary --cpus 0
}

list_stats_keys() {
	make_hit
	head -n 1 "$HWBP/stats" | xargs
	keys_of "$HWBP/watches/word/stats"
	grep '^CPU' "$HWBP/watches/word/stats" | xargs
	keys_of "$HWBP/watches/word/sites"
	grep '^hits=' "$HWBP/watches/word/sites" | fields_of
	keys_of "$HWBP/guard"
}

has_event() {
	events >>seen
	grep -q " $1=" seen
}

# fields_after WATCH KEY SCENARIO [OPTION...]: those of the first event that has KEY.
fields_after() {
	local key="$2"

	control "add $1,name=fields"
	shift 2
	trigger "$@" --cpus 0
	events >seen
	# Lost hits are told of before the next one.
	[ "$key" != lost ] || trigger store --cpus 0
	wait_for has_event "$key"
	control del fields
	events >/dev/null
	grep " $key=" seen | fields_of
}

# With buffer_kb=4.
list_event_fields() {
	fields_after "$WORD:w" access ordinary
	fields_after "$WORD:w,record=values" access store
	fields_after "$WORD:w,record=values" lost store -n 50
	fields_after "$WORD:w,record=values,rate=1" gap store -n 5
}

list_span_fields() {
	fields_after hwbp_test_word/1:w span ordinary
}

list_call_fields() {
	fields_after hwbp_test_callee:x args call
}

list_object_fields() {
	fields_after "$WORD:w,record=regs" regs ordinary
	fields_after hwbp_test_buffer/128:w offset poke --offset 100
	fields_after "hwbp_test_priv->16->8/4:w" object heads
	fields_after arg2+8/4:w,during=hwbp_test_xmit bound_by xmit
}

# ask_whatis ADDRESS
ask_whatis() {
	{ echo "$1" >&3 && cat <&3; } 3<>"$HWBP/whatis" >answer
	keys_of answer
}

list_whatis_keys() {
	ask_whatis "$(address_of vfs_read)"
	ask_whatis "$(value_of "$DRIVER/page" linear)"
	ask_whatis "$(value_of "$DRIVER/page" alias)"
	ask_whatis 0xdead000000000122
}

# Offsets are from the first field of hwbp's own: the common ones differ between kernels.
list_trace_format() {
	awk -F '[:;]' '
		/^\tfield:/ && $2 !~ / common_/ {
			if (!first)
				first = $4
			sub(/\[[^]]*\]$/, "[]", $2)
			print $2 "; offset " $4 - first ", size " $6
		}
		/^print fmt/ { split($0, part, "\""); print part[2] }' "$TRACING/events/hwbp/hit/format"
}

# Each key that has a value, with its path and its type. What is inlined is up to the compiler.
json_keys() {
	jq -r --arg name "${1:-}" '(.type // $name) as $type | paths(. != null) as $path |
		"\($type) \($path | map(strings) | join(".")) \(getpath($path) | type)"' |
		grep -v '\.inlined'
}

list_json_keys() {
	{
		hwbp add --json --dry-run "$WORD:w"
		hwbp watch --json "$WORD:w" -- hwbp-trigger ordinary 2>/dev/null
		make_hit
		hwbp stats --json
		hwbp stats --json --interval 0.1 --count 2
		hwbp report --json
	} >objects
	hwbp slots --json >slots.json
	hwbp doctor --json setup >doctor.json || :
	hwbp del --json word >>objects
	{
		json_keys <objects
		json_keys slots <slots.json
		json_keys doctor <doctor.json | grep -vE '\.(faults|notes)(\.| object)'
	} | sort -u
}

list_object_json_keys() {
	{
		hwbp watch --json "$WORD:w,record=regs" -- hwbp-trigger ordinary
		hwbp watch --json arg2+8/4:w,during=hwbp_test_xmit -- hwbp-trigger xmit
		hwbp add hwbp_test_refs/4:w,name=refs >/dev/null
		trigger bug-leak -n 100 --cpus 0
		hwbp report --json --balance refs
		hwbp whatis --json "$(value_of "$DRIVER/page" alias)"
	} >objects 2>/dev/null
	json_keys <objects | grep -v ' inexact string' | sort -u
}

list_metrics() {
	make_hit
	hwbp stats --prometheus | sed '/^# HELP/d; /^hwbp/s/ [^ ]*$//'
}

# Captured files, in place of the module's own. The module must be loaded.

# replay DIR
replay() {
	local copy

	copy=$(mktemp -d -p .)
	cp -r "$1"/* "$copy"
	mv "$copy/events" events.captured
	: >"$copy/events"
	# Where watches have files of their own, a loss is told by the watch that had it.
	awk -v watches="$copy/watches/" '
		$2 ~ /^watch=/ { file = watches substr($2, 7) "/events" } { print >file }' events.captured
	: >"$copy/control"
	mount -o bind "$copy" "$HWBP"
	defer "umount $HWBP"
}

# replay_events OPTION...: the events arrive while the command runs.
replay_events() {
	: >"$HWBP/events"
	# shellcheck disable=SC2046
	hwbp watch "$@" $(awk 'NR > 1 { print "absent:symbol,name=" $1 }' "$HWBP/stats") -- \
		sh -c "cat events.captured >>$HWBP/events" 2>/dev/null
}

# Comparing with a release's fixtures.

# assert_same FIXTURE FILE
assert_same() {
	diff -u "$1" "$2" >difference || fail "not as in ${OLD#"$FIXTURES"/}: $(cat difference)"
}

# assert_appended FIXTURE FILE: each line has the release's words, and then perhaps more.
assert_appended() {
	awk 'NR == FNR { old[FNR] = $0; next }
	     FNR in old { print (index($0 " ", old[FNR] " ") == 1 ? old[FNR] : $0) }' "$1" "$2" >start
	assert_same "$1" start
}

# assert_among FIXTURE FILE: the file has each line of the fixture.
assert_among() {
	[ -s "$1" ] || fail "$1 is empty"
	assert_eq "$(awk 'FILENAME == ARGV[1] { now[$0]; next } !($0 in now)' "$2" "$1")" "" \
		"missing since ${OLD#"$FIXTURES"/}"
}

# The rest compare with the fixtures in the folder OLD.

# assert_json_keys FILE
assert_json_keys() {
	local absent='^$'

	has_config DEBUG_INFO || absent="$absent|[. ](file|line) "
	has_config KALLSYMS_ALL || absent="$absent|\.symbol "
	grep -vE "$absent" "$OLD/json-keys" >expected
	assert_among expected "$1"
}

assert_modprobe_options_open() {
	modprobe_with "$OLD/modprobe.conf"
	assert_same "$OLD/modprobe.control" "$HWBP/control"
	list_parameters >parameters
	assert_same "$OLD/modprobe.parameters" parameters
	unload
}

# Source lines are from whichever test driver is installed, so they are no part of a capture. Nor is
# the verdict, if the release's stats have none. The prose that explains a verdict is no format.
captured_part() {
	local verdict='s/(, not exact) .*/\1/'

	grep -q EXACT "$OLD/captured/stats" || verdict='s/, (exact|not exact \([^)]*\))//'
	sed -E "$verdict"'
		s/  [^ ]+\.[chS]:[0-9]+.*//' "$@"
}

assert_sites_give_the_same_report() {
	replay "$OLD/captured"
	captured_part "$OLD/captured.report" >expected
	hwbp report | captured_part >shown
	assert_same expected shown
	hwbp report --folded >folded
	assert_same "$OLD/captured.folded" folded
}

assert_events_read_the_same() {
	local events='select(.time) | del(.file, .line)'

	replay "$OLD/captured"
	captured_part "$OLD/captured.watch" >expected
	replay_events | captured_part >shown
	assert_same expected shown
	replay_events --json | jq -c "$events" >shown
	jq -c "$events" "$OLD/captured.json" >expected
	assert_same expected shown
}
