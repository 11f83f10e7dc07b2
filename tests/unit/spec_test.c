// SPDX-License-Identifier: GPL-2.0
/* The syntax of a watch. The expected values assume a 64-bit host. */
#include <unit.h>

#include "parser.h"

static struct hwbp_spec spec;
static struct hwbp_refusal why;

static void parse(const char *text)
{
	if (hwbp_spec_parse(text, 0, &spec, &why))
		fail_msg("'%s' is refused at %u: %s", text, why.column, why.cause);
}

static void reads_as(const char *text, const char *expected)
{
	char shown[HWBP_LINE_MAX];

	parse(text);
	assert_int_equal(hwbp_spec_format(&spec, shown, sizeof(shown)), strlen(expected));
	assert_string_equal(shown, expected);
	assert_null(spec_flaw(&spec));
}

/* The caret belongs between @before and @after. */
static void refused_as(const char *before, const char *after, const char *cause)
{
	char text[2 * HWBP_LINE_MAX];

	snprintf(text, sizeof(text), "%s%s", before, after);
	if (hwbp_spec_parse(text, 0, &spec, &why) != -EINVAL)
		fail_msg("'%s' is accepted", text);
	if (strncmp(why.cause, cause, strlen(cause)) || why.column != strlen(before))
		fail_msg("'%s' fails at %u: %s", text, why.column, why.cause);
}

static void refused(const char *before, const char *after, enum hwbp_syntax_error error)
{
	refused_as(before, after, syntax_errors[error].cause);
}

/* @prefix, and then @count letters. Valid until the next call. */
static const char *padded(const char *prefix, size_t count)
{
	static char text[2 * HWBP_LINE_MAX];

	memset(text, 0, sizeof(text));
	memset(stpcpy(text, prefix), 'q', count);
	return text;
}

static void defaults(void **state)
{
	const struct hwbp_spec expected = { .symbol = "jiffies", .access = HWBP_ACCESS_RW };

	parse("jiffies");
	assert_true(same_spec(&spec, &expected));
	parse("jiffies:rw,record=stack,rearm=auto,cpus=all,limit=none,action=none,enabled=yes");
	assert_true(same_spec(&spec, &expected));
}

static void every_field(void **state)
{
	char line[256] = "snd-pcm:table+0x10/2:w,name=a.b-c,record=count,rearm=irq_work,cpus=0,2-3";

	strcat(line, ",pid=17,comm=a\\x20b,if=old>-2,ignore=f+g.isra.0");
	strcat(line, ",limit=5,rate=100,action=traceoff");
	parse(line);
	assert_string_equal(spec.module, "snd_pcm");
	assert_string_equal(spec.symbol, "table");
	assert_int_equal(spec.offset, 16);
	assert_int_equal(spec.len, 2);
	assert_int_equal(spec.access, HWBP_ACCESS_W);
	assert_string_equal(spec.name, "a.b-c");
	assert_int_equal(spec.record, HWBP_RECORD_COUNT);
	assert_int_equal(spec.rearm, HWBP_REARM_IRQ_WORK);
	assert_true(spec.has_cpus && spec.has_pid && spec.has_comm);
	assert_int_equal(spec.cpus.bits[0], 0xd);
	assert_int_equal(spec.pid, 17);
	assert_string_equal(spec.comm, "a b");
	assert_int_equal(spec.condition.test, HWBP_TEST_GT);
	assert_true(spec.condition.on_old && spec.condition.is_signed);
	assert_int_equal(spec.condition.number, -2);
	assert_string_equal(spec.ignore, "f+g.isra.0");
	assert_int_equal(spec.limit, 5);
	assert_int_equal(spec.rate, 100);
	assert_int_equal(spec.action, HWBP_ACTION_TRACEOFF);
}

static void columns(void **state)
{
	const char *line = "add foo/4:w,name=n,cpus=1,if=changed,ignore=f,action=warn";
	const struct hwbp_spec_columns *column = &spec.column;
	const unsigned int *each = (const unsigned int *)column;
	size_t i;

	assert_int_equal(hwbp_spec_parse(line, 3, &spec, &why), 0);
	assert_int_equal(column->target, 4);
	assert_int_equal(column->len, 8);
	assert_int_equal(column->access, 10);
	assert_int_equal(column->name, 17);
	assert_int_equal(column->cpus, 24);
	assert_int_equal(column->condition, 29);
	assert_int_equal(column->ignore, 44);
	assert_int_equal(column->action, 53);
	assert_int_equal(column->record, 4);
	parse("sp,during=f,cpus=caller");
	assert_int_equal(column->cpus, 17);

	assert_int_equal(hwbp_spec_parse("add mem:foo", 3, &spec, &why), 0);
	for (i = 0; i < sizeof(*column) / sizeof(*each); i++)
		assert_int_equal(each[i], 8);
}

