// SPDX-License-Identifier: GPL-2.0
/* Lines as they are written to `control`, clean, messy and random. */
#include <unit.h>

#include "parser.h"

#define RANDOM_LINES	30000
#define pick(array)	((array)[unit_random() % ARRAY_SIZE(array)])

static struct hwbp_command command;
static struct hwbp_refusal why;

static void is_command(const char *text, enum hwbp_command_kind kind)
{
	assert_int_equal(hwbp_command_parse(text, strlen(text), &command, &why), 0);
	assert_int_equal(command.kind, kind);
}

static void bytes_refused(const char *text, size_t len, unsigned int column,
			  enum hwbp_syntax_error error)
{
	assert_int_equal(hwbp_command_parse(text, len, &command, &why), -EINVAL);
	assert_string_equal(why.cause, syntax_errors[error].cause);
	assert_int_equal(why.column, column);
}

#define refused(literal, column, error) bytes_refused(literal, sizeof(literal) - 1, column, error)

static void verbs(void **state)
{
	is_command("add foo", HWBP_COMMAND_ADD);
	is_command("Attach\tbar", HWBP_COMMAND_ATTACH);
	assert_string_equal(command.spec.symbol, "bar");
	is_command("del a", HWBP_COMMAND_DEL);
	is_command("enable a", HWBP_COMMAND_ENABLE);
	is_command("  DISABLE \t Name.1  # for now", HWBP_COMMAND_DISABLE);
	assert_string_equal(command.name, "Name.1");
	assert_int_equal(command.name_column, 12);
	is_command("reset ALL", HWBP_COMMAND_RESET);
	assert_string_equal(command.name, "");

	refused(" jiffies:w", 1, HWBP_SYNTAX_COMMAND);
	refused("addfoo", 0, HWBP_SYNTAX_COMMAND);
	refused("add", 3, HWBP_SYNTAX_TARGET);
	refused("del # a", 4, HWBP_SYNTAX_NO_NAME);
	refused("del a b", 6, HWBP_SYNTAX_EXTRA_NAME);
	refused("del a:w", 5, HWBP_SYNTAX_NAME);
}

static void empty_lines(void **state)
{
	is_command("", HWBP_COMMAND_NONE);
	is_command(" \t", HWBP_COMMAND_NONE);
	is_command("\t#add foo", HWBP_COMMAND_NONE);
}

static void line_ends(void **state)
{
	assert_int_equal(hwbp_line_len("ab\ncd", 5), 2);
	assert_int_equal(hwbp_line_len("ab\r\n", 4), 2);
	assert_int_equal(hwbp_line_len("a\0bc\n", 3), 3);
}

static void encodings(void **state)
{
	is_command(UTF8_MARK "del a", HWBP_COMMAND_DEL);
	assert_string_equal(command.line, "del a");
	refused(UTF16_LE_MARK "a\0d\0d\0", 0, HWBP_SYNTAX_UTF16);
	refused(UTF16_BE_MARK "\0a\0d\0d", 0, HWBP_SYNTAX_UTF16);
	refused("add foo\0:w", 7, HWBP_SYNTAX_NUL);
}

/* Wherever it lands in a line, the refusal names it and points at it. */
static void is_stray(const char *stray, enum hwbp_syntax_error error)
{
	static const char *const lines[] = {
		"add acme:word+0x10/4:w,name=a.b,cpus=0-1 if=new>5,ignore=f+g,comm=my-sh",
		"add poll+0x14[acme]:x,limit=1,enabled=no",
		"disable a-b ",
	};
	char text[HWBP_LINE_MAX];
	size_t i;
	int at;

	for (i = 0; i < ARRAY_SIZE(lines); i++) {
		for (at = 0; at <= strlen(lines[i]); at++) {
			snprintf(text, sizeof(text), "%.*s%s%s", at, lines[i], stray,
				 lines[i] + at);
			if (!hwbp_command_parse(text, strlen(text), &command, &why))
				fail_msg("'%s' is accepted", text);
			if (strcmp(why.cause, syntax_errors[error].cause) || why.column != at)
				fail_msg("'%s' fails at %u: %s", text, why.column, why.cause);
		}
	}
}

