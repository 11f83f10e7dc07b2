// SPDX-License-Identifier: GPL-2.0
/* How hwbp splits a watch, names it and puts it together again. */
#include <unit.h>

#include "scratch.h"
#include "userspace/hwbp/lib/colour.c"
#include "userspace/hwbp/lib/text.c"
#include "userspace/hwbp/lib/util.c"
#include "userspace/hwbp/symbols/expression.c"

static char *rewritten(const char *text)
{
	struct expression e;
	char *result = expression_parse(text, &e) ? expression_format(&e, "n") : NULL;

	expression_free(&e);
	return result;
}

static char *option_of(const char *text, const char *key)
{
	struct expression e;
	char *result;

	assert_true(expression_parse(text, &e));
	result = expression_option(&e, key);
	expression_free(&e);
	return result;
}

static char *name_of(const char *text)
{
	struct expression e;
	char *result;

	assert_true(expression_parse(text, &e));
	result = expression_name(&e);
	expression_free(&e);
	return result;
}

static void every_part_is_found(void **state)
{
	struct expression e;

	assert_true(expression_parse("my-drv:port.q[1].head@my-drv:ports+0x10/2:w limit=1", &e));
	assert_string_equal(e.type_module, "my_drv");
	assert_string_equal(e.type, "port.q[1].head");
	assert_string_equal(e.module, "my_drv");
	assert_string_equal(e.symbol, "ports");
	assert_int_equal(e.offset, 16);
	assert_string_equal(e.len, "2");
	assert_string_equal(e.access, "w");
	assert_string_equal(e.options, " limit=1");
	expression_free(&e);
}

static void plain_watches_keep_their_meaning(void **state)
{
	static const char * const cases[][2] = {
		{ "jiffies", "jiffies,name=n" },
		{ "jiffies:RW", "jiffies:RW,name=n" },
		{ "mem:w", "mem:w,name=n" },
		{ "vmlinux:count.3+8/4:w", "vmlinux:count.3+0x8/4:w,name=n" },
		{ "ext4:x:x", "ext4:x:x,name=n" },
		{ "0XFFFF800000001000+16:w", "0xffff800000001010:w,name=n" },
		{ "ffff800000001000:w", "0xffff800000001000:w,name=n" },
		{ "mem:4096/8:wk", "mem:0x1000/8:wk,name=n" },
		{ "mem:0x1000/limit=1,pid=2/", "mem:0x1000/limit=1,pid=2/,name=n" },
		{ "a:w,comm=x@y#z  # who?", "a:w,comm=x@y#z,name=n" },
		{ " a#comment", "a,name=n" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		assert_owned(rewritten(cases[i][0]), cases[i][1]);
}

static void nonsense_is_left_to_the_module(void **state)
{
	static const char * const cases[] = {
		"", "/4", "@a", "a@", "a+", "a+z", "a+-1", "0xffffffffffffffff+1",
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		assert_null(rewritten(cases[i]));
}

static void options_are_found(void **state)
{
	assert_owned(option_of("a,limit=1\tNAME=b", "name"), "b");
	assert_owned(option_of("a,cpus=0,2-3,limit=1", "cpus"), "0,2-3");
	assert_owned(option_of("mem:0x10/name=b/", "name"), "b");
	assert_null(option_of("a,comm=name=b", "name"));
	assert_null(option_of("a # name=b", "name"));
}

static void names_are_valid_and_telling(void **state)
{
	assert_owned(name_of("ext4:count:w"), "count");
	assert_owned(name_of("port.q[1].head@0x10"), "port.q.1.head");
	assert_owned(name_of("a_very_long_structure.with_a_long.field@x"), "with_a_long.field");
	assert_owned(name_of("a_symbol_that_is_longer_than_any_name"),
		     "a_symbol_that_is_longer_than_an");
	assert_owned(name_of("a$b"), "a_b");
	assert_null(name_of("0x10"));
	assert_null(name_of("all"));
	assert_null(name_of(".."));
}

/* Whatever is typed, rewriting it a second time changes nothing. */
static void rewriting_is_stable(void **state)
{
	static const char * const pieces[] = {
		"a", "w", "0x1", "7", ".", ":", "/", "+", ",", " ", "#", "[", "]", "=", "name", "-",
	};

	for (int round = 0; round < 50000; round++) {
		struct expression first, second;
		char text[64] = "";

		for (int count = unit_random() % 9; count; count--)
			strcat(text, pieces[unit_random() % ARRAY_SIZE(pieces)]);
		if (expression_parse(text, &first)) {
			char *once = expression_format(&first, NULL);
			char *name = expression_name(&first);

			assert_true(expression_parse(once, &second));
			assert_owned(expression_format(&second, NULL), once);
			assert_in_range(name ? strlen(name) : 1, 1, WATCH_NAME_MAX);
			expression_free(&second);
			free(name);
			free(once);
		}
		expression_free(&first);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_part_is_found),
		cmocka_unit_test(plain_watches_keep_their_meaning),
		cmocka_unit_test(nonsense_is_left_to_the_module),
		cmocka_unit_test(options_are_found),
		cmocka_unit_test(names_are_valid_and_telling),
		cmocka_unit_test(rewriting_is_stable),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
