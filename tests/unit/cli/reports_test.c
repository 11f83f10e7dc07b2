// SPDX-License-Identifier: GPL-2.0
/* Crash reports as people paste them, and the watches that are proposed for them. */
#include <unit.h>

#include "logs.h"
#include "scratch.h"

/* Each line has a file, a regex that the answer must match, and one that it must not. */
#define REPORTS	"cli/reports/"

/* The story, and then the proposals as `whatis` orders them. */
static void print_answer(FILE *out, const struct crash *crash)
{
	const char * const watches[] = { crash->heap, crash->watch, crash->suspect, crash->sample };

	fputs(crash->story ?: "", out);
	for (size_t i = 0; i < ARRAY_SIZE(watches); i++) {
		if (watches[i])
			fprintf(out, "\nany boot %s", watches[i]);
	}
}

/* To be freed. */
static char *answer(const char *text)
{
	char *log = cleaned(text, strlen(text)), *result;
	struct crash crash;

	crash_parse(&crash, log);
	result = PRINTED(print_answer(out, &crash));
	crash_free(&crash);
	free(log);
	return result;
}

/* It takes over @text. */
static char *replaced(char *text, const char *old, const char *new)
{
	char *result = PRINTED({
		const char *from = text;

		for (const char *at; (at = strstr(from, old)); from = at + strlen(old))
			fprintf(out, "%.*s%s", (int)(at - from), from, new);
		fputs(from, out);
	});

	free(text);
	return result;
}

static void each_report(void (*check)(const char *text, const char *wanted, const char *banned))
{
	char *list = file_read(REPORTS "expected", NULL), *cursor = list, *line;
	unsigned int count = 0;

	for (; (line = text_next_line(&cursor)); count++) {
		char *path = xasprintf(REPORTS "%s", strsep(&line, "\t"));
		char *text = file_read(path, NULL);
		const char *wanted = strsep(&line, "\t");

		check(text, wanted, line);
		free(text);
		free(path);
	}
	assert_int_equal(count, 13);
	free(list);
}

static void check_as_listed(const char *text, const char *wanted, const char *banned)
{
	char *result = answer(text);
	struct log_match match;

	if (!log_find(result, wanted, &match) || log_find(result, banned, &match))
		fail_msg("wanted %s and not %s, got: %s", wanted, banned, result);
	free(result);
}

static void each_report_gives_its_watch(void **state)
{
	each_report(check_as_listed);
}

/* It takes over @text and @expected. */
static void assert_answer(char *text, char *expected)
{
	char *result = answer(text);

	if (strcmp(result, expected) != 0)
		fail_msg("%s\ngives\n%s\nand not\n%s", text, result, expected);
	free(result);
	free(expected);
	free(text);
}

static char *renamed(char *text)
{
	text = replaced(replaced(text, "acme_req_new", "slab_get2"), "acme", "e1000e");
	return replaced(replaced(text, "200", "130"), "kmalloc-256", "kmalloc-cg-1k");
}

static void check_renamed(const char *text, const char *wanted, const char *banned)
{
	if (!strstr(text, "kmalloc-rnd"))
		assert_answer(renamed(xstrdup(text)), renamed(answer(text)));
}

static void other_names_and_sizes_do_too(void **state)
{
	each_report(check_renamed);
}

static const char * const prefixes[] = {
	"", "> > ", "<4>[   81.500000] ", "[   81.500000][  T412] ", "[Tue Dec 29 21:25:01 2026] ",
	"Dec 29 21:25:01 board kernel: ", "2026-12-29T21:25:01+01:00 board kernel: [ 81.5] ",
	"[   81.500000] -(1)[412:worker][name:report&]", "4,812,81500000,-;",
	"12-29 21:25:01.123   412   412 W kernel  : ", "kern  :warn  : [ 81.5] ",
	"[   81.500000] [1:   worker:  412] ",
};

