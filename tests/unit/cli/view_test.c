// SPDX-License-Identifier: GPL-2.0
/* From the module's files to what hwbp prints. */
/* unit-libs: -DHAVE_JSON_C -ljson-c */
#include <unit.h>

#include "scratch.h"
#include "userspace/hwbp/data/bugs.c"
#include "userspace/hwbp/data/counters.c"
#include "userspace/hwbp/data/event.c"
#include "userspace/hwbp/data/frame.c"
#include "userspace/hwbp/data/library.c"
#include "userspace/hwbp/data/record.c"
#include "userspace/hwbp/data/sites.c"
#include "userspace/hwbp/lib/colour.c"
#include "userspace/hwbp/lib/debugfs.c"
#include "userspace/hwbp/lib/file.c"
#include "userspace/hwbp/lib/json.c"
#include "userspace/hwbp/lib/suggest.c"
#include "userspace/hwbp/lib/text.c"
#include "userspace/hwbp/lib/util.c"
#include "userspace/hwbp/symbols/field.c"
#include "userspace/hwbp/view/bugs.c"
#include "userspace/hwbp/view/calltree.c"
#include "userspace/hwbp/view/hit.c"
#include "userspace/hwbp/view/objects.c"
#include "userspace/hwbp/view/prometheus.c"
#include "userspace/hwbp/view/summary.c"

#define KEYS(state, gaps)								\
	"target: limit\naddress: 0x1000\nstate: " state "\nhits: 10002\ndeferred: 2\n"	\
	"filtered: 1\nkept: 10001\ngaps: " gaps "\ngap_ns: 1500000\nlength: 4\n"
#define CPUS		"\nCPU HITS STATE\n0   10002 armed\n"
#define EXACT_STATS	KEYS("armed", "0") "exact: yes\ninexact: none\nunseen: 0\n" CPUS
#define INEXACT_STATS(state, gaps, why) \
	KEYS(state, gaps) "exact: no\ninexact: " why "\nunseen: 1\nlate_ns: 2500\n" CPUS
#define LAST	"cpu=1 pid=7 comm=sh ctx=task access=w addr=0x1000 size=4 old=0x0 new=0x7\n"
#define SITES										\
	"sites: 4\nfull: no\nunplaced: 0\n"						\
	"\nhits=5000 time=2.000000 " LAST "  0x10 set+0x4\n  0x20 a+0x8\n  0x30 top+0x4\n"	\
	"\nhits=4000 time=3.000000 " LAST "  0x10 set+0x4\n  0x40 b+0x8\n  0x30 top+0x4\n"	\
	"\nhits=1000 time=4.000000 " LAST "  0x10 set+0x4\n  0x40 b+0x8\n  0x34 top+0x8\n"	\
	"\nhits=1 time=1.000000 " LAST "  0x50 stray+0xc[drv:unloaded]\n  0x60 0x60\n"

static unsigned int lookups;

/* Only the address that the first caller's call instruction has is known. */
bool image_kernel_source(uint64_t address, struct source *source)
{
	lookups++;
	*source = (struct source){ .own = { "kernel/a.c", 12 } };
	return address == 0x1f;
}

bool image_module_source(const char *module, const char *function, int64_t offset,
			 struct source *source)
{
	if (module && !strcmp(module, "drv"))
		fail_msg("%s has been unloaded, and must not be looked up", module);
	*source = (struct source){ .own = { "acme.c", (int)offset } };
	return module;
}

struct type heap_type(uint64_t size, const struct frame *allocator, const struct frame *accessor,
		      const struct frame *freer)
{
	return (struct type){};
}

static char *summary_text(const char *stats, const char *sites, enum format format, size_t depth)
{
	struct summary summary = {};
	char *text;

	counters_parse(&summary.counters, "w", xstrdup(stats));
	sites_parse(&summary.sites, xstrdup(sites));
	text = PRINTED(summary_print(out, &summary, format, depth));
	summary_free(&summary);
	return text;
}