static void addresses(void **state)
{
	reads_as("0XFFFF80008123ABC0", "0xffff80008123abc0:rw");
	reads_as("ffff80008123abc0/8:r", "0xffff80008123abc0/8:r");
	reads_as("0xffff80008123abc0+16", "0xffff80008123abd0:rw");
	reads_as("0000000012345678", "0x12345678:rw");
	parse("ffff80008123abc");
	assert_string_equal(spec.symbol, "ffff80008123abc");

	refused("", "0x", HWBP_SYNTAX_ADDRESS);
	refused("", "0xfffg", HWBP_SYNTAX_ADDRESS);
	refused("", "0x1ffff80008123abc0", HWBP_SYNTAX_ADDRESS);
	refused("", "8123abc0", HWBP_SYNTAX_BARE_NUMBER);
	refused("", "(____ptrval____)", HWBP_SYNTAX_PTRVAL);
	refused("0xffffffffffffffff+", "1", HWBP_SYNTAX_OFFSET);
}

static void symbols(void **state)
{
	reads_as("count.12+010", "count.12+0xa:rw");
	reads_as("8021q:vlan_net_id/4", "8021q:vlan_net_id/4:rw");
	reads_as("Mixed_Case:X", "Mixed_Case:x");
	reads_as("mem/4", "mem:mem/4:rw");
	parse(padded("", HWBP_SYMBOL_SIZE - 1));

	refused("", "", HWBP_SYNTAX_TARGET);
	refused("", ":w", HWBP_SYNTAX_TARGET);
	refused("", "&jiffies", HWBP_SYNTAX_TARGET);
	refused("", padded("", HWBP_SYMBOL_SIZE), HWBP_SYNTAX_SYMBOL_LONG);
	refused("", "m123456789012345678901234567890123456789012345678901234567890123:foo",
		HWBP_SYNTAX_MODULE_LONG);
	refused("foo", "-4", HWBP_SYNTAX_UNEXPECTED);
	refused("foo+", "bar", HWBP_SYNTAX_OFFSET);
}

static void lengths(void **state)
{
	reads_as("foo/1", "foo/1:rw");
	reads_as("foo/0x20", "foo/32:rw");
	refused("foo/", "0", HWBP_SYNTAX_LEN);
	refused("foo/", "2147483649", HWBP_SYNTAX_LEN);
	refused("foo/", "4294967300", HWBP_SYNTAX_LEN);
	refused("foo/", "-1", HWBP_SYNTAX_LEN);
	refused("foo/", ":w", HWBP_SYNTAX_LEN);
}

static void mistyped_access_is_no_module(void **state)
{
	refused("jiffies:", "q", HWBP_SYNTAX_ACCESS);
	refused("jiffies:", "ro", HWBP_SYNTAX_ACCESS);
	refused("jiffies:", "rwx", HWBP_SYNTAX_ACCESS);
	refused("jiffies:", "Write,limit=1", HWBP_SYNTAX_ACCESS);
	refused("jiffies:", "", HWBP_SYNTAX_ACCESS);
	refused("jiffies:w", "/8", HWBP_SYNTAX_UNEXPECTED);

	reads_as("mod:w/4:w", "mod:w/4:w");
	reads_as("mod:write+0", "mod:write:rw");
	assert_string_equal(spec.module, "mod");
}

static void perf_events(void **state)
{
	reads_as("mem:0x1000", "0x1000:rw");
	reads_as("MEM:4096/8:wr", "0x1000/8:rw");
	reads_as("mem:0x1000:x:k", "0x1000:x");
	reads_as("mem:0x1000/2:kpp", "0x1000/2:rw");
	reads_as("mem:0x1000:w:uk,limit=1", "0x1000:w,limit=1");
	reads_as("mem:0x1000/name=bp/", "0x1000:rw,name=bp");
	reads_as("mem:0x1000/4:w/name=bp,cpus=0,1/k", "0x1000/4:w,name=bp,cpus=0-1");

	refused("mem:0x1000:w:", "u", HWBP_SYNTAX_USER_ONLY);
	refused("mem:0x1000/name=bp", "", HWBP_SYNTAX_OPEN_TERMS);
	refused_as("mem:0x1000/", "period=2/", "unknown option");
	refused("0x1000:w", ":k", HWBP_SYNTAX_UNEXPECTED);
}

static void separators_and_case(void **state)
{
	reads_as(" \tfoo:W\tRECORD=Values , Rate=OFF,, # why\r\n", "foo:w,record=values,rate=off");
	reads_as("foo comm=a#b", "foo:rw,comm=a#b");

	refused_as("foo,", "len=4", "unknown option");
	refused_as("foo ", "bar", "unknown option");
	refused("foo,limit=1,", "LIMIT=1", HWBP_SYNTAX_OPTION_TWICE);
	refused("foo,limit", " = 1", HWBP_SYNTAX_NO_VALUE);
	refused("foo,name=", ",limit=1", HWBP_SYNTAX_NO_VALUE);
	refused("foo,limit=1", ";", HWBP_SYNTAX_UNEXPECTED);
}

