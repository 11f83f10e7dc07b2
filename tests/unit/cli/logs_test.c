// SPDX-License-Identifier: GPL-2.0
/* Reports and dumps in the forms that the guests' kernels do not print, and the balance. */
#include <unit.h>

#include "logs.h"
#include "scratch.h"

static struct crash crash;

static void parse(const char *text)
{
	char *log = cleaned(text, strlen(text));

	crash_free(&crash);
	crash_parse(&crash, log);
	free(log);
}

#define KASAN(bug, access) "BUG: KASAN: " bug " in poll+0x10/0x40 [acme]\n" access " by task a/1\n"
#define OBJECT	"The buggy address belongs to the object at ffff000001000100\n" \
		" which belongs to the cache kmalloc-64 of size 64\n"
#define STACKS	"Allocated by task 1:\n kasan_save_stack+0x3c/0x70\n __kmalloc_noprof+0x1/0x2\n" \
		" make.isra.0+0x8/0x20 [acme]\nFreed by task 1:\n __kasan_slab_free+0x1/0x2\n" \
		" kfree+0x1/0x2\n drop+0x8/0x20\n"

static void kasan_names_the_place(void **state)
{
	parse(KASAN("use-after-free", "Read of size 4 at addr ffff000001000108") STACKS OBJECT);
	assert_string_equal(crash.watch, "slab:kmalloc-64+0x8/4:rw,while=free,by=drop");
	assert_null(crash.module);

	parse(KASAN("slab-out-of-bounds", "Write of size 8 at addr ffff000001000140")
	      STACKS OBJECT);
	assert_string_equal(crash.heap, "heap:acme,by=make");
	assert_null(crash.watch);

	parse(KASAN("slab-use-after-free", "Write at addr f3ff000001000110") OBJECT);
	assert_string_equal(crash.sample, "slab:kmalloc-64+0x10/1:w,while=free");
	assert_string_equal(crash.suspect, "heap:acme");

	parse(KASAN("global-out-of-bounds", "Write of size 1 at addr ffff800001000010")
	      "The buggy address belongs to the variable:\n table+0x10/0x40 [acme]\n");
	assert_string_equal(crash.watch, "acme:table+0x10/1:w");

	parse(KASAN("stack-out-of-bounds", "Write of size 1 at addr ffff800001000010")
	      " and is located at offset 48 in frame:\n greet+0x0/0x90 [acme]\n");
	assert_string_equal(crash.watch, "canary:w,during=acme:greet");
}

static void slub_debug_names_the_place(void **state)
{
	parse("[Poison overwritten] 0xffff0448-0xffff044b @offset=1096. First byte\n"
	      "=====\nBUG kmalloc-64 (Not tainted): Object corrupt\n"
	      "Allocated in make+0x8/0x20 age=1\nFreed in drop+0x8/0x20 age=1\n"
	      "Object 0xffff000001000440 @offset=1088 fp=0x0\n");
	assert_string_equal(crash.watch, "slab:kmalloc-64+0x8/4:w,while=free,by=drop");

	parse("BUG kmalloc-64 (Tainted: G O): Right Redzone overwritten\n"
	      "INFO: 0x(____ptrval____)-0x(____ptrval____) @offset=1152. First byte 0x0 instead of 0xcc\n"
	      "INFO: Allocated in make+0x8/0x20 age=1\n"
	      "INFO: Object 0x(____ptrval____) @offset=1088 fp=0x0\n");
	assert_string_equal(crash.heap, "heap:vmlinux,by=make");
	assert_null(crash.watch);
}