static void the_tree_forks_where_the_callers_do(void **state)
{
	assert_owned(summary_text(EXACT_STATS, SITES, FORMAT_TEXT, 0),
		     "w: 10002 hits, exact; 10001 kept, 1 filtered out\n"
		     "\n"
		     ">99.9% 10000  set+0x4\n"
		     " 50.0%  5000    |- a+0x8  kernel/a.c:12\n"
		     "                |  top+0x4\n"
		     "                |  last: write 0 -> 7 by sh[7] on CPU 1 at 2.000000\n"
		     " 50.0%  5000    `- b+0x8\n"
		     " 40.0%  4000       |- top+0x4\n"
		     "                   |  last: write 0 -> 7 by sh[7] on CPU 1 at 3.000000\n"
		     " 10.0%  1000       `- top+0x8\n"
		     "                      last: write 0 -> 7 by sh[7] on CPU 1 at 4.000000\n"
		     "\n"
		     " <0.1%     1  stray+0xc[drv:unloaded]\n"
		     "                0x60\n"
		     "                last: write 0 -> 7 by sh[7] on CPU 1 at 1.000000\n");
}

static void a_cut_tree_keeps_the_latest_hit(void **state)
{
	char *text = summary_text(EXACT_STATS, SITES, FORMAT_TEXT, 1);

	assert_non_null(strstr(text, "on CPU 1 at 4.000000\n\n <0.1%"));
	assert_null(strstr(text, "top+"));
	free(text);
}

static unsigned int lookups_for(enum format format, size_t depth)
{
	tdestroy(known_frames, free);
	known_frames = NULL;
	lookups = 0;
	/* As for two watches. */
	free(summary_text(EXACT_STATS, SITES, format, depth));
	free(summary_text(EXACT_STATS, SITES, format, depth));
	return lookups;
}

static void each_shown_address_is_looked_up_once(void **state)
{
	assert_int_equal(lookups_for(FORMAT_TEXT, 0), 5);
	assert_int_equal(lookups_for(FORMAT_TEXT, 2), 3);
	assert_int_equal(lookups_for(FORMAT_JSON, 1), 1);
	assert_int_equal(lookups_for(FORMAT_FOLDED, 0), 0);
}

static void gaps_and_a_full_table_are_told(void **state)
{
	assert_owned(summary_text(INEXACT_STATS("armed", "2", "gaps"), "full: yes\nunplaced: 5\n",
				  FORMAT_TEXT, 0),
		     "w: 10002 hits, not exact (the watch was off 2 times, for 1.5 ms in all); 10001 kept, 1 filtered out\n"
		     "\n100.0% 5  at other sites: the table is full; narrow the watch with if= or ignore=\n");
	assert_owned(summary_text(INEXACT_STATS("partial", "0", "new"), "", FORMAT_TEXT, 0),
		     "w: 10002 hits, not exact (new); 10001 kept, 1 filtered out; it is partial now\n");
}

static void the_summary_repeats_the_modules_verdict(void **state)
{
	assert_owned(summary_text(INEXACT_STATS("pending", "0", "never-armed"), "", FORMAT_TEXT, 0),
		     "w: 10002 hits, not exact (the watch was never armed); 10001 kept, 1 filtered out; its module is not loaded\n");
	assert_owned(summary_text(INEXACT_STATS("armed", "0", "unseen,late,new"), "",
				  FORMAT_TEXT, 0),
		     "w: 10002 hits, not exact (the bytes changed without a hit 1 time; a CPU lagged behind its moves, for 2.5 us in all; new); 10001 kept, 1 filtered out\n"
		     "  suspect DMA, another mapping, or code that masks debug exceptions\n"
		     "  on arm64, poll=1ms shows when, where and to what\n");
}

#define SAMPLE(bound, offered, percent)								\
	"state: armed\nhits: 0\nexact: no\ninexact: late,sampled\nlate_ns: 12000000\n"	\
	"bound: " bound "\noffered: " offered "\ncoverage_percent: " percent "\n"		\
	"checked: 9\nquarantine_ns: 40000000\n" CPUS

static void a_sample_leads_with_its_coverage(void **state)
{
	char *text = summary_text(SAMPLE("1", "1234567", "0"), "", FORMAT_TEXT, 0);

	assert_non_null(text_after(text, "w: watched under 1% of 1,234,567 objects; 0 hits, not"));
	free(text);
	assert_owned(summary_text(SAMPLE("200", "10000", "2"), "", FORMAT_TEXT, 0),
		     "w: watched 2% of 10,000 objects; 0 hits, not exact (a CPU lagged behind its moves, for 12.0 ms in all; a sample: this watch cannot see every object come and go)\n");
}