static void choices_and_numbers(void **state)
{
	reads_as("foo,pid=0,limit=0xffffffffffffffff,rate=1000000000",
		 "foo:rw,pid=0,limit=18446744073709551615,rate=1000000000");
	reads_as("foo,enabled=NO,limit=1", "foo:rw,limit=1,enabled=no");

	refused_as("foo,enabled=", "never", "unknown value for enabled");
	refused_as("foo,record=", "counts", "unknown value for record");
	refused_as("foo,rearm=", "irq", "unknown value for rearm");
	refused_as("foo,action=", "oops", "unknown value for action");
	refused("foo,pid=", "2147483648", HWBP_SYNTAX_PID);
	refused_as("foo,limit=", "0", "not a limit");
	refused_as("foo,limit=", "18446744073709551616", "not a limit");
	refused_as("foo,rate=", "0", "not a rate");
	refused_as("foo,rate=", "10k", "not a rate");
	refused_as("foo,rate=", "4294967295", "not a rate");
}

static void names(void **state)
{
	parse(padded("foo,name=", HWBP_NAME_SIZE - 1));
	refused(padded("foo,name=", HWBP_NAME_SIZE - 1), "q", HWBP_SYNTAX_NAME);
	refused("foo,name=a", "/b", HWBP_SYNTAX_NAME);
	refused("foo,name=caf", "\xe9", HWBP_SYNTAX_NAME);
	refused("foo,name=", "ALL", HWBP_SYNTAX_NAME_RESERVED);
	refused("foo,name=", ".", HWBP_SYNTAX_NAME_RESERVED);
	refused("foo,name=", "..", HWBP_SYNTAX_NAME_RESERVED);
}

static void cpu_lists(void **state)
{
	reads_as("foo,cpus=255,3,0-1, 2,64,limit=1", "foo:rw,cpus=0-3,64,255,limit=1");
	refused("foo,cpus=0,", "256", HWBP_SYNTAX_NO_SUCH_CPU);
	refused("foo,cpus=0-", "4294967296", HWBP_SYNTAX_NO_SUCH_CPU);
	refused("foo,cpus=3-", "1", HWBP_SYNTAX_CPUS);
	refused("foo,cpus=", "none", HWBP_SYNTAX_CPUS);
}

static void task_names(void **state)
{
	reads_as("foo,comm=kworker/0:1H", "foo:rw,comm=kworker/0:1H");
	reads_as("foo,comm=\\x0A\\x2c\\x5c\\x22\xc3\xa9",
		 "foo:rw,comm=\\x0a\\x2c\\x5c\\x22\\xc3\\xa9");
	reads_as("foo,comm=12345678901234\\x35", "foo:rw,comm=123456789012345");

	refused("foo,comm=123456789012345", "6", HWBP_SYNTAX_COMM_LONG);
	refused("foo,comm=a", "\\x00", HWBP_SYNTAX_COMM_ESCAPE);
	refused("foo,comm=a", "\\x2", HWBP_SYNTAX_COMM_ESCAPE);
	refused("foo,comm=a", "\\", HWBP_SYNTAX_COMM_ESCAPE);
}

static void quoted_task_names(void **state)
{
	reads_as("foo,comm=\"sh\"", "foo:rw,comm=sh");
	reads_as("foo,comm='Web Content,2',limit=1", "foo:rw,comm=Web\\x20Content\\x2c2,limit=1");
	reads_as("foo,comm=\"123456789012345\"", "foo:rw,comm=123456789012345");
	reads_as("foo,comm=it's", "foo:rw,comm=it\\x27s");
	reads_as("foo,comm=\\x60\\x5e[^", "foo:rw,comm=\\x60\\x5e[^");
	reads_as("foo,comm=voil\u00e0", "foo:rw,comm=voil\\xc3\\xa0");

	refused("foo,comm=", "\"sh", HWBP_SYNTAX_QUOTE);
	refused("foo,comm=", "'sh\"", HWBP_SYNTAX_QUOTE);
	refused("foo,comm=sh", "'", HWBP_SYNTAX_QUOTE);
	refused("foo,comm=\"sh\"", "x", HWBP_SYNTAX_UNEXPECTED);
	refused("foo,comm=\"", "\"", HWBP_SYNTAX_NO_VALUE);
	refused("foo,comm=\"123456789012345", "6\"", HWBP_SYNTAX_COMM_LONG);
	refused_as("foo,", "comn=\"sh\"", "unknown option");
}

