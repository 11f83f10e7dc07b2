// SPDX-License-Identifier: GPL-2.0
/* From arguments and lists to the watches that the module gets. */
#include <unit.h>

#include "../parser.h"
#include "scratch.h"
#include "userspace/hwbp/cmd/new_watch.c"
#include "userspace/hwbp/lib/colour.c"
#include "userspace/hwbp/lib/file.c"
#include "userspace/hwbp/lib/suggest.c"
#include "userspace/hwbp/lib/text.c"
#include "userspace/hwbp/lib/util.c"
#include "userspace/hwbp/symbols/expression.c"
#include "userspace/hwbp/symbols/iomem.c"

/* No watch in the lists below has a field, or a symbol that only a file knows. */
int resolve(struct expression *expression, struct extent *extent)
{
	*extent = (struct extent){};
	return 0;
}

static struct expression parsed(const char *text)
{
	struct expression e;

	assert_int_equal(expression_parse(text, &e), 0);
	return e;
}

static char *rewritten(const char *text)
{
	const struct expression e = parsed(text);

	return expression_text(&e);
}

static char *refusal_of(const char *text)
{
	struct expression e;
	int err;
	char *message = COMPLAINT(err = expression_parse(text, &e));

	assert_int_equal(err, -1);
	return message;
}

static char *name_of(const char *text)
{
	const struct expression e = parsed(text);
	char name[HWBP_NAME_SIZE];

	expression_name(&e, name);
	return xstrdup(name);
}

static void every_part_is_found(void **state)
{
	const struct expression e = parsed("my-drv:port.q[1].head@my-drv:p[2][0xa]+16/2:w limit=1");

	assert_string_equal(e.type_module, "my_drv");
	assert_string_equal(e.type, "port.q[1].head");
	assert_string_equal(e.spec.module, "my_drv");
	assert_string_equal(e.spec.symbol, "p[2][0xa]");
	assert_int_equal(e.spec.offset, 16);
	assert_int_equal(e.spec.len, 2);
	assert_int_equal(e.spec.access, HWBP_ACCESS_W);
	assert_int_equal(e.spec.limit, 1);
}