#define ARRAY(why, percent)								\
	"target: ports[*200]->8\nstate: armed\nhits: 3\ninexact: " why "\nlate_ns: 2500\n"	\
	"bound: 200\nskipped: 7\noffered: 200\ncoverage_percent: " percent "\n" CPUS

static void an_array_says_whether_it_takes_turns(void **state)
{
	assert_owned(summary_text(ARRAY("none", "100"), "", FORMAT_TEXT, 0),
		     "w: 3 hits, exact; 200 objects watched\n");
	assert_owned(summary_text(ARRAY("skipped,sampled", "37"), "", FORMAT_TEXT, 0),
		     "w: watched 37% of the objects behind 200 pointers, on average; 3 hits, not exact (the objects lie too far apart for the slots, and take turns)\n"
		     "  a hit may be missed: watch for longer, or only a part of the array\n");
}

static void an_unknown_holder_of_a_lock_is_told(void **state)
{
	assert_owned(summary_text("state: armed\ninexact: lock-holder\n", "", FORMAT_TEXT, 0),
		     "w: 0 hits, not exact (hits were filtered out where the lock's holder could not be told)\n");
}

static void put_file(int dir, const char *name, const char *text)
{
	const int fd = openat(dir, name, O_WRONLY | O_CREAT, 0600);

	assert_int_equal(write(fd, text, strlen(text)), strlen(text));
	close(fd);
}

static void the_tree_adds_up_to_the_kept_hits(void **state)
{
	char path[] = "/tmp/hwbp-unit-XXXXXX", name[] = "w";
	const struct counters watch = { .name = name, .dir = open(mkdtemp(path), O_PATH) };
	struct summary summary;

	put_file(watch.dir, "stats", "state: armed\nhits: 4\nfiltered: 1\nkept: 3\n");
	put_file(watch.dir, "sites", "full: no\n\nhits=1 time=2.0 " LAST "  0x10 set+0x4\n");
	assert_true(summary_read(&summary, &watch));
	unlinkat(watch.dir, "stats", 0);
	unlinkat(watch.dir, "sites", 0);
	rmdir(path);
	assert_owned(PRINTED(summary_print(out, &summary, FORMAT_TEXT, 0)),
		     "w: 4 hits, exact; 3 kept, 1 filtered out\n"
		     "\n 33.3% 1  set+0x4\n"
		     "            last: write 0x1000/4: 0 -> 7 by sh[7] on CPU 1 at 2.0\n"
		     "\n 66.7% 2  came while the sites were being read\n");
	summary_free(&summary);
}

static void a_summary_has_the_changes_that_polling_found(void **state)
{
	char path[] = "/tmp/hwbp-unit-XXXXXX", name[] = "w";
	const struct counters watch = { .name = name, .dir = open(mkdtemp(path), O_PATH) };
	struct summary summary;

	put_file(watch.dir, "stats", "state: armed\nhits: 0\ninexact: unseen\nunseen: 3\n");
	put_file(watch.dir, "sites", "");
	put_file(watch.dir, "recent",
		 "1.5 watch=w cpu=0 unseen=1 addr=0x1002 offset=2 size=1 old=0x0 new=0x7 since=1.4\n"
		 "1.7 watch=w cpu=0 gap=rate gap_ns=5\n"
		 "2.5 watch=w cpu=0 unseen=512 addr=0x1040 offset=64 size=32 old=0x1 new=0x2 since=2.4\n");
	assert_true(summary_read(&summary, &watch));
	unlinkat(watch.dir, "stats", 0);
	unlinkat(watch.dir, "sites", 0);
	unlinkat(watch.dir, "recent", 0);
	rmdir(path);
	assert_owned(PRINTED(summary_print(out, &summary, FORMAT_TEXT, 0)),
		     "w: 0 hits, not exact (the bytes changed without a hit 3 times)\n"
		     "  suspect DMA, another mapping, or code that masks debug exceptions\n"
		     "\nThe last 2 changes without a hit:\n"
		     "1.5 w: 1 byte changed without a hit at offset 2, after 1.4: 0 -> 7\n"
		     "2.5 w: 512 bytes changed without a hit at offset 64, after 2.4: the first 32 1 -> 2\n");
	summary_free(&summary);
}

