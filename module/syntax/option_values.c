// SPDX-License-Identifier: GPL-2.0
/* Reading and writing the types of value that options have, but for the filters'. Pure code. */
#include "option.h"

#define DURATION_COUNT_MAX	1000000

static void store_number(struct hwbp_spec *spec, const struct hwbp_option *option, u64 number)
{
	void *field = (void *)spec + option->field;

	if (option->size == sizeof(bool))
		*(bool *)field = number;
	else if (option->size == sizeof(u32))
		*(u32 *)field = number;
	else
		*(u64 *)field = number;
}

u64 hwbp_option_number(const struct hwbp_option *option, const struct hwbp_spec *spec)
{
	const void *field = (const void *)spec + option->field;

	if (option->size == sizeof(bool))
		return *(const bool *)field;
	return option->size == sizeof(u32) ? *(const u32 *)field : *(const u64 *)field;
}

static int parse_choice(struct hwbp_parser *p, const struct hwbp_option *option)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(option->words); i++) {
		if (option->words[i] && skip_value(p, option->words[i])) {
			store_number(p->spec, option, i);
			return 0;
		}
	}
	return hwbp_reject_word(p, "value for ", option->key, option->words, i);
}

static void put_choice(struct hwbp_textbuf *text, const struct hwbp_option *option,
		       const struct hwbp_spec *spec)
{
	const u64 choice = hwbp_option_number(option, spec);

	if (choice && option->words[choice])
		hwbp_textbuf_printf(text, ",%s=%s", option->key, option->words[choice]);
}

const struct hwbp_value_type hwbp_choice_type = { parse_choice, put_choice };

static int parse_number(struct hwbp_parser *p, const struct hwbp_option *option)
{
	u64 number = option->word_value;

	if (!(option->words[0] && skip_value(p, option->words[0])) &&
	    !hwbp_take_number(p, option->least, option->most, &number))
		return reject_value(p, p->at, option);
	store_number(p->spec, option, number);
	return 0;
}

static void put_number(struct hwbp_textbuf *text, const struct hwbp_option *option,
		       const struct hwbp_spec *spec)
{
	const u64 number = hwbp_option_number(option, spec);

	if (number && number == option->word_value)
		hwbp_textbuf_printf(text, ",%s=%s", option->key, option->words[0]);
	else if (number)
		hwbp_textbuf_printf(text, ",%s=%llu", option->key, number);
}

const struct hwbp_value_type hwbp_number_type = { parse_number, put_number };

static int parse_power_of_two(struct hwbp_parser *p, const struct hwbp_option *option)
{
	const char *start = p->at;
	u64 bytes;

	if (!hwbp_take_bytes(p, &bytes) || bytes < option->least || bytes > option->most ||
	    hweight64(bytes) != 1)
		return reject_value(p, start, option);
	store_number(p->spec, option, bytes);
	return 0;
}

static void put_size(struct hwbp_textbuf *text, const struct hwbp_option *option,
		     const struct hwbp_spec *spec)
{
	if (!hwbp_option_number(option, spec))
		return;
	hwbp_textbuf_printf(text, ",%s=", option->key);
	hwbp_put_bytes(text, hwbp_option_number(option, spec));
}

const struct hwbp_value_type hwbp_power_of_two_type = { parse_power_of_two, put_size };

/* N or A-B. The field has the least size, and the second one the most. */
static int parse_sizes(struct hwbp_parser *p, const struct hwbp_option *option)
{
	const char *start = p->at;
	u64 least, most;

	if (!hwbp_take_bytes(p, &least))
		return reject_value(p, start, option);
	most = least;
	if (skip_text(p, "-")) {
		start = p->at;
		if (!hwbp_take_bytes(p, &most) || most < least)
			return reject_value(p, start, option);
	}
	store_number(p->spec, option, least);
	*(unsigned int *)((void *)p->spec + option->second) = most;
	return 0;
}

static void put_sizes(struct hwbp_textbuf *text, const struct hwbp_option *option,
		      const struct hwbp_spec *spec)
{
	const unsigned int *most = (const void *)spec + option->second;

	put_size(text, option, spec);
	if (*most != hwbp_option_number(option, spec)) {
		hwbp_textbuf_printf(text, "-");
		hwbp_put_bytes(text, *most);
	}
}

const struct hwbp_value_type hwbp_sizes_type = { parse_sizes, put_sizes };

static const struct {
	const char *name;
	u32 ns;
} time_units[] = { { "s", 1000000000 }, { "ms", 1000000 }, { "us", 1000 } };

