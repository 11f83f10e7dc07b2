// SPDX-License-Identifier: GPL-2.0
/* Writing a watch out again, without the options that have their default. Pure code. */
#include <linux/kernel.h>

#include "spec_syntax.h"
#include "textbuf.h"

const char *hwbp_access_name(enum hwbp_access access)
{
	static const char *const names[] = {
		[HWBP_ACCESS_R] = "r",
		[HWBP_ACCESS_W] = "w",
		[HWBP_ACCESS_RW] = "rw",
		[HWBP_ACCESS_X] = "x",
	};

	return names[access];
}

const char *hwbp_record_name(enum hwbp_record record)
{
	return hwbp_record_words[record];
}

const char *hwbp_rearm_name(enum hwbp_rearm rearm)
{
	return hwbp_rearm_words[rearm];
}

static void put_base(struct hwbp_textbuf *text, const struct hwbp_spec *spec)
{
	unsigned long start = spec->offset;

	if (spec->symbol[0] || hwbp_spec_is_mortal(spec))
		start = spec->object;

	if (spec->base == HWBP_BASE_SLAB)
		hwbp_textbuf_printf(text, "slab:");
	if (spec->base == HWBP_BASE_PHYS)
		hwbp_textbuf_printf(text, "phys:");

	if (spec->symbol[0])
		hwbp_textbuf_printf(text, "%s%s%s", spec->module, spec->module[0] ? ":" : "",
				    spec->symbol);
	else
		hwbp_textbuf_printf(text, "0x%lx", start);
	if (spec->offset != start)
		hwbp_textbuf_printf(text, "+0x%lx", spec->offset - start);
}

static void put_len(struct hwbp_textbuf *text, unsigned int len)
{
	if (len % (1 << 10))
		hwbp_textbuf_printf(text, "/%u", len);
	else if (len % (1 << 20))
		hwbp_textbuf_printf(text, "/%uK", len >> 10);
	else if (len)
		hwbp_textbuf_printf(text, "/%uM", len >> 20);
}

static void put_target(struct hwbp_textbuf *text, const struct hwbp_spec *spec)
{
	unsigned int i;

	put_base(text, spec);
	for (i = 0; i < spec->nr_arrows; i++)
		hwbp_textbuf_printf(text, "->%u", spec->arrows[i]);
}

static void put_cpus(struct hwbp_textbuf *text, const struct cpumask *cpus)
{
	const char *before = ",cpus=";
	unsigned int cpu;

	for (cpu = 0; cpu < nr_cpu_ids; cpu++) {
		unsigned int first = cpu;

		if (!cpumask_test_cpu(cpu, cpus))
			continue;
		while (cpu + 1 < nr_cpu_ids && cpumask_test_cpu(cpu + 1, cpus))
			cpu++;
		hwbp_textbuf_printf(text, "%s%u", before, first);
		if (cpu > first)
			hwbp_textbuf_printf(text, "-%u", cpu);
		before = ",";
	}
}

static void put_comm(struct hwbp_textbuf *text, const char *comm)
{
	hwbp_textbuf_printf(text, ",comm=");
	for (; *comm; comm++) {
		unsigned char c = *comm;

		if (c <= ' ' || c > '~' || strchr("\\\"'`=,", c) ||
		    (c == '^' && comm[1] == '['))
			hwbp_textbuf_printf(text, "\\x%02x", c);
		else
			hwbp_textbuf_printf(text, "%c", c);
	}
}

static void put_condition(struct hwbp_textbuf *text, const struct hwbp_condition *condition)
{
	const char *test = hwbp_test_words[condition->test];

	if (condition->test == HWBP_TEST_CHANGED) {
		hwbp_textbuf_printf(text, ",if=%s", test);
		return;
	}
	hwbp_textbuf_printf(text, ",if=%s%s", condition->on_old ? "old" : "new", test);
	if (condition->is_signed ||
	    (condition->test != HWBP_TEST_AND && condition->number <= U16_MAX))
		hwbp_textbuf_printf(text, "%lld", (s64)condition->number);
	else
		hwbp_textbuf_printf(text, "0x%llx", condition->number);
}

static void put_function(struct hwbp_textbuf *text, const char *option,
			 const struct hwbp_function *function)
{
	if (function->name[0])
		hwbp_textbuf_printf(text, ",%s=%s%s%s", option, function->module,
				    function->module[0] ? ":" : "", function->name);
}