static void frames_of_stack_traces(void **state)
{
	reads_as("vfs_read+0x8/0x3a0:x", "vfs_read+0x8:x");
	reads_as("tiny+0x0/0x10:x", "tiny:x");
	reads_as("acme_poll+0x14[acme]:x", "acme:acme_poll+0x14:x");
	reads_as("acme_poll+0x14[acme:unloaded]:x", "acme:acme_poll+0x14:x");
	reads_as("acme_poll+0x14/0x40 [acme]:x,limit=1", "acme:acme_poll+0x14:x,limit=1");
	reads_as("acme_poll+0x14/0x40 [acme 5f3a09c1]:x", "acme:acme_poll+0x14:x");
	reads_as("table+0x4[acme]/2:w", "acme:table+0x4/2:w");

	/* These are lengths. */
	reads_as("table+0x8/0x10:w", "table+0x8/16:w");
	reads_as("table+0x8/0x10 [acme]", "acme:table+0x8/16:rw");
	reads_as("vfs_read+0x8/0x4:x", "vfs_read+0x8/4:x");

	refused("vfs_read+0x8/", "0x3a0", HWBP_SYNTAX_FRAME);
	refused("acme_poll+0x14/", "0x40 [acme]:w", HWBP_SYNTAX_FRAME);
	reads_as("buffer+0x10/0x400:w", "buffer+0x10/1K:w");
	refused("foo[", "]", HWBP_SYNTAX_MODULE_TAG);
	refused("foo[", "0x10]", HWBP_SYNTAX_MODULE_TAG);
	refused("foo[acme", ":x", HWBP_SYNTAX_MODULE_TAG);
	refused("one:foo[", "two]", HWBP_SYNTAX_MODULE_TAG);
}

static void is_accepted(const char *prefix, const char *form, size_t len)
{
	char text[HWBP_LINE_MAX];

	snprintf(text, sizeof(text), "%s%.*s", prefix, (int)len, form);
	parse(text);
}

/* The remedy for an unknown word after @prefix is "use A, B or C". */
static void choices_are_accepted(const char *prefix)
{
	struct hwbp_refusal unknown;
	const char *word = unknown.remedy + strlen("use ");
	size_t len;

	assert_int_equal(hwbp_spec_parse(padded(prefix, 1), 0, &spec, &unknown), -EINVAL);
	for (; *word; word += len + strspn(word + len, ", ")) {
		len = strcspn(word, ", ");
		if (!hwbp_is_keyword(word, len, "or"))
			is_accepted(prefix, word, len);
	}
}

static void remedies_suggest_what_is_accepted(void **state)
{
	unsigned int i, examples = 0;

	for (i = 0; i < ARRAY_SIZE(syntax_errors); i++) {
		const char *form = strstr(syntax_errors[i].remedy, "as in ");
		size_t len;

		if (!form)
			continue;
		form += strlen("as in ");
		len = strcspn(form, " ");
		is_accepted(form[word_len(form, "")] == '=' ? "foo," : "", form, len);
		examples++;
	}
	assert_int_equal(examples, 12);

	choices_are_accepted("foo:");
	choices_are_accepted("foo,record=");
	choices_are_accepted("foo,rearm=");
	choices_are_accepted("foo,action=");
	choices_are_accepted("foo,enabled=");
	refused_as("foo,while=", "q", "unknown value for while");
	assert_string_equal(why.remedy, "use free or live");
	refused_as("foo,", "q=1", "unknown option");
	for (i = 0; i < ARRAY_SIZE(spec_options); i++)
		assert_non_null(strstr(why.remedy, spec_options[i].key));
}

static void arrows(void **state)
{
	reads_as("acme:priv->0x10->8/4:w", "acme:priv->16->8/4:w");
	reads_as("snd-pcm:p+8->0,follow=once", "snd_pcm:p+0x8->0:rw,follow=once");
	reads_as("acme:p->8,follow=live", "acme:p->8:rw");
	reads_as("0xffff0000->3:r", "0xffff0000->3:r");
	reads_as("p->0->0->0->0->0->0->0->1", "p->0->0->0->0->0->0->0->1:rw");

	refused("p->0->0->0->0->0->0->0->0->", "0", HWBP_SYNTAX_ARROWS_MANY);
	refused("p->", "ring", HWBP_SYNTAX_ARROW);
	refused("p->", "", HWBP_SYNTAX_ARROW);
	refused("p->", "0x40000000", HWBP_SYNTAX_ARROW);
	refused("p->", "12->8", HWBP_SYNTAX_ARROW_UNALIGNED);
	refused("p->8:", "x", HWBP_SYNTAX_ARROW_X);
	refused_as("p->8,follow=", "twice", "unknown value for follow");
	refused_as("p,follow=", "once", "the target has no ->");
	choices_are_accepted("p->8,follow=");
}

