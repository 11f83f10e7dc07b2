// SPDX-License-Identifier: GPL-2.0
/* The struct of an allocation, from this program's own DWARF. */
/* unit-libs: -DHAVE_LIBDW -ldw -lelf */
#include <unit.h>

#include "userspace/hwbp/lib/colour.c"
#include "userspace/hwbp/lib/file.c"
#include "userspace/hwbp/lib/symtab.c"
#include "userspace/hwbp/lib/text.c"
#include "userspace/hwbp/lib/util.c"
#include "userspace/hwbp/symbols/debuginfo.c"
#include "userspace/hwbp/symbols/dwarf_lines.c"
#include "userspace/hwbp/symbols/dwarf_locals.c"
#include "userspace/hwbp/symbols/dwarf_types.c"
#include "userspace/hwbp/symbols/heap_type.c"

#define KEPT	__attribute__((used, noinline))
#define SIZE	40

struct request {
	char bytes[SIZE];
};

struct reply {
	uint32_t id;
	char bytes[SIZE - sizeof(uint32_t) - 1];
};

static __attribute__((used)) void *sink;

static KEPT struct request *returns_it(void)
{
	return sink;
}

static KEPT void has_a_local(void)
{
	struct reply *reply = sink;

	sink = reply + 1;
}

static KEPT void has_two_locals(void)
{
	struct request *request = sink;
	struct reply *reply = sink;

	sink = request + 1;
	sink = reply + 1;
}

static KEPT void takes_it(struct request *request)
{
	sink = request;
}

static KEPT void takes_it_too(int unused, struct request *request)
{
	sink = request;
}

struct debuginfo *image_dwarf(const char *module)
{
	static struct debuginfo *self;
	const char *why;

	self = self ?: debuginfo_open("/proc/self/exe", &why);
	return self;
}

struct type_list find_types(enum type_lookup what, const char *module, const char *name)
{
	struct type_list found = {};

	debuginfo_find(image_dwarf(module), what, name, &found);
	return found;
}

#define AT(name)	(&(struct frame){ .function = (char []){ #name } })

static const char *named(struct type type)
{
	return type.ops ? struct_name(type) : "";
}

static void the_allocator_tells_the_type(void **state)
{
	assert_string_equal(named(heap_type(SIZE, AT(returns_it), AT(main), NULL)), "request");
	assert_string_equal(named(heap_type(SIZE, AT(has_a_local), AT(main), NULL)), "reply");
	assert_string_equal(named(heap_type(SIZE - 1, AT(has_a_local), AT(main), NULL)), "reply");
}

static void the_accessor_and_the_freer_agree(void **state)
{
	assert_string_equal(named(heap_type(SIZE, NULL, AT(takes_it), AT(takes_it_too))),
			    "request");
}

static void no_type_is_guessed(void **state)
{
	assert_string_equal(named(heap_type(SIZE + 8, AT(returns_it), AT(takes_it), NULL)), "");
	assert_string_equal(named(heap_type(SIZE, AT(has_two_locals), AT(takes_it), NULL)), "");
	assert_string_equal(named(heap_type(SIZE, AT(takes_it), AT(takes_it), AT(takes_it))), "");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_allocator_tells_the_type),
		cmocka_unit_test(the_accessor_and_the_freer_agree),
		cmocka_unit_test(no_type_is_guessed),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
