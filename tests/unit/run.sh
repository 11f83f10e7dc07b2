#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# usage: run.sh DIR NAME...
#
# Runs each DIR/NAME_test and prints one KTAP stream for all of them. A program that dies, or in
# which a sanitizer finds a fault, adds a failure of its own.

dir=$1
shift

for name; do
	echo "@program $name"
	CMOCKA_MESSAGE_OUTPUT=TAP timeout 600 "$dir/${name}_test" 2>&1
	printf '\n@status %d\n' $?
done | awk '
function result(verdict, test)
{
	printf "%s %d unit/%s: %s\n", verdict, ++count, program, test
	if (verdict != "ok")
		failed = any_failed = 1
}

BEGIN				{ print "KTAP version 1" }
/^@program /			{ program = $2; failed = 0; next }
/^@status /			{ if ($2 && !failed) result("not ok", "exit status " $2); next }
/^(not )?ok [0-9]+ # SKIP /	{ result("ok", $NF " # SKIP"); next }
/^ok [0-9]+ - /			{ result("ok", $4); next }
/^not ok [0-9]+ - /		{ result("not ok", $5); next }
/^(1\.\.[0-9]+|# (not )?ok - .*|)$/ { next }
				{ sub(/^# /, ""); print "# " $0 }
END				{ print "1.." count + 0; exit any_failed }
'