static void watches_keep_their_meaning(void **state)
{
	static const char * const cases[][2] = {
		{ "jiffies", "jiffies:rw" },
		{ "vmlinux:count.3+8/4:w", "vmlinux:count.3+0x8/4:w" },
		{ "ext4:x:x", "ext4:x:x" },
		{ "ffff800000001000+16:w", "0xffff800000001010:w" },
		{ "mem:jiffies:k", "jiffies:rw" },
		{ "mem:list_head.prev@4096/limit=1/", "list_head.prev@0x1000:rw,limit=1" },
		{ "drv:rq@drv:queue", "drv:rq@drv:queue:rw" },
		{ "a:w,comm=x@y[1]#z  # who@where?", "a:w,comm=x@y[1]#z" },
		{ "a$1$", "a$1$:rw" },
		{ "poll+0x14/0x80[9p]:x", "9p:poll+0x14:x" },
		{ "m:p.a[1]->b[2].c->d->8/4 follow=once",
		  "m:p.a[1]->b[2].c->d->8/4:rw,follow=once" },
		{ "mem:t.f@p+8->g", "t.f@p+0x8->g:rw" },
		{ "arg2->len during=f", "arg2->len:rw,during=f" },
		{ "netdev(br-lan.1)->mtu:w", "netdev(br-lan.1)->mtu:w" },
		{ "port.speed@heap:acme/2", "port.speed@heap:acme/2:rw,while=live" },
		{ "port.speed@heap:acme while=live", "port.speed@heap:acme:rw,while=live" },
		{ "a:w,comm=f(x)->y", "a:w,comm=f(x)->y" },
		{ "m:p[*]->a.b/2 unlocked=.c[1]", "m:p[*]->a.b/2:rw,unlocked=.c[1]" },
		{ "t@p->q[*0x10]->8 unlocked=m:s.l", "t@p->q[*16]->8:rw,unlocked=m:s.l" },
		{ "task(1)->a[*]->b objects=2", "task(1)->a[*]->b:rw,objects=2" },
		{ "t.f@user:7:0x1000:w", "t.f@user:7:0x1000:w" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		assert_owned(rewritten(cases[i][0]), cases[i][1]);
}

static void the_caret_is_under_what_was_typed(void **state)
{
	assert_owned(refusal_of("port.q[1]@ports[2]/3G:q"),
		     "hwbp: EINVAL: the length must be 1 byte to 2 GiB\n"
		     "  command: add port.q[1]@ports[2]/3G:q\n"
		     "                                  ^\n"
		     "  remedy: write a number, with K or M after it if you like, as in ring/64K\n");
	assert_owned(refusal_of("0x10@port"),
		     "hwbp: EINVAL: expected a type before the @, not an address\n"
		     "  command: add 0x10@port\n"
		     "               ^\n"
		     "  remedy: write STRUCT.FIELD@TARGET\n");
}

static void nonsense_is_refused(void **state)
{
	static const char * const cases[] = {
		"", "/4", "@a", "a@", "a@b@c", "a+1@b", "a[1", "a[1]]", "a+z", "a\ndel all",
		"a[*]", "a[*", "a[*0]->b", "a[*1025]->b", "a[*].b->c", "a[*]->b->c",
		"a[*]->b[*]->c", "arg1->a[*]->b,during=f", "a,unlocked=m:.b",
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		free(refusal_of(cases[i]));
}

static void names_are_valid_and_telling(void **state)
{
	assert_owned(name_of("ext4:count:w"), "count");
	assert_owned(name_of("port.q[1].head@0x10"), "port.q.1.head");
	assert_owned(name_of("a_very_long_structure.with_a_long.field@x"), "with_a_long.field");
	assert_owned(name_of("a_symbol_that_is_longer_than_any_name"),
		     "a_symbol_that_is_longer_than_an");
	assert_owned(name_of("task(12)->cred->euid"), "task.12.cred.euid");
	assert_owned(name_of("heap:snd-pcm"), "snd_pcm");
	assert_owned(name_of("acme:ports[*]->speed"), "ports.speed");
	assert_owned(name_of("a$b"), "a_b");
	assert_owned(name_of("0x10"), "");
	assert_owned(name_of("all"), "");
	assert_owned(name_of(".."), "");
}

/* Without a type or an index, hwbp takes what `control` takes, and reads it the same. */
static void there_is_one_grammar(void **state)
{
	static const char * const pieces[] = {
		"a", "w", "k", "x", "0x1", "7", "99", ".", ":", ":", "/", "+", ",", " ", "#", "$",
		"mem:", "limit=", "comm=", "\"", "[m]", "-", "->8",
		"[*2]->8", ",unlocked=mutex:", "object",
	};
	unsigned int accepted = 0;

	for (int round = 0; round < 20000; round++) {
		struct hwbp_command command;
		struct hwbp_refusal why;
		char line[64] = "add ";
		struct expression e;
		int err;

		for (int count = unit_random() % 7; count; count--)
			strcat(line, pieces[unit_random() % ARRAY_SIZE(pieces)]);
		free(COMPLAINT(err = expression_parse(line + strlen("add "), &e)));
		if (!err != !hwbp_command_parse(line, strlen(line), &command, &why) ||
		    (!err && !same_spec(&e.spec, &command.spec)))
			fail_msg("they differ on '%s'", line);
		accepted += !err;
	}
	assert_in_range(accepted, 1000, 19000);
}

/* The watches of @list, one a line, or the error. */
static char *listed(const char *list)
{
	char *path = xstrdup(scratch_file(list, strlen(list)));
	const struct options options = { .files = &path, .file_count = 1 };
	struct new_watches watches;
	int err;
	char *text = COMPLAINT(err = new_watches_read(&watches, &options));

	text[strcspn(text, "\n")] = '\0';
	for (size_t i = 0; !err && i < watches.count; i++) {
		char *watch = spec_text(&watches.items[i].spec);
		char *longer = xasprintf("%s%s\n", text, watch);

		free(watch);
		free(text);
		text = longer;
	}
	new_watches_free(&watches);
	free(path);
	return text;
}

static void a_saved_list_keeps_its_disabled_watches(void **state)
{
	assert_owned(listed("add a:w,name=off\ndisable off\nadd b:r,name=b,enabled=no\n"
			    "# attach c:w,name=c\n# disable c\nadd 0x10:w,name=w1\n"),
		     "a:w,name=off,enabled=no\nb:r,name=b,enabled=no\n0x10:w,name=w1\n");
	assert_owned(listed("a\nb\nDISABLE a\ndisable b\nenable a # again\n"),
		     "a:rw,name=a\nb:rw,name=b,enabled=no\n");
}

static void a_verb_is_also_a_symbol(void **state)
{
	assert_owned(listed("reset\nenable limit=1\nadd add\n"),
		     "reset:rw,name=reset\nenable:rw,name=enable,limit=1\nadd:rw,name=add\n");
}

static void a_list_leaves_other_watches_alone(void **state)
{
	static const char foreign[] =
		"hwbp: a list can enable or disable only a watch that it has added, by its name";

	assert_owned(listed("a\ndisable b\n"), foreign);
	assert_owned(listed("0x10\ndisable all\n"), foreign);
	assert_owned(listed("del all\n"),
		     "hwbp: a list holds only watches and the commands add, disable and enable");
	assert_owned(listed("a\ndisable a b\n"), "hwbp: EINVAL: the command takes one name");
	assert_owned(listed("port.speed@\n"), "hwbp: EINVAL: expected an address or a symbol");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_part_is_found),
		cmocka_unit_test(watches_keep_their_meaning),
		cmocka_unit_test(the_caret_is_under_what_was_typed),
		cmocka_unit_test(nonsense_is_refused),
		cmocka_unit_test(names_are_valid_and_telling),
		cmocka_unit_test(there_is_one_grammar),
		cmocka_unit_test(a_saved_list_keeps_its_disabled_watches),
		cmocka_unit_test(a_verb_is_also_a_symbol),
		cmocka_unit_test(a_list_leaves_other_watches_alone),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
