# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash disable=SC2034
# What a release promised, as text. release/capture runs these functions on the release itself, and
# the tests run them on today's code. So they may use nothing that the release lacks.

use driver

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

list_metrics() {
	make_hit
	hwbp stats --prometheus | sed '/^# HELP/d; /^hwbp/s/ [^ ]*$//'
}

# Captured files, in place of the module's own. The module must be loaded.

# replay DIR
replay() {
	cp -r "$1" replayed
	mv replayed/events events.captured
	: >replayed/events
	# Where watches have files of their own, a loss is told by the watch that had it.
	awk '$2 ~ /^watch=/ { file = "replayed/watches/" substr($2, 7) "/events" } { print >file }' \
		events.captured
	: >replayed/control
	mount -o bind replayed "$HWBP"
	defer "umount $HWBP"
}

# replay_events OPTION...: the events arrive while the command runs.
replay_events() {
	: >"$HWBP/events"
	hwbp watch "$@" absent:one,name=word absent:two,name=byte absent:three,name=call \
		absent:four,name=burst -- sh -c "cat events.captured >>$HWBP/events" 2>/dev/null
}