/* The field has nanoseconds, and the second one the count and the unit, as they were written. */
static int parse_duration(struct hwbp_parser *p, const struct hwbp_option *option)
{
	struct hwbp_duration *written = (void *)p->spec + option->second;
	size_t i, digits = strspn(p->at, HWBP_DECIMAL_DIGITS);
	u64 count = 0;

	for (i = 0; i < digits && count <= DURATION_COUNT_MAX; i++)
		count = count * 10 + (p->at[i] - '0');
	for (i = 0; i < ARRAY_SIZE(time_units) && count && count <= DURATION_COUNT_MAX; i++) {
		if (hwbp_is_keyword(p->at + digits, value_len(p) - digits, time_units[i].name)) {
			*written = (struct hwbp_duration){ count, i };
			store_number(p->spec, option, count * time_units[i].ns);
			p->at += value_len(p);
			return 0;
		}
	}
	return reject(p, HWBP_SYNTAX_DURATION);
}

static void put_duration(struct hwbp_textbuf *text, const struct hwbp_option *option,
			 const struct hwbp_spec *spec)
{
	const struct hwbp_duration *written = (const void *)spec + option->second;

	if (written->count)
		hwbp_textbuf_printf(text, ",%s=%u%s", option->key, written->count,
				    time_units[written->unit].name);
}

const struct hwbp_value_type hwbp_duration_type = { parse_duration, put_duration };

static int parse_function(struct hwbp_parser *p, const struct hwbp_option *option)
{
	return hwbp_parse_function(p, (void *)p->spec + option->field);
}

static void put_function(struct hwbp_textbuf *text, const struct hwbp_option *option,
			 const struct hwbp_spec *spec)
{
	const struct hwbp_function *function = (const void *)spec + option->field;

	if (function->name[0] && (!option->scope || option->scope == spec->when))
		hwbp_textbuf_printf(text, ",%s=%s%s%s", option->key, function->module,
				    function->module[0] ? ":" : "", function->name);
}

const struct hwbp_value_type hwbp_function_type = { parse_function, put_function };

static void put_text(struct hwbp_textbuf *text, const struct hwbp_option *option,
		     const struct hwbp_spec *spec)
{
	const char *field = (const char *)spec + option->field;

	if (*field)
		hwbp_textbuf_printf(text, ",%s=%s", option->key, field);
}

static int parse_functions(struct hwbp_parser *p, const struct hwbp_option *option)
{
	char module[HWBP_MODULE_SIZE];
	const char *start = p->at;
	unsigned int count = 0;

	do {
		size_t len;

		if (option->takes_modules && hwbp_parse_qualifier(p, module))
			return p->why->err;
		len = symbol_len(p->at);
		if (!len || strspn(p->at, HWBP_DECIMAL_DIGITS))
			return reject(p, HWBP_SYNTAX_IGNORE);
		if (++count > HWBP_IGNORE_MAX)
			return reject(p, HWBP_SYNTAX_IGNORE_MANY);
		p->at += len;
	} while (skip_text(p, "+"));
	/* It is a part of a line, so it fits. */
	memcpy((char *)p->spec + option->field, start, p->at - start);
	return 0;
}

const struct hwbp_value_type hwbp_functions_type = { parse_functions, put_text };

static int parse_name(struct hwbp_parser *p, const struct hwbp_option *option)
{
	return hwbp_parse_name(p, value_len(p), p->spec->name);
}

const struct hwbp_value_type hwbp_name_type = { parse_name, put_text };

static int parse_cpu(struct hwbp_parser *p, u64 least, u64 *cpu)
{
	const char *start = p->at;

	if (!hwbp_take_digits(p, 10, least, U64_MAX, cpu))
		return reject(p, HWBP_SYNTAX_CPUS);
	if (*cpu >= nr_cpu_ids)
		return hwbp_reject_at(p, start, HWBP_SYNTAX_NO_SUCH_CPU);
	return 0;
}

/* cpulist_parse() could neither place the caret nor tell where the list ends. */
static int parse_cpus(struct hwbp_parser *p, const struct hwbp_option *option)
{
	if (skip_value(p, "all"))
		return 0;
	p->spec->has_cpus = true;
	for (;;) {
		u64 first = 0, last;
		size_t gap;
		int err;

		err = parse_cpu(p, 0, &first);
		last = first;
		if (!err && skip_text(p, "-"))
			err = parse_cpu(p, first, &last);
		if (err)
			return err;
		for (; first <= last; first++)
			cpumask_set_cpu(first, &p->spec->cpus);
		gap = strspn(p->at, HWBP_SEPARATORS);
		if (!strspn(p->at + gap, HWBP_DECIMAL_DIGITS))
			return 0;
		p->at += gap;
	}
}

static void put_cpus(struct hwbp_textbuf *text, const struct hwbp_option *option,
		     const struct hwbp_spec *spec)
{
	const struct cpumask *cpus = &spec->cpus;
	const char *before = ",cpus=";
	unsigned int cpu;

	for (cpu = 0; spec->has_cpus && cpu < nr_cpu_ids; cpu++) {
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

const struct hwbp_value_type hwbp_cpus_type = { parse_cpus, put_cpus };
