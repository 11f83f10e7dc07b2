// SPDX-License-Identifier: GPL-2.0
/* Text that others chose, on its way to a terminal or into JSON; and suggestions. */
/* unit-libs: -DHAVE_JSON_C -ljson-c */
#include <unit.h>

#include "scratch.h"
#include "userspace/hwbp/lib/colour.c"
#include "userspace/hwbp/lib/json.c"
#include "userspace/hwbp/lib/suggest.c"
#include "userspace/hwbp/lib/text.c"
#include "userspace/hwbp/lib/util.c"

static void escapes_are_decoded(void **state)
{
	char text[] = "a\\x20b\\x5cx41\\x0A\\xZZ\\x4";

	assert_string_equal(text_unescape(text), "a b\\x41\n\\xZZ\\x4");
}

static void nothing_drives_the_terminal(void **state)
{
	assert_owned(text_printable("a \"b\"\n\033[2J\x7f"), "a \"b\"\\x0a\\x1b[2J\\x7f");
	assert_owned(text_printable("\x9b \xc2\x9b"), "\\x9b \\xc2\\x9b");
	assert_owned(text_printable("\xe2\x80\xae"), "\\xe2\\x80\\xae");
	/* Overlong, a surrogate, and cut short. */
	assert_owned(text_printable("\xc0\x9b \xed\xa0\x80 \xe2\x82"),
		     "\\xc0\\x9b \\xed\\xa0\\x80 \\xe2\\x82");
	assert_owned(text_printable("\xc3\xa9 \xe2\x82\xac"), "\xc3\xa9 \xe2\x82\xac");
}

static char *as_json(const char *text)
{
	struct json *object = json_new();

	json_add_string(object, "s", text);
	return PRINTED(json_print(out, object));
}

static void any_bytes_make_one_line_of_json(void **state)
{
	struct json_tokener *parser = json_tokener_new();

	assert_owned(as_json("a \"\n\033/\xff"), "{\"s\":\"a \\\"\\n\\u001b/\\\\xff\"}\n");

	json_tokener_set_flags(parser, JSON_TOKENER_STRICT | JSON_TOKENER_VALIDATE_UTF8);
	for (int round = 0; round < 20000; round++) {
		const uint64_t bytes[2] = { unit_random(), 0 };
		char *line = as_json((const char *)bytes);
		struct json_object *parsed = json_tokener_parse_ex(parser, line, strlen(line));

		assert_non_null(parsed);
		for (const char *c = line; c[1]; c++)
			assert_false(iscntrl((unsigned char)*c));
		json_object_put(parsed);
		free(line);
	}
	json_tokener_free(parser);
}

static char *suggestion(const char *typed)
{
	static const char * const names[] = {
		"jiffies_64", "jiffies", "jiffies", "panic_timeout", "head", "heap", "heal", "heat",
	};
	struct suggestions list = { .typed = typed };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		suggest_offer(&list, names[i]);
	return suggest_text(&list);
}

static void the_closest_names_are_suggested(void **state)
{
	assert_owned(suggestion("jifies"), "did you mean jiffies?");
	assert_owned(suggestion("JIFFIES"), "did you mean jiffies?");
	assert_owned(suggestion("haed"), "did you mean head?");
	assert_owned(suggestion("panic-timout"), "did you mean panic_timeout?");
	assert_owned(suggestion("hea"), "did you mean head, heap or heal?");
	assert_null(suggestion("tail"));
	assert_null(suggestion(""));
}

static void numbers_are_whole_and_unsigned(void **state)
{
	static const char * const bad[] = {
		"", "0x", "-1", "+1", " 1", "1 ", "1f", "0xg", "0x0x1", "18446744073709551616",
		"0x10000000000000000",
	};
	uint64_t value;

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		assert_false(parse_u64(bad[i], 0, &value));
	assert_false(parse_u64("0x10", 10, &value));
	assert_true(parse_u64("010", 0, &value) && value == 10);
	assert_true(parse_u64("0XfF", 0, &value) && value == 255);
	assert_true(parse_u64("aB", 16, &value) && value == 0xab);
	assert_true(parse_u64("18446744073709551615", 10, &value) && value == UINT64_MAX);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(numbers_are_whole_and_unsigned),
		cmocka_unit_test(escapes_are_decoded),
		cmocka_unit_test(nothing_drives_the_terminal),
		cmocka_unit_test(any_bytes_make_one_line_of_json),
		cmocka_unit_test(the_closest_names_are_suggested),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