static void print_wrapped(FILE *out, char *text, const char *prefix, size_t width)
{
	for (char *line; (line = text_next_line(&text));) {
		fputs(prefix, out);
		for (char *blank; strlen(line) > width && (blank = memrchr(line, ' ', width));
		     line = blank + 1)
			fprintf(out, "%.*s\n%s", (int)(blank - line), line,
				*prefix == '>' ? prefix : "");
		fprintf(out, "%s\r\n", line);
	}
}

/* With @prefix before each line, and broken at the last blank before column @width. */
static char *pasted(const char *text, const char *prefix, size_t width)
{
	char *log = cleaned(text, strlen(text)), *bare = paste_strip(log);
	char *result = PRINTED(print_wrapped(out, bare, prefix, width));

	free(bare);
	free(log);
	return result;
}

static void check_pasted(const char *text, const char *wanted, const char *banned)
{
	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++)
		assert_answer(pasted(text, prefixes[i], SIZE_MAX), answer(text));
	for (size_t width = 24; width < 80; width += 5)
		assert_answer(pasted(text, prefixes[width % ARRAY_SIZE(prefixes)], width),
			      answer(text));
}

static void prefixes_and_wrapping_change_nothing(void **state)
{
	each_report(check_pasted);
}

#define KFENCE(stack) \
	"BUG: KFENCE: invalid free in put+0x8/0x20 [acme]\nkfence-#3: 0x1-0x2, size=8, cache=c\n" \
	"allocated by task 9 on cpu 0 at 8.104211s (0.021696s ago):\n" stack
#define FOUND	"KFENCE found invalid free, at an object of 8 bytes of c\nany boot "

static void assert_gives(const char *text, const char *expected)
{
	assert_answer(xstrdup(text), xstrdup(expected));
	check_pasted(text, NULL, NULL);
}

static void the_allocators_caller_is_found_in_every_form(void **state)
{
	assert_gives(KFENCE(" kmemdup_noprof+0x1/0x2\n devm_kmalloc+0x1/0x2\n"
			    " make.isra.0+0x8/0x20 [acme 0123456789abcdef0123]\n"),
		     FOUND "heap:acme,by=make");
	assert_gives(KFENCE(" __kmalloc_noprof+0x1/0x2\n usb_alloc_urb+0x1/0x2\n"
			    " f+0x1/0x2 [acme]\n"),
		     FOUND "heap:vmlinux,by=usb_alloc_urb");
	assert_gives(KFENCE("kmalloc_trace (./kasan.h:1 (discriminator 2) mm/slub.c:9)\n"
			    "make (drivers/acme.c:7) [acme]\n"), FOUND "heap:acme,by=make");
	assert_gives(KFENCE(" kzalloc linux/slab.h:7 [inline]\n fill drivers/a.c:3 [inline]\n"
			    " make+0x8/0x20 drivers/a.c:9 [acme]\n"), FOUND "heap:acme,by=make");
	assert_gives(KFENCE(" [<ffff800008001000>] make+0x8/0x20 [acme]\n"),
		     FOUND "heap:acme,by=make");
}

#define TRACE	"Call trace:\n warn+0x1/0x2 (P)\n use+0x8/0x20 [acme]\n"
#define SUSPECT	"\nany boot heap:acme"

static void older_slub_wording_is_read(void **state)
{
	assert_gives("BUG req (Tainted: G B O): Poison overwritten\n"
		     "INFO: 0xffff000001000448-0xffff00000100044b. First byte 0x0 instead of 0x6b\n"
		     "INFO: Allocated in make+0x8/0x20 [acme] age=1 cpu=0 pid=9\n"
		     "INFO: Freed in rcu_core+0x8/0x20 age=1 cpu=0 pid=9\n"
		     "INFO: Object 0xffff000001000440 @offset=1088 fp=0x0\n",
		     "slub_debug found byte 8 of a free object of req changed\n"
		     "any boot heap:acme,by=make\nany boot slab:req+0x8/4:w,while=free");
	/* The task that finds the poison is the next owner. */
	assert_gives("BUG kmalloc-part-03-64 (Not tainted): Poison overwritten\n"
		     "0x9a1-0x2f @offset=72. First byte\nObject 0x3 @offset=64\n" TRACE,
		     "slub_debug found byte 8 of a free object of kmalloc-part-03-64 changed\n"
		     "any boot slab:kmalloc-64+0x8/1:w,while=free");
}