#define HUNT(hits, bound, offered, percent, quarantine)					\
	"target: heap:acme\nstate: armed\nhits: " hits "\nlength: 0\naccess: rw\n"	\
	"bound: " bound "\noffered: " offered "\ncoverage_percent: " percent "\n"	\
	"checked: 90000\nquarantine_ns: " quarantine "\n"
#define BAD(access, size, code, offset, bug)							\
	"1.5 watch=w cpu=1 pid=7 comm=sh ctx=task access=" access " addr=0x1018 size=" size	\
	" old=0x0 new=0x7 " code " object=0x1000 offset=" offset " bug=" bug			\
	" object_size=200 allocated_by=make+0x10[acme];work+0x4"
#define FREED	" freed_by=put+0x20[acme];work+0x8 freed_ns=20000000"

/* The summary of a heap watch with these @sites, and the events that follow, up to a NULL. */
static char *hunt_text(enum format format, const char *stats, const char *sites, ...)
{
	struct summary summary = {};
	va_list events;
	char *text;

	counters_parse(&summary.counters, "w", xstrdup(stats));
	sites_parse(&summary.sites, xstrdup(sites));
	va_start(events, sites);
	for (const char *line; (line = va_arg(events, const char *));) {
		struct event event;

		text = xstrdup(line);
		event_parse(&event, text);
		bugs_add(&summary.bugs, &event.record);
		record_free(&event.record);
		free(text);
	}
	va_end(events);
	text = PRINTED(summary_print(out, &summary, format, 0));
	summary_free(&summary);
	return text;
}

static void assert_has(const char *text, const char *part)
{
	if (!strstr(text, part))
		fail_msg("no '%s' in:\n%s", part, text);
}

static void a_bug_is_reported_once_and_counted(void **state)
{
	assert_owned(hunt_text(FORMAT_TEXT, HUNT("2", "10", "10", "100", "0"), "",
			       BAD("w", "8", "pc=__memset+0x4 stack=end+0x34[acme]", "24",
				   "after-free") FREED,
			       BAD("w", "8", "pc=__memset+0x8 stack=end+0x34[acme]", "32",
				   "after-free") FREED, NULL),
		     "w: 2 hits, exact; 10 objects watched\n"
		     "  90,000 rightful accesses checked\n"
		     "  no freed object was reused, so even a late use after a free would show\n"
		     "\nBUG: use-after-free write in end+0x34[acme]\n"
		     "\nWrite of 8 bytes at 0x1018, value 7, by sh[7] on CPU 1 at 1.5:\n"
		     "  __memset+0x4\n"
		     "  end+0x34[acme]  acme.c:51\n"
		     "\nThat is byte 24 of the 200-byte object at 0x1000.\n"
		     "\nAllocated by:\n  make+0x10[acme]  acme.c:15\n  work+0x4\n"
		     "\nFreed 20.0 ms earlier by:\n  put+0x20[acme]  acme.c:31\n  work+0x8\n"
		     "\n1 distinct bug:\n"
		     "       2 hits  use-after-free write in end+0x34[acme]  acme.c:51\n");
}

static void each_kind_of_bug_has_its_words(void **state)
{
	char *text = hunt_text(FORMAT_TEXT, HUNT("3", "10", "10", "100", "0"), "",
			       BAD("r", "4", "pc=f+0x4", "198", "past-end"),
			       BAD("w", "1", "pc=f+0x4", "-8", "before-start"),
			       BAD("w", "8", "pc=kfree+0x4 stack=g+0x8", "0", "double-free"), NULL);

	assert_has(text, "BUG: out-of-bounds read in f+0x4\n");
	assert_has(text, "byte 198 of the 200-byte object at 0x1000: it goes 2 bytes past the end");
	assert_has(text, "That is 8 bytes before the 200-byte object at 0x1000.\n");
	assert_has(text, "BUG: double free in g+0x8\n\nSecond free of 0x1000 by sh[7]");
	assert_has(text, "Who freed it is not known.\n\n3 distinct bugs:\n");
	free(text);
	text = hunt_text(FORMAT_TEXT, HUNT("1", "10", "10", "100", "0"), "",
			 BAD("w", "8", "pc=kfree+0x4 stack=g+0x8", "16", "invalid-free"), NULL);
	assert_has(text, "BUG: invalid free in g+0x8\n\nFree of 0x1010 by sh[7]");
	assert_has(text, "That is byte 16 of the 200-byte object at 0x1000.\n");
	free(text);
	text = hunt_text(FORMAT_JSON, HUNT("1", "10", "10", "100", "0"), "",
			 BAD("w", "1", "pc=f+0x4", "-8", "before-start"), NULL);
	assert_has(text, "\"bugs\":[{\"bug\":\"before-start\",\"title\":\"out-of-bounds write");
	assert_has(text, "\"offset\":-8,");
	assert_has(text, "\"allocated_by\":[\"make+0x10[acme]\",\"work+0x4\"]");
	free(text);
}