static void put_scope(struct hwbp_textbuf *text, const struct hwbp_spec *spec)
{
	put_function(text, spec->when == HWBP_WHEN_FROM ? "from" : "during", &spec->function);
	put_function(text, "until", &spec->until);
	if (spec->until_arg)
		hwbp_textbuf_printf(text, ",until_arg=%u", spec->until_arg);
	if (spec->base == HWBP_BASE_SLAB)
		hwbp_textbuf_printf(text, ",while=%s",
				    spec->when == HWBP_WHEN_FREE ? "free" : "live");
	if (spec->by[0])
		hwbp_textbuf_printf(text, ",by=%s", spec->by);
	if (spec->objects)
		hwbp_textbuf_printf(text, ",objects=%u", spec->objects);
	if (spec->hold)
		hwbp_textbuf_printf(text, ",hold=%u%s", spec->hold,
				    hwbp_time_units[spec->hold_unit].name);
	if (spec->on_caller)
		hwbp_textbuf_printf(text, ",cpus=caller");
}

static void put_options(struct hwbp_textbuf *text, const struct hwbp_spec *spec)
{
	put_scope(text, spec);
	if (spec->name[0])
		hwbp_textbuf_printf(text, ",name=%s", spec->name);
	if (spec->record != HWBP_RECORD_STACK)
		hwbp_textbuf_printf(text, ",record=%s", hwbp_record_words[spec->record]);
	if (spec->rearm != HWBP_REARM_AUTO)
		hwbp_textbuf_printf(text, ",rearm=%s", hwbp_rearm_words[spec->rearm]);
	if (spec->has_cpus)
		put_cpus(text, &spec->cpus);
	if (spec->has_pid)
		hwbp_textbuf_printf(text, ",pid=%d", spec->pid);
	if (spec->has_comm)
		put_comm(text, spec->comm);
	if (spec->condition.test != HWBP_TEST_NONE)
		put_condition(text, &spec->condition);
	if (spec->ignore[0])
		hwbp_textbuf_printf(text, ",ignore=%s", spec->ignore);
	if (spec->caller[0])
		hwbp_textbuf_printf(text, ",caller=%s", spec->caller);
	if (spec->ignore_caller[0])
		hwbp_textbuf_printf(text, ",ignore_caller=%s", spec->ignore_caller);
	if (spec->limit)
		hwbp_textbuf_printf(text, ",limit=%llu", spec->limit);
	if (spec->rate == HWBP_RATE_OFF)
		hwbp_textbuf_printf(text, ",rate=off");
	else if (spec->rate != HWBP_RATE_DEFAULT)
		hwbp_textbuf_printf(text, ",rate=%u", spec->rate);
	if (spec->action != HWBP_ACTION_NONE)
		hwbp_textbuf_printf(text, ",action=%s", hwbp_action_words[spec->action]);
	if (spec->follow != HWBP_FOLLOW_LIVE)
		hwbp_textbuf_printf(text, ",follow=%s", hwbp_follow_words[spec->follow]);
	if (spec->aliases)
		hwbp_textbuf_printf(text, ",aliases=all");
	if (spec->takes_turns)
		hwbp_textbuf_printf(text, ",share=yes");
	if (spec->dumps)
		hwbp_textbuf_printf(text, ",dump=oops");
	if (spec->disabled)
		hwbp_textbuf_printf(text, ",enabled=no");
}

int hwbp_spec_format_target(const struct hwbp_spec *spec, char *buf, size_t size)
{
	struct hwbp_textbuf text = { .buf = buf, .size = size };

	put_target(&text, spec);
	return text.len;
}

int hwbp_spec_format(const struct hwbp_spec *spec, char *buf, size_t size)
{
	struct hwbp_textbuf text = { .buf = buf, .size = size };

	/* A module or symbol of this name would be taken for perf's prefix. */
	if (spec->base == HWBP_BASE_FIXED &&
	    !strcasecmp(spec->module[0] ? spec->module : spec->symbol, "mem"))
		hwbp_textbuf_printf(&text, "mem:");
	put_target(&text, spec);
	put_len(&text, spec->len);
	hwbp_textbuf_printf(&text, ":%s", hwbp_access_name(spec->access));
	put_options(&text, spec);
	return text.len;
}