static void stray_characters_are_named(void **state)
{
	is_stray("\"", HWBP_SYNTAX_QUOTE);
	is_stray("`", HWBP_SYNTAX_QUOTE);
	is_stray("\u201d", HWBP_SYNTAX_CURLY_QUOTE);
	is_stray("\u00a0", HWBP_SYNTAX_ODD_SPACE);
	is_stray("\xa0", HWBP_SYNTAX_ODD_SPACE);
	is_stray("\u200b", HWBP_SYNTAX_ODD_SPACE);
	is_stray("\u2013", HWBP_SYNTAX_ODD_DASH);
	is_stray("\033[0m", HWBP_SYNTAX_CONTROL);
	is_stray("^[[201~", HWBP_SYNTAX_CONTROL);
	is_stray("\b", HWBP_SYNTAX_CONTROL);
	is_command("add foo # it's \u201cfine\u201d", HWBP_COMMAND_ADD);
}

static void longest_line(void **state)
{
	char text[HWBP_RAW_LINE_MAX + 2];

	snprintf(text, sizeof(text), UTF8_MARK "%-*s", HWBP_LINE_MAX + 1, "add foo");
	assert_int_equal(hwbp_command_parse(text, HWBP_RAW_LINE_MAX, &command, &why), 0);
	bytes_refused(text, HWBP_RAW_LINE_MAX + 1, HWBP_LINE_MAX, HWBP_SYNTAX_LINE_LONG);
}

/* A valid line, with each option in or out, in any order. */
static size_t random_watch(char *line)
{
	static const char *const targets[] = {
		"foo", "mem:0x10", "ffff800081234560", "a-b:c.1+7", "mem:mem+1", "9p:x+0", "mem:1",
		"f+0x4[a-b]", "mem [mem]",
	};
	static const char *const lengths[] = { "", "/1", "/0x8" };
	static const char *const accesses[] = { "", ":w", ":RW", ":wr" };
	static const char *const separators[] = { ",", " ", "\t", ", " };
	static const char *const options[][3] = {
		{ "name=a", "NAME=-.-", "name=all1" },
		{ "record=stack", "record=values", "record=count" },
		{ "rearm=auto", "rearm=step", "rearm=irq_work" },
		{ "cpus=all", "cpus=0,2-3,255", "cpus=7" },
		{ "pid=0", "pid=1", "pid=2147483647" },
		{ "comm='s h'", "comm=\\x20\\xff=", "comm=kworker/u8:2#" },
		{ "if=changed", "if=old<-0", "if=new&-0x10" },
		{ "ignore=f", "ignore=f+g$.1", "ignore=_" },
		{ "limit=none", "limit=1", "limit=0xffffffffff" },
		{ "rate=off", "rate=1", "rate=0x10" },
		{ "action=warn", "action=traceoff", "action=panic" },
	};
	size_t i, index = unit_random() >> 32, stride = 1 + unit_random() % 10;
	char *end = stpcpy(line, "add ");

	end = stpcpy(end, pick(targets));
	end = stpcpy(end, pick(lengths));
	end = stpcpy(end, pick(accesses));
	/* The number of options is prime, so any stride visits each once. */
	for (i = unit_random() % (ARRAY_SIZE(options) + 1); i; i--, index += stride) {
		end = stpcpy(end, pick(separators));
		end = stpcpy(end, pick(options[index % ARRAY_SIZE(options)]));
	}
	return end - line;
}

/* The copy has no byte to spare, so that ASan sees any read beyond the line. */
static bool check_line(const char *line, size_t len)
{
	char *copy = memcpy(malloc(len), line, len);
	bool accepted;
	const char *flaw = line_flaw(copy, len, &accepted);

	free(copy);
	if (flaw)
		fail_msg("%s: '%.*s'", flaw, (int)len, line);
	return accepted;
}

static void random_watches_read_back(void **state)
{
	char line[HWBP_LINE_MAX];
	unsigned int i;

	for (i = 0; i < RANDOM_LINES; i++) {
		if (!check_line(line, random_watch(line)))
			fail_msg("'%s' is refused", line);
	}
}

static void damaged_watches_read_back_or_are_explained(void **state)
{
	static const char syntax[] = ":/+,=-# \\0x9rwk";
	unsigned int i, accepted = 0;
	char line[HWBP_LINE_MAX];

	for (i = 0; i < RANDOM_LINES; i++) {
		size_t len = random_watch(line), at = unit_random() % len;

		if (i % 3 == 0)
			len = at + 1;
		line[at] = i % 2 ? pick(syntax) : (char)unit_random();
		accepted += check_line(line, len);
	}
	assert_in_range(accepted, RANDOM_LINES / 50, RANDOM_LINES / 2);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(verbs),
		cmocka_unit_test(empty_lines),
		cmocka_unit_test(line_ends),
		cmocka_unit_test(encodings),
		cmocka_unit_test(stray_characters_are_named),
		cmocka_unit_test(longest_line),
		cmocka_unit_test(random_watches_read_back),
		cmocka_unit_test(damaged_watches_read_back_or_are_explained),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