static void scopes(void **state)
{
	reads_as("arg2+8/8:w,during=acme_xmit", "arg2+0x8/8:w,during=acme_xmit");
	assert_int_equal(spec.base, HWBP_BASE_ARGUMENT);
	assert_int_equal(spec.argument, 1);
	reads_as("canary:w,cpus=caller,objects=2,during=a-b:f",
		 "canary:w,during=a_b:f,objects=2,cpus=caller");
	reads_as("retval->8,follow=once,hold=50MS,until=g,from=f",
		 "retval->8:rw,from=f,until=g,hold=50ms,follow=once");
	assert_int_equal(spec.hold_ns, 50000000);
	parse("arg2");
	assert_int_equal(spec.base, HWBP_BASE_FIXED);

	refused("", "jiffies,during=f", HWBP_SYNTAX_DURING_BASE);
	refused("", "arg9,during=f", HWBP_SYNTAX_DURING_BASE);
	refused("", "retval,during=f", HWBP_SYNTAX_DURING_BASE);
	refused("", "sp,from=f", HWBP_SYNTAX_FROM_BASE);
	refused("", "arg1->8,during=f", HWBP_SYNTAX_NEEDS_ONCE);
	refused("", "arg1+0x40000000,during=f", HWBP_SYNTAX_OBJECT_OFFSET);
	refused("", "sp+8->0,follow=once,during=f", HWBP_SYNTAX_ARROW_IN_FRAME);
	refused_as("retval,from=f,until_arg=", "2", "until_arg says");
	reads_as("retval,until_arg=2,until=g,from=f", "retval:rw,from=f,until=g,until_arg=2");
	refused("arg1:", "x,during=f", HWBP_SYNTAX_ARROW_X);
	refused("arg1,during=f,from=", "g", HWBP_SYNTAX_TWO_SCOPES);
	refused_as("arg1,during=f,until=", "g", "this option goes with from, or");
	refused_as("arg1,during=f,hold=", "1s", "this option goes with from or while");
	refused_as("arg1,from=f,cpus=", "caller", "cpus=caller goes with during");
	refused_as("foo,objects=", "2", "this option goes with during");
	refused_as("arg1,during=f,objects=", "17", "not a number of objects");
	refused("arg1,during=m:", "0f", HWBP_SYNTAX_FUNCTION);
	refused("arg1,from=f,hold=", "50", HWBP_SYNTAX_DURATION);
	refused("arg1,from=f,hold=", "0s", HWBP_SYNTAX_DURATION);
	refused("arg1,from=f,hold=", "99999999999999999999999s", HWBP_SYNTAX_DURATION);
}

static void slab_caches(void **state)
{
	reads_as("slab:kmalloc-256+8/8:w,by=a+b,hold=1s,while=free",
		 "slab:kmalloc-256+0x8/8:w,while=free,by=a+b,hold=1s");
	assert_string_equal(spec.symbol, "kmalloc-256");
	reads_as("slab:9p-fcall-cache while=LIVE", "slab:9p-fcall-cache:rw,while=live");
	reads_as("slab:word:w # while=free", "slab:word:w");
	assert_string_equal(spec.module, "slab");

	refused("", "jiffies,while=free", HWBP_SYNTAX_WHILE_BASE);
	refused("", "slab:a+8->8,while=free", HWBP_SYNTAX_WHILE_BASE);
	refused("slab:", "a->8,while=free", HWBP_SYNTAX_CACHE);
	refused_as("slab:a,while=", "dead", "unknown value for while");
	refused("slab:a,from=f,while=", "free", HWBP_SYNTAX_TWO_SCOPES);
	refused_as("foo,by=", "f", "this option goes with while");
}

static void heaps(void **state)
{
	reads_as("HEAP:snd-pcm", "heap:snd_pcm:rw");
	assert_int_equal(spec.base, HWBP_BASE_HEAP);
	assert_string_equal(spec.module, "snd_pcm");
	assert_int_equal(spec.arena + spec.size_min + spec.size_max + spec.len, 0);
	reads_as("heap:sg:w,size=0xc0", "heap:sg:w,size=192");
	reads_as("heap:9p,share=no,rearm=step", "heap:9p:rw,rearm=step");
	reads_as("heap:vmlinux,arena=16m,size=64-4096,by=f",
		 "heap:vmlinux:rw,by=f,size=64-4K,arena=16M");
	assert_int_equal(spec.arena, 16 << 20);
	assert_int_equal(spec.size_min, 64);
	assert_int_equal(spec.size_max, 4096);
	reads_as("heap:acme+8/4:w,by=f,while=live", "heap:acme+0x8/4:w,while=live,by=f");

	refused("heap:", ",by=f", HWBP_SYNTAX_HEAP_MODULE);
	refused("", "heap:vmlinux", HWBP_SYNTAX_HEAP_BY);
	refused("", "heap:acme+0", HWBP_SYNTAX_HEAP_FIELD);
	refused("heap:acme/", "4", HWBP_SYNTAX_HEAP_FIELD);
	refused_as("heap:acme,arena=", "512K", "not a size that an arena");
	refused_as("heap:acme,arena=", "3M", "not a size that an arena");
	refused_as("heap:acme,arena=", "512M", "not a size that an arena");
	refused_as("heap:acme,size=", "0", "not a size");
	refused_as("heap:acme,size=8-", "7", "not a size");
	refused_as("foo,arena=", "1M", "this option goes with heap:");
	refused_as("foo,size=", "4", "this option goes with heap:");
}