static void a_list_names_the_link(void **state)
{
	parse("list_add corruption. next->prev should be prev (1), but was 0. (next=ffff0100).\n"
	      "Kernel Offset: 0x200000 from 0xffff800080000000\n");
	assert_int_equal(crash.address, 0xffff0108);
	assert_int_equal(crash.image, 0xffff800080200000);
	assert_null(crash.watch);

	parse("list_del corruption, ffff0200->next is LIST_POISON1 (dead000000000100)\n"
	      "BUG: KASAN: x\n");
	assert_int_equal(crash.address, 0xffff0200);
	assert_true(crash.has_more);

	parse(" slab dentry start ffff0300 pointer offset 16 size 192\n"
	      "list_del corruption. next->prev should be ffff0001, but was 7. (next=ffff0310)\n");
	assert_string_equal(crash.watch, "slab:dentry+0x18/8:w,while=live");

	parse(" slab dentry start ffff0300 data offset 64 pointer offset 16 size 192\n"
	      "list_del corruption. next->prev should be ffff0001, but was 7. (next=ffff0350)\n"
	      "Linux version 6.12\nKernel Offset: 0x200000 from 0xffff800080000000\n");
	assert_string_equal(crash.watch, "slab:dentry+0x18/8:w,while=live");
	assert_int_equal(crash.image, 0);
}

static void the_stack_protector_names_the_function(void **state)
{
	parse("stack-protector: Kernel stack is corrupted in: greet+0x8/0x9\n");
	assert_string_equal(crash.watch, "canary:w,during=greet");
}

#define NOP	"d503201f "
#define OOPS	"Unable to handle kernel paging request at virtual address 0000000000000bad\n" \
		"x19: ffff000001000000 x1 : 0000000000000ba5 x0 : 0000000000000b9d\n" \
		"pc : f+0x10/0x20\nCode: "

static void an_oops_is_traced_to_the_load(void **state)
{
	static const struct {
		const char *text;
		uint64_t address, value;
		bool was_loaded;
	} cases[] = {
		/* ldr x0, [x19, #16]; ldr w2, [x0, #16] */
		{ OOPS NOP NOP NOP "f9400a60 (b9401002)", 0xffff000001000010, 0xb9d, true },
		/* ldp x2, x0, [x19, #16] */
		{ OOPS "a9410262 " NOP NOP NOP "(b9401002)", 0xffff000001000018, 0xb9d, true },
		/* mov x0, x19; ldr x0, [x0, #8]; add x1, x0, #8; str x2, [x1, #8] */
		{ OOPS NOP "aa1303e0 f9400400 91002001 (f9000422)",
		  0xffff000001000008, 0xb9d, true },
		/* adrp x0, .+0x2000; ldr x0, [x0, #8] */
		{ OOPS NOP NOP "d0000000 f9400400 (b9401002)", 0xffff800080003008, 0xb9d, true },
		/* ldr x0, [x0, #8] alone loses the object. */
		{ OOPS NOP NOP NOP "f9400400 (b9401002)", 0, 0xb9d, true },
		/* A call comes between. */
		{ OOPS NOP "f9400a60 94000010 " NOP "(b9401002)", 0, 0xb9d, false },
		/* ldr x2, [x19, x0, lsl #3], far from x19 */
		{ OOPS NOP NOP NOP "f9400833 (f8607a62)", 0, 0, false },
		{ OOPS "bad PC value", 0, 0xbad, false },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct origin origin;

		parse(cases[i].text);
		origin = oops_trace(&crash.oops, faulting_pc);
		assert_int_equal(origin.address, cases[i].address);
		assert_int_equal(origin.value, cases[i].value);
		assert_int_equal(origin.was_loaded, cases[i].was_loaded);
	}
}

#define HIT(time) time " watch=w cpu=0 access=w size=4 old=0x1 new=0x2 pc=set+0x4 stack=a+0x8"

