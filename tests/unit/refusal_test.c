// SPDX-License-Identifier: GPL-2.0
/* The text of an error_log entry. */
#include <unit.h>

#include "module/syntax/refusal.c"

static struct hwbp_refusal why;

static void reports(const char *command, const char *expected)
{
	char text[256];

	assert_int_equal(hwbp_refusal_format(&why, command, NULL, 0), strlen(expected));
	hwbp_refusal_format(&why, command, text, sizeof(text));
	assert_string_equal(text, expected);
}

static void plain(void **state)
{
	assert_int_equal(hwbp_refuse(&why, -ENOENT, 4, "use %s", "no symbol %s", "foo"), -ENOENT);
	reports("add foo",
		"ENOENT: no symbol foo\n"
		"  command: add foo\n"
		"               ^\n"
		"  remedy: use %s\n");
}

static void caret_allows_for_escapes(void **state)
{
	hwbp_refuse(&why, -EINVAL, 5, "r", "c");
	reports("a\t\033\xe9 here\n",
		"EINVAL: c\n"
		"  command: a \\x1b\\xe9 here\\x0a\n"
		"                      ^\n"
		"  remedy: r\n");
}

static void further_lines_are_indented(void **state)
{
	hwbp_refuse(&why, -EXDEV, 99, "r\ns", "held by:\n%s\n", "[1.0] \033[2J");
	reports("x",
		"E18: held by:\n"
		"    [1.0] \\x1b[2J\n"
		"  command: x\n"
		"            ^\n"
		"  remedy: r\n"
		"    s\n");
}

static void long_text_is_marked_as_cut(void **state)
{
	int fits = sizeof(why.cause) - 1;

	hwbp_refuse(&why, -EINVAL, 0, "r", "%*s", fits, "whole");
	assert_string_equal(why.cause + fits - 5, "whole");
	hwbp_refuse(&why, -EINVAL, 0, "r", "%*s", fits + 1, "longer");
	assert_string_equal(why.cause + fits - 5, "lo...");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(plain),
		cmocka_unit_test(caret_allows_for_escapes),
		cmocka_unit_test(further_lines_are_indented),
		cmocka_unit_test(long_text_is_marked_as_cut),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