static void what_a_heap_watch_cannot_have(void **state)
{
	refused("", "heap:acme->8", HWBP_SYNTAX_HEAP_ARROW);
	refused("heap:acme:", "x", HWBP_SYNTAX_ARROW_X);
	refused_as("heap:acme,while=", "free", "while=free does not go with a heap watch");
	refused_as("heap:acme,objects=", "2", "objects does not go");
	refused_as("heap:acme,while=live,hold=", "1s", "hold does not go");
	refused_as("heap:acme,cpus=", "0", "cpus does not go");
	refused_as("heap:acme,cpus=", "caller", "cpus does not go");
	refused_as("heap:acme,during=", "f", "during does not go");
	refused_as("heap:acme,from=", "f", "from does not go");
	refused_as("heap:acme,until=", "f", "this option goes with from");
	refused_as("heap:acme,share=", "yes", "share=yes does not go");
	refused_as("heap:acme,aliases=", "all", "aliases=all does not go");
	refused_as("heap:acme,rearm=", "irq_work", "rearm=irq_work does not go");
}

static void modules_named_as_keywords(void **state)
{
	reads_as("mem:heap:count", "mem:heap:count:rw");
	assert_int_equal(spec.base, HWBP_BASE_FIXED);
	reads_as("count[user]:w", "mem:user:count:w");
	reads_as("mem:percpu:k+0", "mem:percpu:k:rw");
	reads_as("heap:w", "heap:w");
	assert_string_equal(spec.symbol, "heap");
	reads_as("user/4:r", "user/4:r");
	reads_as("heap-2:count", "heap_2:count:rw");
	refused("user:", "count", HWBP_SYNTAX_USER);
	refused("percpu:", "count/4", HWBP_SYNTAX_PERCPU);
}

static void conditions(void **state)
{
	reads_as("foo/32:w,if=CHANGED", "foo/32:w,if=changed");
	reads_as("foo,if=new==0xDEADBEEF", "foo:rw,if=new==0xdeadbeef");
	reads_as("foo,if=OLD!=0x10", "foo:rw,if=old!=16");
	reads_as("foo,if=new&16", "foo:rw,if=new&0x10");
	reads_as("foo,if=new>-0x8000000000000000", "foo:rw,if=new>-9223372036854775808");
	parse("foo,if=new<0");
	assert_true(spec.condition.is_signed);
	parse("foo,if=new<1");
	assert_false(spec.condition.is_signed);

	refused("foo,if=", "value==1", HWBP_SYNTAX_CONDITION);
	refused("foo,if=new", "=1", HWBP_SYNTAX_CONDITION);
	refused("foo,if=new>", "=1", HWBP_SYNTAX_CONDITION_NUMBER);
	refused("foo,if=new<-", "0x8000000000000001", HWBP_SYNTAX_CONDITION_NUMBER);
	refused("foo:x,if=", "new==1", HWBP_SYNTAX_CONDITION_X);
	refused("foo:r,if=", "changed", HWBP_SYNTAX_CONDITION_R);
	refused("foo/9,if=", "new==1", HWBP_SYNTAX_CONDITION_WIDE);
}

static void conditions_on_arguments(void **state)
{
	reads_as("f:x,if=ARG1==0xffff000003a1c000", "f:x,if=arg1==0xffff000003a1c000");
	reads_as("f:x,if=arg8<0", "f:x,if=arg8<0");
	assert_int_equal(spec.condition.argument, 8);
	assert_true(spec.condition.is_signed);
	refused("f:x,if=arg", "0==1", HWBP_SYNTAX_CONDITION);
	refused("f:x,if=arg", "9==1", HWBP_SYNTAX_CONDITION);
	refused("f:x,if=arg1", "", HWBP_SYNTAX_CONDITION);
	refused("f:x,if=arg1==", "jiffies", HWBP_SYNTAX_CONDITION_NUMBER);
	refused("foo:w,if=", "arg1==1", HWBP_SYNTAX_CONDITION_DATA);
}