static void a_dump_is_pieced_together(void **state)
{
	static const char text[] =
		"\0\033[1m[ 1.0] hwbp: the last 4 events of watch w:\r\r\n"
		"[ 1.0] hwbp: recent: " HIT("0.1") ";lon\\\r\n"
		"[ 1.0] eth0: link up\r\n"
		"[ 1.0] hwbp: recent: g+0x4\r\n"
		"[ 1.0] hwbp: recent: " HIT("0.2") "\\\r\n"
		"[ 1.0] hwbp: recent: 0.3 watch=w cpu=0 acc\r\n"
		"[ 1.0] hwbp: recent: " HIT("0.4") "\r\n"
		"[ 1.0] hwbp: recent: " HIT("0.4") ";ba\r\n"
		"0.5 lost=7 cpu=0\n";
	char *log = cleaned(text, sizeof(text) - 1);
	struct dumps dumps;

	dumps_parse(&dumps, log);
	assert_int_equal(dumps.count, 1);
	assert_int_equal(dumps.dumps[0].announced, 4);
	assert_int_equal(dumps.dumps[0].count, 2);
	assert_string_equal(record_text(&dumps.dumps[0].events[0].record, "stack"),
			    "a+0x8;long+0x4");
	assert_int_equal(dumps.damaged, 3);
	assert_int_equal(dumps.lost, 7);
	dumps_free(&dumps);
	free(log);
}

static struct dumps dumps;

static void read_dumps(const char *text)
{
	char *log = cleaned(text, strlen(text));

	dumps_free(&dumps);
	dumps_parse(&dumps, log);
	free(log);
}

#define TWO_EVENTS	"hwbp: the last 2 events of watch w:\n"
#define WHOLE		"hwbp: recent: " HIT("0.1") ";b+0xc\n"
#define CUT		"hwbp: recent: " HIT("0.2") "\n"

static void an_event_that_is_cut_between_frames_is_noticed(void **state)
{
	struct sites sites;

	read_dumps(TWO_EVENTS WHOLE CUT "hwbp: their lengths: 78 78.\n");
	assert_int_equal(dumps.dumps[0].count, 1);
	assert_int_equal(dumps.damaged, 1);
	read_dumps(TWO_EVENTS CUT "hwbp: their lengths: 78 78.\n");
	assert_int_equal(dumps.dumps[0].count, 0);
	read_dumps(TWO_EVENTS WHOLE CUT "hwbp: their lengths: 78 72.\n");
	assert_int_equal(dumps.dumps[0].count, 2);
	assert_true(dumps.dumps[0].is_measured);

	/* Without the lengths it is kept, but doubted. */
	read_dumps(TWO_EVENTS WHOLE CUT "hwbp: their lengths: 78 7");
	assert_false(dumps.dumps[0].is_measured || dumps.ends_in_event);
	sites_from_events(&sites, dumps.dumps[0].events, dumps.dumps[0].count);
	assert_int_equal(sites.total, 2);
	assert_int_equal(sites_stopping_short(&sites), 1);
	sites_free(&sites);
	read_dumps(HIT("0.1"));
	assert_int_equal(dumps.dumps[0].count, 1);
	assert_true(dumps.ends_in_event);
}

static void the_lines_of_an_action_are_one_event(void **state)
{
	const struct record *hit;

	read_dumps("[ 2.5] hwbp: 7 hits on CPU 0 came too fast to be printed\n"
		   "[ 2.5] hwbp: hit: watch=w cpu=0 access=w bug=past-end object_size=8\n"
		   "[ 2.6] hwbp:   pc=set+0x4\n[ 2.6] eth0: link up\n"
		   "[ 2.6] hwbp:      a+0x8[m]\n[ 2.6] hwbp:      b+0xc\n"
		   "[ 2.6] hwbp:   allocated_by=make+0x4\n[ 2.6] hwbp:      c+0x8\n"
		   "[ 2.7] hwbp: hit: watch=w cpu=0 access=w\n[ 2.7] hwbp:   pc=set+0x4\n");
	assert_int_equal(dumps.unprinted, 7);
	assert_int_equal(dumps.dumps[0].count, 2);
	hit = &dumps.dumps[0].events[0].record;
	assert_string_equal(record_text(hit, "time"), "2.500000");
	assert_string_equal(record_text(hit, "stack"), "a+0x8[m];b+0xc");
	assert_string_equal(record_text(hit, "allocated_by"), "make+0x4;c+0x8");
}