#define OOPS(fault, x19) \
	"Unable to handle kernel paging request at virtual address " fault "\n" \
	"pc : [0xffff800001000010] use+0x10/0x20 [acme]\nx19: " x19 " x0 : " fault "\n" \
	"Code: d503201f d503201f d503201f f9400a60 (b9400002)\n"

static void an_oops_blames_the_drivers_heap(void **state)
{
	assert_gives(OOPS("006b6b6b6b6b6b73", "ffff800001000000"),
		     "an oops at the address 0x6b6b6b6b6b6b73, in use" SUSPECT);
	assert_gives(OOPS("0000000000000bad", "ffffff8001000000"),
		     "an oops at the address 0xbad, in use" SUSPECT);
	/* That is a variable of the module. */
	assert_gives(OOPS("0000000000000bad", "ffff800001000000"),
		     "an oops at the address 0xbad, in use");
}

static void warnings_get_a_watch_where_one_helps(void **state)
{
	assert_gives("refcount_t: underflow; use-after-free.\n" TRACE,
		     "a reference was dropped when the count was 0 already" SUSPECT);
	assert_gives("refcount_t: saturated; leaking memory.\n" TRACE,
		     "a reference count is wrong, and its object is leaked");
	assert_gives("BUG: spinlock bad magic on CPU#0, a/1\n"
		     " lock: port+0x10/0x40 [acme], .magic: 41414141, .owner: <none>/-1\n" TRACE,
		     "a lock does not have its magic number\nany boot acme:port+0x14/4:w");
	assert_gives("BUG: spinlock bad magic on CPU#0, a/1\n"
		     " lock: 0xffff000001000010, .magic: 6b6b6b6b, .owner: <none>/-1\n" TRACE,
		     "a lock does not have its magic number" SUSPECT);
	assert_gives("ODEBUG: free active (active state 0) object: 00000000aa object type:\n"
		     "timer_list hint: tick+0x0/0x40 [acme]\n" TRACE,
		     "debugobjects found 'free' of a timer_list that is active, with the function tick");
	assert_gives("ODEBUG: activate not available (active state 0) object type: work_struct\n"
		     "hint: 0x0\n" TRACE,
		     "debugobjects found 'activate' of a work_struct that is unknown" SUSPECT);
	assert_gives("BUG: Bad page state in process a  pfn:41000\n" TRACE,
		     "a page was freed or allocated while it was still in use");
	assert_gives("pagealloc: memory corruption\n" TRACE, "a free page has been written to");
}

static void a_report_wins_over_an_earlier_warning(void **state)
{
	assert_gives("refcount_t: underflow; use-after-free.\n" TRACE
		     KFENCE(" make+0x8/0x20 [acme]\n"), FOUND "heap:acme,by=make");
}

static void no_sample_of_live_kmalloc_objects_is_proposed(void **state)
{
	assert_gives(" slab kmalloc-256 start ffff000001000300 pointer offset 16 size 256\n"
		     "list_del corruption. next->prev should be 1, but was 7.\n"
		     "(next=ffff000001000310)\n" TRACE,
		     "a list is corrupt: the prev pointer of the node at 0xffff000001000310"
		     SUSPECT);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_report_gives_its_watch),
		cmocka_unit_test(other_names_and_sizes_do_too),
		cmocka_unit_test(prefixes_and_wrapping_change_nothing),
		cmocka_unit_test(the_allocators_caller_is_found_in_every_form),
		cmocka_unit_test(older_slub_wording_is_read),
		cmocka_unit_test(an_oops_blames_the_drivers_heap),
		cmocka_unit_test(warnings_get_a_watch_where_one_helps),
		cmocka_unit_test(a_report_wins_over_an_earlier_warning),
		cmocka_unit_test(no_sample_of_live_kmalloc_objects_is_proposed),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