static void a_bug_outlives_its_events(void **state)
{
	char *text = hunt_text(FORMAT_TEXT, HUNT("6", "10", "10", "100", "0"),
			       "full: no\n\nhits=5 bug=past-end\n  0x10 f+0x4\n"
			       "\nhits=1 bug=after-free\n  0x20 rare+0x4\n  0x30 top+0x8\n",
			       BAD("w", "4", "pc=f+0x4", "200", "past-end"), NULL);

	assert_has(text, "2 distinct bugs:\n");
	assert_has(text, "1 hit   use-after-free write in rare+0x4\n");
	assert_has(text, "These are all the hits:\n\n 83.3% 5  f+0x4\n");
	free(text);
}

static void nothing_found_comes_with_its_limits(void **state)
{
	assert_owned(hunt_text(FORMAT_TEXT, HUNT("0", "200", "10000", "2", "40000000")
			       "inexact: sampled\n", "", NULL),
		     "w: watched 2% of 10,000 objects; 0 hits, not exact (a sample: this watch cannot see every object come and go)\n"
		     "  no bug found; 90,000 rightful accesses checked\n"
		     "  a bug in the other 98% of the objects is missed: run longer, or narrow the watch with by= or size=\n"
		     "  a use more than 40.0 ms after a free may be missed: a larger arena= keeps freed objects longer\n");
	assert_owned(hunt_text(FORMAT_TEXT, HUNT("0", "0", "0", "0", "0") "inexact: never-armed\n",
			       "", NULL),
		     "w: 0 hits, not exact (the watch was never armed)\n"
		     "  nothing was checked: only objects allocated under the watch are\n");
}

static char *stats_text(const char *stats, enum format format)
{
	const struct record no_guard = {};
	struct counters watch;
	const struct counters_list list = { &watch, 1 };
	char *text;

	counters_parse(&watch, "w", xstrdup(stats));
	if (format == FORMAT_JSON)
		text = PRINTED(json_print(out, counters_object("stats", &watch)));
	else
		text = PRINTED(prometheus_print(out, &list, &no_guard));
	counters_free(&watch);
	return text;
}

static void json_repeats_the_modules_verdict(void **state)
{
	assert_owned(stats_text("gaps: 0\nexact: no\ninexact: unseen,new\nunseen: 1\n",
				FORMAT_JSON),
		     "{\"type\":\"stats\",\"watch\":\"w\",\"exact\":false,\"gaps\":0,\"inexact\":[\"unseen\",\"new\"],\"unseen\":1,\"per_cpu\":[]}\n");
	assert_owned(stats_text("exact: yes\ninexact: none\n", FORMAT_JSON),
		     "{\"type\":\"stats\",\"watch\":\"w\",\"exact\":true,\"inexact\":[],\"per_cpu\":[]}\n");
}

static void metrics_repeat_the_modules_verdict(void **state)
{
	char *text = stats_text(INEXACT_STATS("armed", "0", "unseen,new"), FORMAT_PROMETHEUS);

	assert_non_null(strstr(text, "\nhwbp_watch_exact{watch=\"w\"} 0\n"));
	assert_non_null(strstr(text, "\nhwbp_watch_inexact{watch=\"w\",reason=\"unseen\"} 1\n"));
	assert_non_null(strstr(text, "\nhwbp_watch_inexact{watch=\"w\",reason=\"new\"} 1\n"));
	assert_non_null(strstr(text, "\nhwbp_unseen_total{watch=\"w\"} 1\n"));
	assert_non_null(strstr(text, "\nhwbp_late_seconds_total{watch=\"w\"} 0.000002500\n"));
	free(text);

	text = stats_text(EXACT_STATS, FORMAT_PROMETHEUS);
	assert_non_null(strstr(text, "\nhwbp_watch_exact{watch=\"w\"} 1\n"));
	assert_null(strstr(text, "reason="));
	free(text);
}