static void percpu_and_user_targets(void **state)
{
	reads_as("PERCPU:0x1f2c0+8/4:w", "percpu:0x1f2c0+0x8/4:w");
	assert_int_equal(spec.base, HWBP_BASE_PERCPU);
	reads_as("user:1234:0xaaaab0001000+8/8:w", "user:1234:0xaaaab0001008/8:w");
	assert_int_equal(spec.base, HWBP_BASE_USER);
	assert_int_equal(spec.process, 1234);

	refused("percpu:", "4096", HWBP_SYNTAX_PERCPU);
	refused("user:", "0:0x1000", HWBP_SYNTAX_USER);
	refused("user:", "2147483648:0x1000", HWBP_SYNTAX_USER);
	refused("user:1", ":1000", HWBP_SYNTAX_USER);
	refused("", "user:1:0x", HWBP_SYNTAX_ADDRESS);
	refused("", "percpu:0x1000->8", HWBP_SYNTAX_MAPPINGS_BASE);
	refused("", "user:1:0x1000:x", HWBP_SYNTAX_MAPPINGS_BASE);
	refused("", "user:1:0x1000,during=f", HWBP_SYNTAX_MAPPINGS_BASE);
	refused("percpu:0x1000,aliases=", "all", HWBP_SYNTAX_ALIASES_BASE);
	refused_as("percpu:0x1000,until=", "f", "this option goes with from, or");
	refused_as("user:1:0x1000,objects=", "2", "this option goes with during");
}

static void arrays_of_pointers(void **state)
{
	reads_as("acme:ports[200]->8/4:w", "acme:ports[*200]->8/4:w");
	assert_int_equal(spec.nr_elements, 200);
	reads_as("acme:p[*0x400]->0,objects=1", "acme:p[*1024]->0:rw,objects=1");
	reads_as("hub+16[1]->8,follow=once", "hub+0x10[*1]->8:rw,follow=once");
	reads_as("0x1000+8[4]->8", "0x1008[*4]->8:rw");
	reads_as("ports[4]->8[9p]", "9p:ports[*4]->8:rw");

	refused("ports[", "0]->8", HWBP_SYNTAX_ELEMENTS);
	refused("ports[", "1025]->8", HWBP_SYNTAX_ELEMENTS);
	refused("ports[*", "]->8", HWBP_SYNTAX_ELEMENTS);
	refused("ports[4]->", "speed", HWBP_SYNTAX_ARROW);
	refused("ports[4]->8:", "x", HWBP_SYNTAX_ARROW_X);
	refused("", "ports[4]->8->0", HWBP_SYNTAX_ARRAY_BASE);
	refused("", "0x1000[4]->8,until=f", HWBP_SYNTAX_ARRAY_BASE);
	refused("", "arg1[4]->8,during=f", HWBP_SYNTAX_ARRAY_BASE);
	refused("", "percpu:0x1000[4]->8", HWBP_SYNTAX_ARRAY_BASE);
}

static void locks(void **state)
{
	static const char cause[] = "not a kind of lock";

	reads_as("n,unlocked=SPINLOCK:my-drv:l+0x10", "n:rw,unlocked=spinlock:my_drv:l+16");
	reads_as("n,unlocked=raw_spinlock:0x1000+8", "n:rw,unlocked=raw_spinlock:0x1008");
	reads_as("p->8,unlocked=mutex:object", "p->8:rw,unlocked=mutex:object");
	reads_as("arg1,during=f,unlocked=rwsem:object+8",
		 "arg1:rw,during=f,unlocked=rwsem:object+8");
	assert_true(spec.lock.in_object);
	reads_as("m:s+8,unlocked=mutex:object+24", "m:s+0x8:rw,unlocked=mutex:m:s+24");
	reads_as("0x1000+8,unlocked=mutex:object+24", "0x1008:rw,unlocked=mutex:0x1018");
	reads_as("n,unlocked=mutex:object:l", "n:rw,unlocked=mutex:object:l");
	reads_as("n,unlocked=mutex:objects", "n:rw,unlocked=mutex:objects");

	refused_as("n,unlocked=", "l", cause);
	refused_as("n,unlocked=", "rwlock:l", cause);
	refused_as("n,unlocked=mutex:", "", cause);
	refused_as("n,unlocked=mutex:l+", "0x40000000", cause);
	refused_as("n,unlocked=mutex:0xffffffffffffffff+", "1", cause);
	refused("f:x,unlocked=", "mutex:object", HWBP_SYNTAX_LOCK_OBJECT);
	refused("percpu:0x1000,unlocked=", "mutex:object", HWBP_SYNTAX_LOCK_OBJECT);
	refused("sp,during=f,unlocked=", "mutex:object", HWBP_SYNTAX_LOCK_OBJECT);
	refused("0xfffffffffffffff0,unlocked=", "mutex:object+16", HWBP_SYNTAX_LOCK_OBJECT);
}

static void polling(void **state)
{
	reads_as("ring/256:w,poll=100us", "ring/256:w,poll=100us");
	assert_int_equal(spec.poll_ns, 100000);
	refused("ring,poll=", "1", HWBP_SYNTAX_DURATION);
	refused_as("heap:acme,poll=", "1ms", "poll does not go");
}

static void ignored_functions(void **state)
{
	parse("foo,ignore=a+b+c+d+e+f+g+h+i+j+k+l+m+n+o+p");
	refused("foo,ignore=a+b+c+d+e+f+g+h+i+j+k+l+m+n+o+p+", "q", HWBP_SYNTAX_IGNORE_MANY);
	refused("foo,ignore=a+", "", HWBP_SYNTAX_IGNORE);
	refused("foo,ignore=memcpy+", "0x3c", HWBP_SYNTAX_IGNORE);
}