#define SITE(net, accessor, caller) \
	"\nhits=1 access=w net=" net "\n  0x1 " accessor "+0x4\n" \
	"  0x2 " caller "+0x4\n  0x3 top+0x4\n"

static void print_paths(FILE *out, const struct balance *balance)
{
	for (const struct path *p = balance->paths; p < balance->paths + balance->count; p++)
		fprintf(out, "%s%s=%ld ", p->adds_up ? "" : "!",
			function_at(p->sites[0], p->shared - 1), p->net);
}

static void assert_paths(const char *text, const char *expected)
{
	struct balance balance;
	struct sites sites;

	sites_parse(&sites, xasprintf("full: no\n%s", text));
	balance_find(&balance, &sites);
	assert_owned(PRINTED(print_paths(out, &balance)), expected);
	balance_free(&balance);
	sites_free(&sites);
}

static void the_path_that_does_not_add_up_is_first(void **state)
{
	assert_paths(SITE("900", "get", "open") SITE("-900", "put", "close")
		     SITE("100", "get", "find") SITE("-98", "put", "find"), "!find=2 top=0 ");
	assert_paths(SITE("900", "get", "open") SITE("-900", "put", "close")
		     SITE("3", "grab", "leak"), "!grab=3 top=0 ");
	assert_paths(SITE("9", "get", "a") SITE("-4", "put", "a") SITE("-5", "put", "b")
		     SITE("?", "set", "c"), "!set=0 a=5 put=-5 ");
}

static void instructions_are_spelt_as_an_assembler_does(void **state)
{
	static const struct {
		uint32_t opcode;
		const char *text;
	} cases[] = {
		{ 0xb9000001, "str w1, [x0]" },
		{ 0x39000c5f, "strb wzr, [x2, #3]" },
		{ 0xf81f83e1, "stur x1, [sp, #-8]" },
		{ 0xf81f0ffe, "str x30, [sp, #-16]!" },
		{ 0x78402483, "ldrh w3, [x4], #2" },
		{ 0xb8a2d820, "ldrsw x0, [x1, w2, sxtw #2]" },
		{ 0x38e26820, "ldrsb w0, [x1, x2]" },
		{ 0xf8227820, "str x0, [x1, x2, lsl #3]" },
		{ 0xa9010440, "stp x0, x1, [x2, #16]" },
		{ 0x28000440, "stnp w0, w1, [x2]" },
		{ 0x69400440, "ldpsw x0, x1, [x2]" },
		{ 0x089ffc20, "stlrb w0, [x1]" },
		{ 0xf8bfc020, "ldapr x0, [x1]" },
		{ 0x99004020, "stlur w0, [x1, #4]" },
		{ 0x885ffc20, "ldaxr w0, [x1]" },
		{ 0xc8248440, "stlxp w4, x0, x1, [x2]" },
		{ 0x78000820, "sttrh w0, [x1]" },
		{ 0xb8e00041, "ldaddal w0, w1, [x2]" },
		{ 0x38208041, "swpb w0, w1, [x2]" },
		{ 0xc8e0fc41, "casal x0, x1, [x2]" },
		{ 0x48207c82, "casp x0, x1, x2, x3, [x4]" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		assert_owned(insn_text(cases[i].opcode), cases[i].text);
	assert_owned(insn_text(0xd503201f), ".inst 0xd503201f");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(kasan_names_the_place),
		cmocka_unit_test(slub_debug_names_the_place),
		cmocka_unit_test(a_list_names_the_link),
		cmocka_unit_test(the_stack_protector_names_the_function),
		cmocka_unit_test(an_oops_is_traced_to_the_load),
		cmocka_unit_test(a_dump_is_pieced_together),
		cmocka_unit_test(an_event_that_is_cut_between_frames_is_noticed),
		cmocka_unit_test(the_lines_of_an_action_are_one_event),
		cmocka_unit_test(the_path_that_does_not_add_up_is_first),
		cmocka_unit_test(instructions_are_spelt_as_an_assembler_does),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