static void json_and_metrics_have_the_coverage(void **state)
{
	char *text = stats_text(SAMPLE("200", "10000", "2"), FORMAT_PROMETHEUS);

	assert_non_null(strstr(text, "ratio gauge\nhwbp_coverage_ratio{watch=\"w\"} 0.02\n"));
	assert_non_null(strstr(text, "\nhwbp_quarantine_seconds{watch=\"w\"} 0.040000000\n"));
	assert_non_null(strstr(text, "total counter\nhwbp_checked_total{watch=\"w\"} 9\n"));
	assert_non_null(strstr(text, "reason=\"sampled\"} 1\n"));
	free(text);
	text = stats_text(SAMPLE("200", "10000", "2"), FORMAT_JSON);
	assert_non_null(strstr(text, "\"coverage_percent\":2,\"checked\":9,\"quarantine_ns\":4"));
	free(text);
}

static void folded_stacks_merge_offsets(void **state)
{
	assert_owned(summary_text(EXACT_STATS, SITES, FORMAT_FOLDED, 0),
		     "w;0x60;stray[drv] 1\nw;top;a;set 5000\nw;top;b;set 5000\n");
	assert_owned(summary_text(EXACT_STATS, SITES, FORMAT_FOLDED, 1),
		     "w;set 10000\nw;stray[drv] 1\n");
}

static char *value_text(const char *hex, uint64_t size)
{
	return PRINTED(value_print(out, hex, size));
}

static void values_are_shown_in_the_telling_way(void **state)
{
	assert_owned(value_text("0x7", 4), "7");
	assert_owned(value_text("0x3e8", 4), "0x3e8 (1000)");
	assert_owned(value_text("0xfffffff2", 4), "0xfffffff2 (-14)");
	assert_owned(value_text("0xfffffff2", 8), "0xfffffff2");
	assert_owned(value_text("0xdeadbeef", 4), "0xdeadbeef");
	assert_owned(value_text("0x786f62", 8), "0x786f62 \"box\"");
	assert_owned(value_text("0x393837363534333231", 16), "0x393837363534333231 \"123456789\"");
	assert_owned(value_text("0x10000000000000000", 16), "0x10000000000000000");
	assert_owned(value_text("?", 4), "?");
}

static char *event_text(const char *line, enum format format)
{
	char *copy = xstrdup(line), *text;
	struct counters watch;
	struct event event;

	counters_parse(&watch, "w", xstrdup(EXACT_STATS));
	event_parse(&event, copy);
	event_cut(&event, 3);
	if (format == FORMAT_JSON)
		text = PRINTED(json_print(out, event_object(&event)));
	else
		text = PRINTED(event_print(out, &event, event.kind == EVENT_LOST ? NULL : &watch));
	record_free(&event.record);
	counters_free(&watch);
	free(copy);
	return text;
}

#define BY	"1.5 watch=w cpu=0 pid=9 "
#define UPDATE	"access=rw addr=0x1002 size=2 old=0x1 new=0x2 pc=f+0x4 "
#define STACK	"stack=g+0x8[m];h+0xc;i+0x4"
#define CALL	"access=x addr=0x1000 size=4 pc=f+0x0 args=0x1,0x2"

static void each_event_is_one_line(void **state)
{
	assert_owned(event_text(BY "comm=a\\x20\\x0a\\x1b ctx=softirq " UPDATE STACK, FORMAT_TEXT),
		     "1.5 w: update bytes 2-3: 1 -> 2 in a softirq that interrupted a \\x0a\\x1b[9] on CPU 0, f+0x4 < g < h\n");
	assert_owned(event_text(BY "comm=a ctx=task " CALL, FORMAT_TEXT),
		     "1.5 w: execute (0x1,0x2) by a[9] on CPU 0, f+0x0\n");
	assert_owned(event_text("1.5 watch=w cpu=1 gap=throttled gap_ns=2500", FORMAT_TEXT),
		     "1.5 w: off for 2.5 us on CPU 1 (throttled)\n");
	assert_owned(event_text("1.5 lost=3 cpu=1", FORMAT_TEXT),
		     "1.5 3 events did not fit the buffer of CPU 1\n");
}