static void longest_watch(void **state)
{
	const char *prefix = "foo:w,name=n,ignore=";
	size_t room = HWBP_LINE_MAX - strlen("add ") - strlen(prefix);

	parse(padded(prefix, room));
	assert_null(spec_flaw(&spec));
	refused(prefix, padded("", room + 1), HWBP_SYNTAX_WATCH_LONG);
	refused(padded("", HWBP_LINE_MAX), "q", HWBP_SYNTAX_LINE_LONG);
}

static void formatting_into_too_little(void **state)
{
	char small[8];

	parse("mod:symbol+4/2:w");
	assert_int_equal(hwbp_spec_format_target(&spec, small, sizeof(small)), 14);
	assert_string_equal(small, "mod:sym");
}

static void ranges(void **state)
{
	reads_as("foo/33:w", "foo/33:w");
	reads_as("foo/64k:w", "foo/64K:w");
	reads_as("foo/1536K:w", "foo/1536K:w");
	reads_as("foo/2G:w", "foo/2048M:w");
	reads_as("foo/4096:w,if=new==1", "foo/4K:w,if=new==1");
	refused("foo/", "0K", HWBP_SYNTAX_LEN);
	refused("foo/", "K", HWBP_SYNTAX_LEN);
	refused("foo/", "4KB", HWBP_SYNTAX_LEN);
	refused("foo/", "2049M", HWBP_SYNTAX_LEN);
	refused("foo/", "18014398509481985K", HWBP_SYNTAX_LEN);
}

static void mappings_and_turns(void **state)
{
	reads_as("PHYS:0x9000000+24/4:w,objects=2", "phys:0x9000018/4:w,objects=2");
	reads_as("phys:foo", "phys:foo:rw");
	assert_string_equal(spec.module, "phys");
	reads_as("foo,share=yes,aliases=all", "foo:rw,aliases=all,share=yes");
	reads_as("foo,share=no,aliases=none", "foo:rw");
	refused("phys:", "9000000", HWBP_SYNTAX_ADDRESS);
	refused("", "phys:0x1000->8", HWBP_SYNTAX_MAPPINGS_BASE);
	refused("foo:x,aliases=", "all", HWBP_SYNTAX_MAPPINGS_BASE);
	refused_as("foo,aliases=", "yes", "unknown value for aliases");
	refused_as("foo,share=", "all", "unknown value for share");
	reads_as("foo,dump=oops,ignore_caller=c,caller=m:a+b,record=regs",
		 "foo:rw,record=regs,caller=m:a+b,ignore_caller=c,dump=oops");
	refused_as("foo,dump=", "always", "unknown value for dump");
	refused_as("foo,record=count,dump=", "oops", "record=count keeps no hits");
}

static void an_address_with_an_end(void **state)
{
	reads_as("0x1000+8->16:w,until=f", "0x1000+0x8->16:w,until=f");
	assert_int_equal(spec.object, 0x1000);
	reads_as("0x1000+8:w", "0x1008:w");
	refused_as("foo,until=", "f", "this option goes with from, or");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(defaults),
		cmocka_unit_test(every_field),
		cmocka_unit_test(columns),
		cmocka_unit_test(addresses),
		cmocka_unit_test(symbols),
		cmocka_unit_test(lengths),
		cmocka_unit_test(mistyped_access_is_no_module),
		cmocka_unit_test(perf_events),
		cmocka_unit_test(separators_and_case),
		cmocka_unit_test(choices_and_numbers),
		cmocka_unit_test(names),
		cmocka_unit_test(cpu_lists),
		cmocka_unit_test(task_names),
		cmocka_unit_test(quoted_task_names),
		cmocka_unit_test(frames_of_stack_traces),
		cmocka_unit_test(remedies_suggest_what_is_accepted),
		cmocka_unit_test(arrows),
		cmocka_unit_test(scopes),
		cmocka_unit_test(slab_caches),
		cmocka_unit_test(heaps),
		cmocka_unit_test(what_a_heap_watch_cannot_have),
		cmocka_unit_test(modules_named_as_keywords),
		cmocka_unit_test(ranges),
		cmocka_unit_test(mappings_and_turns),
		cmocka_unit_test(an_address_with_an_end),
		cmocka_unit_test(conditions),
		cmocka_unit_test(conditions_on_arguments),
		cmocka_unit_test(percpu_and_user_targets),
		cmocka_unit_test(arrays_of_pointers),
		cmocka_unit_test(locks),
		cmocka_unit_test(polling),
		cmocka_unit_test(ignored_functions),
		cmocka_unit_test(longest_watch),
		cmocka_unit_test(formatting_into_too_little),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