static void json_types_do_not_depend_on_names(void **state)
{
	static const char line[] =
		"1.5 watch=1 pid=9 comm=7 access=w old=? new=0x2 stack=g+0x8;h+0xc later=1";

	assert_owned(event_text(line, FORMAT_JSON),
		     "{\"type\":\"hit\",\"time\":1.500000,\"watch\":\"1\",\"pid\":9,\"comm\":\"7\",\"access\":\"w\",\"old\":null,\"new\":\"0x2\",\"stack\":[\"g+0x8\",\"h+0xc\"],\"later\":1}\n");
}

static void metrics_hold_no_address(void **state)
{
	char *text = stats_text(INEXACT_STATS("armed", "2", "gaps"), FORMAT_PROMETHEUS);

	assert_non_null(strstr(text, "total counter\nhwbp_hits_total{watch=\"w\"} 10002\n"));
	assert_non_null(strstr(text, "\nhwbp_gap_seconds_total{watch=\"w\"} 0.001500000\n"));
	assert_non_null(strstr(text, "\nhwbp_watch_state{watch=\"w\",state=\"armed\"} 1\n"));
	assert_non_null(strstr(text, "\nhwbp_watch_state{watch=\"w\",state=\"done\"} 0\n"));
	assert_null(strstr(text, "0x"));
	free(text);
}

static void our_refusal_is_found_among_others(void **state)
{
	char log[] = "[1] hwbp: EINVAL: old\n  command: add a \\xff\n"
		     "[2] hwbp: ENOSPC: ours\n    more\n  command: add a \\xff\n"
		     "[3] hwbp: ENOENT: theirs\n  command: add a \\xff2\n";

	assert_memory_equal(find_entry(log, "add a\t\xff"), "[2]", 3);
	assert_null(find_entry(log, "add a"));
}

static void a_module_of_another_version_is_refused(void **state)
{
	static const char ours[] = HWBP_VERSION "\n";
	int err;
	char *text = COMPLAINT(err = check_version(scratch_file("0.1.0\n", 6)));

	assert_int_equal(err, -1);
	assert_non_null(strstr(text, "version is 0.1.0, and this command's is " HWBP_VERSION));
	assert_non_null(strstr(text, "load the module that matches"));
	free(text);
	assert_int_equal(check_version(scratch_file(ours, strlen(ours))), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_tree_forks_where_the_callers_do),
		cmocka_unit_test(a_cut_tree_keeps_the_latest_hit),
		cmocka_unit_test(each_shown_address_is_looked_up_once),
		cmocka_unit_test(gaps_and_a_full_table_are_told),
		cmocka_unit_test(the_summary_repeats_the_modules_verdict),
		cmocka_unit_test(a_sample_leads_with_its_coverage),
		cmocka_unit_test(the_tree_adds_up_to_the_kept_hits),
		cmocka_unit_test(an_array_says_whether_it_takes_turns),
		cmocka_unit_test(an_unknown_holder_of_a_lock_is_told),
		cmocka_unit_test(a_summary_has_the_changes_that_polling_found),
		cmocka_unit_test(json_and_metrics_have_the_coverage),
		cmocka_unit_test(a_bug_is_reported_once_and_counted),
		cmocka_unit_test(each_kind_of_bug_has_its_words),
		cmocka_unit_test(a_bug_outlives_its_events),
		cmocka_unit_test(nothing_found_comes_with_its_limits),
		cmocka_unit_test(json_repeats_the_modules_verdict),
		cmocka_unit_test(metrics_repeat_the_modules_verdict),
		cmocka_unit_test(folded_stacks_merge_offsets),
		cmocka_unit_test(values_are_shown_in_the_telling_way),
		cmocka_unit_test(each_event_is_one_line),
		cmocka_unit_test(json_types_do_not_depend_on_names),
		cmocka_unit_test(metrics_hold_no_address),
		cmocka_unit_test(our_refusal_is_found_among_others),
		cmocka_unit_test(a_module_of_another_version_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
