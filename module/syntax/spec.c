// SPDX-License-Identifier: GPL-2.0
/*
 * The parser of a watch. Pure code.
 *
 *	[mem:]TARGET[->OFFSET]...[/LEN][:ACCESS][,OPTION=VALUE]...
 *
 * A target may be a frame of a stack trace: SYMBOL+OFFSET[/SIZE][ [MODULE]].
 * After "mem:" the rest of perf's syntax is taken too: a decimal address, /TERMS/ and modifiers.
 */
#include <linux/kernel.h>
#include <linux/overflow.h>

#include "hex.h"
#include "spec_syntax.h"

#define SEPARATORS	"," HWBP_BLANKS
#define DECIMAL_DIGITS	"0123456789"
#define HEX_DIGITS	DECIMAL_DIGITS "abcdefABCDEF"
#define PERF_MODIFIERS	"ukhpPGHSDIWebR"

struct parser {
	const char *line;
	const char *at;		/* the next character to read */
	bool perf;		/* the watch began with "mem:" */
	bool in_terms;		/* between the slashes of perf's /TERMS/ */
	unsigned int seen;	/* a bit for each option so far */
	struct hwbp_spec *spec;
	struct hwbp_refusal *why;
};

static unsigned int column_of(const struct parser *p)
{
	return p->at - p->line;
}

static int reject_at(const struct parser *p, const char *at, enum hwbp_syntax_error error)
{
	return hwbp_syntax_refuse_word(p->why, error, p->line, at - p->line);
}

static int reject(const struct parser *p, enum hwbp_syntax_error error)
{
	return reject_at(p, p->at, error);
}

/* Step over @text, in either case, if that is what comes next. */
static bool skip_text(struct parser *p, const char *text)
{
	size_t len = strlen(text);

	if (strncasecmp(p->at, text, len))
		return false;
	p->at += len;
	return true;
}

/* The length of the run of letters, digits, underscores and @extra characters at @s. */
static size_t word_len(const char *s, const char *extra)
{
	size_t len = 0;

	while (hwbp_is_word_char(s[len]) || (s[len] && strchr(extra, s[len])))
		len++;
	return len;
}

static size_t symbol_len(const char *s)
{
	return word_len(s, ".$");
}

/* What is left of an option's value. */
static size_t value_len(const struct parser *p)
{
	return strcspn(p->at, p->in_terms ? "/" SEPARATORS : SEPARATORS);
}

static bool skip_value(struct parser *p, const char *keyword)
{
	return hwbp_is_keyword(p->at, value_len(p), keyword) && skip_text(p, keyword);
}

/* Read a whole word as a number within bounds, or leave it unread. */
static bool take_digits(struct parser *p, unsigned int base, u64 least, u64 most, u64 *number)
{
	size_t i, len = word_len(p->at, "");
	u64 sum = 0;

	for (i = 0; i < len; i++) {
		unsigned int digit = hex_to_bin(p->at[i]);

		if (digit >= base || check_mul_overflow(sum, (u64)base, &sum) ||
		    check_add_overflow(sum, (u64)digit, &sum))
			return false;
	}
	if (!len || sum < least || sum > most)
		return false;
	p->at += len;
	*number = sum;
	return true;
}

/* Hexadecimal after 0x, else decimal: a leading zero does not mean octal. */
static bool take_number(struct parser *p, u64 least, u64 most, u64 *number)
{
	const char *start = p->at;

	if (take_digits(p, skip_text(p, "0x") ? 16 : 10, least, most, number))
		return true;
	p->at = start;
	return false;
}

/* The target */

static bool is_kallsyms_address(const char *s)
{
	size_t len = 2 * sizeof(long);

	return symbol_len(s) == len && strspn(s, HEX_DIGITS) == len;
}

/*
 * In A:B, is B meant as the access rather than as a symbol of module A? A mistyped access must not
 * become a watch that waits for a module for ever, so all that resembles one counts. A symbol of
 * that kind needs an offset or an access after it.
 */
static bool means_access(const struct parser *p, const char *s)
{
	static const char *const words[] = { "read", "write", "readwrite", "exec", "execute" };
	size_t i, len = symbol_len(s);
	const char *rest = s + len;

	if (*rest == '+' || !strncmp(rest, "->", 2))
		return false;
	if (*rest == '/')
		rest += 1 + word_len(rest + 1, "");
	if (*rest == ':' && strspn(rest + 1, "rwxRWX"))
		return false;
	for (i = 0; i < ARRAY_SIZE(words); i++) {
		if (hwbp_is_keyword(s, len, words[i]))
			return true;
	}
	return len <= 2 || strspn(s, "rwxRWX") == len ||
	       (p->perf && strspn(s, PERF_MODIFIERS) == len);
}

static int take_module(struct parser *p, size_t len)
{
	size_t i;

	if (len >= HWBP_MODULE_SIZE)
		return reject(p, HWBP_SYNTAX_MODULE_LONG);
	for (i = 0; i < len; i++)
		p->spec->module[i] = p->at[i] == '-' ? '_' : p->at[i];
	p->at += len;
	return 0;
}

static int parse_module(struct parser *p)
{
	size_t len = word_len(p->at, "-");
	int err;

	if (!len || p->at[len] != ':' || means_access(p, p->at + len + 1))
		return 0;
	err = take_module(p, len);
	p->at++;
	return err;
}

/* "[acme]" after a frame. The kernel may add a build ID, and hwbp ":unloaded". */
static int parse_module_tag(struct parser *p)
{
	const char *tag = p->at + strspn(p->at, HWBP_BLANKS);
	size_t len;
	int err;

	if (*tag != '[' || !p->spec->symbol[0])
		return 0;
	p->at = tag + 1;
	len = word_len(p->at, "-");
	if (!len || p->spec->module[0] || is_kallsyms_address(p->at) || skip_text(p, "0x"))
		return reject_at(p, tag + 1, HWBP_SYNTAX_MODULE_TAG);
	err = take_module(p, len);
	if (err)
		return err;
	if (!skip_text(p, ":unloaded"))
		p->at += strspn(p->at, " " HEX_DIGITS);
	return skip_text(p, "]") ? 0 : reject(p, HWBP_SYNTAX_MODULE_TAG);
}

static int parse_symbol(struct parser *p)
{
	size_t len = symbol_len(p->at);

	if (!len)
		return reject(p, HWBP_SYNTAX_TARGET);
	if (strspn(p->at, DECIMAL_DIGITS))
		return reject(p, HWBP_SYNTAX_BARE_NUMBER);
	if (len >= HWBP_SYMBOL_SIZE)
		return reject(p, HWBP_SYNTAX_SYMBOL_LONG);
	memcpy(p->spec->symbol, p->at, len);
	p->at += len;
	return 0;
}

static int parse_address(struct parser *p, unsigned int base)
{
	u64 address;

	if (!take_digits(p, base, 0, ULONG_MAX, &address))
		return reject_at(p, p->line + p->spec->column.target, HWBP_SYNTAX_ADDRESS);
	p->spec->offset = address;
	p->spec->object = address;
	return 0;
}

/* Without the option `while`, "slab:" is a module's name like any other. */
static bool has_while(const char *s)
{
	for (; *s && *s != '#'; s++) {
		if (strchr(SEPARATORS, *s) && !strncasecmp(s + 1, "while=", strlen("while=")))
			return true;
	}
	return false;
}

static int parse_cache(struct parser *p)
{
	size_t len = word_len(p->at, ".-");

	if (!len || len >= HWBP_FUNCTION_SIZE || p->at[len] == '>')
		return reject(p, HWBP_SYNTAX_CACHE);
	memcpy(p->spec->symbol, p->at, len);
	p->spec->base = HWBP_BASE_SLAB;
	p->at += len;
	return 0;
}

/* No symbol starts with a digit, so "phys:" is not a module's name here. */
static bool at_phys(const struct parser *p)
{
	return !strncasecmp(p->at, "phys:", strlen("phys:")) &&
	       strspn(p->at + strlen("phys:"), DECIMAL_DIGITS);
}

static int parse_base(struct parser *p)
{
	if (at_phys(p)) {
		p->at += strlen("phys:");
		p->spec->base = HWBP_BASE_PHYS;
		return skip_text(p, "0x") ? parse_address(p, 16) : reject(p, HWBP_SYNTAX_ADDRESS);
	}
	if (has_while(p->at) && skip_text(p, "slab:"))
		return parse_cache(p);
	if (p->at[0] == '(' && !strncmp(p->at + 1 + strspn(p->at + 1, "_"), "ptrval", 6))
		return reject(p, HWBP_SYNTAX_PTRVAL);
	if (skip_text(p, "0x") || is_kallsyms_address(p->at))
		return parse_address(p, 16);
	if (p->perf && symbol_len(p->at) && strspn(p->at, DECIMAL_DIGITS) == symbol_len(p->at))
		return parse_address(p, 10);
	return parse_module(p) ?: parse_symbol(p);
}

/* In "vfs_read+0x8/0x3a0" the last number is the function's size, which is not needed. */
static int skip_function_size(struct parser *p)
{
	const char *slash = p->at, *rest;
	u64 size;

	if (p->spec->symbol[0] && skip_text(p, "/0x") &&
	    take_digits(p, 16, p->spec->offset ?: 1, U32_MAX, &size)) {
		rest = p->at + strspn(p->at, HWBP_BLANKS);
		rest = *rest == '[' ? rest + strcspn(rest, "]") : p->at;
		if (!strncasecmp(rest + (*rest == ']'), ":x", 2))
			return 0;
		if (size > HWBP_VALUE_MAX && *rest != ':')
			return reject_at(p, slash + 1, HWBP_SYNTAX_FRAME);
	}
	p->at = slash;
	return 0;
}

static int parse_target(struct parser *p)
{
	struct hwbp_spec *spec = p->spec;
	u64 offset;
	int err;

	spec->column.target = column_of(p);
	err = parse_base(p);
	if (err || !skip_text(p, "+"))
		return err;
	if (!take_number(p, 0, ULONG_MAX - spec->offset, &offset))
		return reject(p, HWBP_SYNTAX_OFFSET);
	spec->offset += offset;
	return skip_function_size(p);
}

static int parse_arrows(struct parser *p)
{
	struct hwbp_spec *spec = p->spec;
	const char *start = NULL;
	u64 offset;

	while (skip_text(p, "->")) {
		if (spec->nr_arrows == HWBP_ARROWS_MAX)
			return reject(p, HWBP_SYNTAX_ARROWS_MANY);
		/* It is the offset of the pointer that this arrow follows. */
		if (start && spec->arrows[spec->nr_arrows - 1] % sizeof(long))
			return reject_at(p, start, HWBP_SYNTAX_ARROW_UNALIGNED);
		start = p->at;
		if (!take_number(p, 0, HWBP_ARROW_OFFSET_MAX, &offset))
			return reject(p, HWBP_SYNTAX_ARROW);
		spec->arrows[spec->nr_arrows++] = offset;
	}
	return 0;
}

static bool at_perf_terms(const struct parser *p)
{
	return p->perf && p->at[0] == '/' && !strspn(p->at + 1, DECIMAL_DIGITS);
}

/* "64K" and the like. */
static bool take_scaled(struct parser *p, u64 *bytes)
{
	static const char units[] = "KMG";
	size_t i, digits = strspn(p->at, DECIMAL_DIGITS);
	const char *unit = strchr(units, toupper(p->at[digits]));
	u64 count = 0;

	if (!unit || !*unit || word_len(p->at, "") != digits + 1)
		return false;
	for (i = 0; i < digits && count <= HWBP_LEN_MAX >> 10; i++)
		count = count * 10 + (p->at[i] - '0');
	*bytes = count << 10 * (unit - units + 1);
	if (!count || *bytes > HWBP_LEN_MAX)
		return false;
	p->at += digits + 1;
	return true;
}

static int parse_len(struct parser *p)
{
	u64 len;

	if (at_perf_terms(p) || !skip_text(p, "/"))
		return 0;
	p->spec->column.len = column_of(p);
	if (!take_scaled(p, &len) && !take_number(p, 1, HWBP_LEN_MAX, &len))
		return reject(p, HWBP_SYNTAX_LEN);
	p->spec->len = len;
	return 0;
}

static bool at_perf_modifiers(const struct parser *p)
{
	size_t len = word_len(p->at, "");

	return p->perf && len && strspn(p->at, PERF_MODIFIERS) == len;
}

static int parse_access(struct parser *p)
{
	struct hwbp_spec *spec = p->spec;
	size_t len;

	if (!skip_text(p, ":"))
		return 0;
	len = symbol_len(p->at);
	if (hwbp_is_keyword(p->at, len, "r")) {
		spec->access = HWBP_ACCESS_R;
	} else if (hwbp_is_keyword(p->at, len, "w")) {
		spec->access = HWBP_ACCESS_W;
	} else if (hwbp_is_keyword(p->at, len, "x")) {
		if (spec->nr_arrows)
			return reject(p, HWBP_SYNTAX_ARROW_X);
		spec->access = HWBP_ACCESS_X;
	} else if (hwbp_is_keyword(p->at, len, "rw") || hwbp_is_keyword(p->at, len, "wr")) {
		spec->access = HWBP_ACCESS_RW;
	} else if (at_perf_modifiers(p)) {
		p->at--;
		return 0;
	} else {
		return reject(p, HWBP_SYNTAX_ACCESS);
	}
	spec->column.access = column_of(p);
	p->at += len;
	return 0;
}

/* The options. Each parser starts at a value that is not empty. */

static int parse_name(struct parser *p)
{
	size_t len = value_len(p);

	p->spec->column.name = column_of(p);
	p->at += len;
	return hwbp_name_parse(p->line, p->spec->column.name, len, p->spec->name, p->why);
}

/* Returns the index of the value in @words. */
static int parse_choice(struct parser *p, const char *const *words, enum hwbp_syntax_error error)
{
	int i;

	for (i = 0; words[i]; i++) {
		if (skip_value(p, words[i]))
			return i;
	}
	return reject(p, error);
}

static int parse_record(struct parser *p)
{
	int choice;

	p->spec->column.record = column_of(p);
	choice = parse_choice(p, hwbp_record_words, HWBP_SYNTAX_RECORD);
	if (choice < 0)
		return choice;
	p->spec->record = choice;
	return 0;
}

static int parse_rearm(struct parser *p)
{
	int choice = parse_choice(p, hwbp_rearm_words, HWBP_SYNTAX_REARM);

	if (choice < 0)
		return choice;
	p->spec->rearm = choice;
	return 0;
}

static int parse_follow(struct parser *p)
{
	int choice;

	if (!p->spec->nr_arrows)
		return reject(p, HWBP_SYNTAX_FOLLOW_ALONE);
	choice = parse_choice(p, hwbp_follow_words, HWBP_SYNTAX_FOLLOW);
	if (choice < 0)
		return choice;
	p->spec->follow = choice;
	return 0;
}

static int parse_function(struct parser *p, struct hwbp_function *function)
{
	size_t i, len = word_len(p->at, "-");

	if (len && p->at[len] == ':') {
		if (len >= HWBP_MODULE_SIZE)
			return reject(p, HWBP_SYNTAX_MODULE_LONG);
		for (i = 0; i < len; i++)
			function->module[i] = p->at[i] == '-' ? '_' : p->at[i];
		p->at += len + 1;
	}

	len = symbol_len(p->at);
	if (!len || len >= HWBP_FUNCTION_SIZE || strspn(p->at, DECIMAL_DIGITS))
		return reject(p, HWBP_SYNTAX_FUNCTION);
	memcpy(function->name, p->at, len);
	p->at += len;
	return 0;
}

static int parse_scope(struct parser *p, enum hwbp_when when)
{
	if (p->spec->when != HWBP_WHEN_ALWAYS)
		return reject(p, HWBP_SYNTAX_TWO_SCOPES);
	p->spec->when = when;
	p->spec->column.function = column_of(p);
	return parse_function(p, &p->spec->function);
}

static int parse_during(struct parser *p)
{
	return parse_scope(p, HWBP_WHEN_DURING);
}

static int parse_from(struct parser *p)
{
	return parse_scope(p, HWBP_WHEN_FROM);
}

static int parse_while(struct parser *p)
{
	if (p->spec->when != HWBP_WHEN_ALWAYS)
		return reject(p, HWBP_SYNTAX_TWO_SCOPES);
	if (skip_value(p, "free"))
		p->spec->when = HWBP_WHEN_FREE;
	else if (skip_value(p, "live"))
		p->spec->when = HWBP_WHEN_LIVE;
	else
		return reject(p, HWBP_SYNTAX_WHILE);
	return 0;
}

static int parse_until(struct parser *p)
{
	p->spec->column.until = column_of(p);
	return parse_function(p, &p->spec->until);
}

static int parse_until_arg(struct parser *p)
{
	u64 number;

	if (!take_number(p, 1, 8, &number))
		return reject(p, HWBP_SYNTAX_UNTIL_ARG);
	p->spec->until_arg = number;
	return 0;
}

static int parse_objects(struct parser *p)
{
	u64 objects;

	p->spec->column.objects = column_of(p);
	if (!take_number(p, 1, HWBP_OBJECTS_MAX, &objects))
		return reject(p, HWBP_SYNTAX_OBJECTS);
	p->spec->objects = objects;
	return 0;
}

static int parse_hold(struct parser *p)
{
	size_t i, digits = strspn(p->at, DECIMAL_DIGITS);
	const struct hwbp_time_unit *unit;
	u64 count = 0;

	p->spec->column.hold = column_of(p);
	for (i = 0; i < digits && count <= HWBP_HOLD_COUNT_MAX; i++)
		count = count * 10 + (p->at[i] - '0');

	for (unit = hwbp_time_units; unit->name && count && count <= HWBP_HOLD_COUNT_MAX; unit++) {
		if (hwbp_is_keyword(p->at + digits, value_len(p) - digits, unit->name)) {
			p->spec->hold = count;
			p->spec->hold_unit = unit - hwbp_time_units;
			p->spec->hold_ns = count * unit->ns;
			p->at += value_len(p);
			return 0;
		}
	}
	return reject(p, HWBP_SYNTAX_HOLD);
}

static int parse_action(struct parser *p)
{
	int choice;

	p->spec->column.action = column_of(p);
	choice = parse_choice(p, hwbp_action_words, HWBP_SYNTAX_ACTION);
	if (choice < 0)
		return choice;
	p->spec->action = choice;
	return 0;
}

static int parse_cpu(struct parser *p, u64 least, u64 *cpu)
{
	const char *start = p->at;

	if (!take_digits(p, 10, least, U64_MAX, cpu))
		return reject(p, HWBP_SYNTAX_CPUS);
	if (*cpu >= nr_cpu_ids)
		return reject_at(p, start, HWBP_SYNTAX_NO_SUCH_CPU);
	return 0;
}

/* cpulist_parse() could neither place the caret nor tell where the list ends. */
static int parse_cpus(struct parser *p)
{
	p->spec->column.cpus = column_of(p);
	p->spec->on_caller = skip_value(p, "caller");
	if (p->spec->on_caller || skip_value(p, "all"))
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

		gap = strspn(p->at, SEPARATORS);
		if (!strspn(p->at + gap, DECIMAL_DIGITS))
			return 0;
		p->at += gap;
	}
}

static int parse_pid(struct parser *p)
{
	u64 pid;

	if (!take_digits(p, 10, 0, INT_MAX, &pid))
		return reject(p, HWBP_SYNTAX_PID);
	p->spec->pid = pid;
	p->spec->has_pid = true;
	return 0;
}

static bool is_apostrophe(const char *s)
{
	return *s == '\'' && hwbp_is_word_char(s[-1]) && hwbp_is_word_char(s[1]);
}

/* Nearly any byte can be in a task's name, so a stray one must be looked for here. */
static int parse_comm(struct parser *p)
{
	const char *closing = strchr("\"'", *p->at) ? strchr(p->at + 1, *p->at) : NULL;
	const char *end = closing ?: p->at + value_len(p);
	size_t len;

	if (closing && ++p->at == closing)
		return hwbp_syntax_refuse(p->why, HWBP_SYNTAX_NO_VALUE, column_of(p));

	for (len = 0; p->at < end; len++) {
		const char *start = p->at;
		char byte = *p->at++;

		if (!is_apostrophe(start) &&
		    hwbp_syntax_refuse_stray(p->why, p->line, start - p->line))
			return p->why->err;
		if (len == HWBP_COMM_SIZE - 1)
			return hwbp_syntax_refuse(p->why, HWBP_SYNTAX_COMM_LONG, start - p->line);
		if (byte == '\\') {
			if (!skip_text(p, "x") || strspn(p->at, HEX_DIGITS) < 2 ||
			    skip_text(p, "00"))
				return reject_at(p, start, HWBP_SYNTAX_COMM_ESCAPE);
			byte = hex_to_bin(p->at[0]) << 4 | hex_to_bin(p->at[1]);
			p->at += 2;
		}
		p->spec->comm[len] = byte;
	}
	if (closing)
		p->at++;
	p->spec->has_comm = true;
	return 0;
}

static int parse_condition(struct parser *p)
{
	struct hwbp_condition *condition = &p->spec->condition;
	enum hwbp_test test = HWBP_TEST_EQ;
	bool minus;
	u64 number;

	p->spec->column.condition = column_of(p);
	if (skip_value(p, hwbp_test_words[HWBP_TEST_CHANGED])) {
		condition->test = HWBP_TEST_CHANGED;
		return 0;
	}

	condition->on_old = skip_text(p, "old");
	if (!condition->on_old && !skip_text(p, "new"))
		return reject(p, HWBP_SYNTAX_CONDITION);
	while (!skip_text(p, hwbp_test_words[test])) {
		if (!hwbp_test_words[++test])
			return reject(p, HWBP_SYNTAX_CONDITION);
	}
	minus = skip_text(p, "-");
	if (!take_number(p, 0, minus ? BIT_ULL(63) : U64_MAX, &number))
		return reject(p, HWBP_SYNTAX_CONDITION_NUMBER);

	condition->test = test;
	condition->number = minus ? -number : number;
	condition->is_signed = number ? minus : test == HWBP_TEST_LT;
	return 0;
}

/* With @may_wait, a name can be MODULE:FUNCTION, for a module that is yet to come. */
static int parse_names(struct parser *p, char names[HWBP_LINE_MAX], bool may_wait)
{
	const char *start = p->at;
	unsigned int count = 0;

	do {
		size_t len = word_len(p->at, "-");

		if (may_wait && len && p->at[len] == ':') {
			if (len >= HWBP_MODULE_SIZE)
				return reject(p, HWBP_SYNTAX_MODULE_LONG);
			p->at += len + 1;
		}
		len = symbol_len(p->at);
		if (!len || strspn(p->at, DECIMAL_DIGITS))
			return reject(p, HWBP_SYNTAX_IGNORE);
		if (++count > HWBP_IGNORE_MAX)
			return reject(p, HWBP_SYNTAX_IGNORE_MANY);
		p->at += len;
	} while (skip_text(p, "+"));

	/* It is a part of a line, so it fits. */
	memcpy(names, start, p->at - start);
	return 0;
}

static int parse_ignore(struct parser *p)
{
	p->spec->column.ignore = column_of(p);
	return parse_names(p, p->spec->ignore, true);
}

static int parse_caller(struct parser *p)
{
	p->spec->column.caller = column_of(p);
	return parse_names(p, p->spec->caller, true);
}

static int parse_ignore_caller(struct parser *p)
{
	p->spec->column.ignore_caller = column_of(p);
	return parse_names(p, p->spec->ignore_caller, true);
}

static int parse_by(struct parser *p)
{
	p->spec->column.by = column_of(p);
	return parse_names(p, p->spec->by, false);
}

static int parse_limit(struct parser *p)
{
	if (skip_value(p, "none") || take_number(p, 1, U64_MAX, &p->spec->limit))
		return 0;
	return reject(p, HWBP_SYNTAX_LIMIT);
}

static int parse_rate(struct parser *p)
{
	u64 rate = HWBP_RATE_OFF;

	if (!skip_value(p, "off") && !take_number(p, 1, HWBP_RATE_MAX, &rate))
		return reject(p, HWBP_SYNTAX_RATE);
	p->spec->rate = rate;
	return 0;
}

static int parse_enabled(struct parser *p)
{
	p->spec->disabled = skip_value(p, "no");
	return p->spec->disabled || skip_value(p, "yes") ? 0 : reject(p, HWBP_SYNTAX_ENABLED);
}

static int parse_aliases(struct parser *p)
{
	p->spec->column.aliases = column_of(p);
	p->spec->aliases = skip_value(p, "all");
	return p->spec->aliases || skip_value(p, "none") ? 0 : reject(p, HWBP_SYNTAX_ALIASES);
}

static int parse_share(struct parser *p)
{
	p->spec->takes_turns = skip_value(p, "yes");
	return p->spec->takes_turns || skip_value(p, "no") ? 0 : reject(p, HWBP_SYNTAX_SHARE);
}

static int parse_dump(struct parser *p)
{
	p->spec->column.dump = column_of(p);
	p->spec->dumps = skip_value(p, "oops");
	return p->spec->dumps || skip_value(p, "none") ? 0 : reject(p, HWBP_SYNTAX_DUMP);
}

static const struct {
	const char *name;
	int (*parse)(struct parser *p);
} spec_options[] = {
	{ "name", parse_name },
	{ "record", parse_record },
	{ "rearm", parse_rearm },
	{ "cpus", parse_cpus },
	{ "pid", parse_pid },
	{ "comm", parse_comm },
	{ "if", parse_condition },
	{ "ignore", parse_ignore },
	{ "limit", parse_limit },
	{ "rate", parse_rate },
	{ "action", parse_action },
	{ "enabled", parse_enabled },
	{ "follow", parse_follow },
	{ "during", parse_during },
	{ "from", parse_from },
	{ "until", parse_until },
	{ "until_arg", parse_until_arg },
	{ "objects", parse_objects },
	{ "hold", parse_hold },
	{ "while", parse_while },
	{ "by", parse_by },
	{ "aliases", parse_aliases },
	{ "share", parse_share },
	{ "caller", parse_caller },
	{ "ignore_caller", parse_ignore_caller },
	{ "dump", parse_dump },
};

static int parse_option(struct parser *p)
{
	size_t i, len = word_len(p->at, "");

	for (i = 0; i < ARRAY_SIZE(spec_options); i++) {
		if (!hwbp_is_keyword(p->at, len, spec_options[i].name))
			continue;
		if (p->seen & BIT(i))
			return reject(p, HWBP_SYNTAX_OPTION_TWICE);
		p->seen |= BIT(i);
		p->at += len;
		if (!skip_text(p, "=") || !value_len(p))
			return reject(p, HWBP_SYNTAX_NO_VALUE);
		return spec_options[i].parse(p);
	}
	return reject(p, HWBP_SYNTAX_OPTION);
}

/* Up to the end of the line, a comment, or the slash that ends perf's terms. */
static int parse_options(struct parser *p)
{
	for (;;) {
		int err;

		p->at += strspn(p->at, SEPARATORS);
		if (!*p->at || *p->at == '#' || (p->in_terms && *p->at == '/'))
			return 0;
		err = parse_option(p);
		if (err)
			return err;
		if (value_len(p))
			return reject(p, HWBP_SYNTAX_UNEXPECTED);
	}
}

/* What perf allows after the access: /TERMS/MODIFIERS or :MODIFIERS. */
static int parse_perf_suffix(struct parser *p)
{
	size_t len;
	int err;

	if (at_perf_terms(p)) {
		p->at++;
		p->in_terms = true;
		err = parse_options(p);
		if (err)
			return err;
		p->in_terms = false;
		if (!skip_text(p, "/"))
			return reject(p, HWBP_SYNTAX_OPEN_TERMS);
	}
	if (p->perf)
		skip_text(p, ":");
	if (!at_perf_modifiers(p))
		return 0;

	/* The others say how perf is to sample, which means nothing here. */
	len = word_len(p->at, "");
	if (strcspn(p->at, "uh") < len && strcspn(p->at, "k") >= len)
		return reject(p, HWBP_SYNTAX_USER_ONLY);
	p->at += len;
	return 0;
}

static int check_condition(const struct parser *p)
{
	const struct hwbp_spec *spec = p->spec;
	const char *at = p->line + spec->column.condition;
	enum hwbp_test test = spec->condition.test;

	if (test == HWBP_TEST_NONE)
		return 0;
	if (spec->access == HWBP_ACCESS_X)
		return reject_at(p, at, HWBP_SYNTAX_CONDITION_X);
	if (test == HWBP_TEST_CHANGED && spec->access == HWBP_ACCESS_R)
		return reject_at(p, at, HWBP_SYNTAX_CONDITION_R);
	/* In a range it is each access that is compared. */
	if (test != HWBP_TEST_CHANGED && spec->len > sizeof(u64) && spec->len <= HWBP_VALUE_MAX)
		return reject_at(p, at, HWBP_SYNTAX_CONDITION_WIDE);
	return 0;
}

/* These words are symbols like any other, unless the watch names a function. */
static enum hwbp_base base_of(struct hwbp_spec *spec)
{
	const char *word = spec->symbol;

	if (spec->base != HWBP_BASE_FIXED)
		return spec->base;
	if (!spec->function.name[0] || spec->module[0])
		return HWBP_BASE_FIXED;
	if (!strncmp(word, "arg", 3) && word[3] >= '1' && word[3] <= '8' && !word[4]) {
		spec->argument = word[3] - '1';
		return HWBP_BASE_ARGUMENT;
	}
	if (!strcmp(word, "retval"))
		return HWBP_BASE_RETVAL;
	if (!strcmp(word, "sp"))
		return HWBP_BASE_SP;
	return strcmp(word, "canary") ? HWBP_BASE_FIXED : HWBP_BASE_CANARY;
}

static int check_scope(const struct parser *p)
{
	struct hwbp_spec *spec = p->spec;
	const struct hwbp_spec_columns *column = &spec->column;
	const enum hwbp_base base = base_of(spec);
	const bool during = spec->when == HWBP_WHEN_DURING, from = spec->when == HWBP_WHEN_FROM;
	const bool slab = spec->when == HWBP_WHEN_FREE || spec->when == HWBP_WHEN_LIVE;
	const bool mortal = base == HWBP_BASE_FIXED && !spec->symbol[0] && !spec->aliases &&
			    spec->when == HWBP_WHEN_ALWAYS && spec->access != HWBP_ACCESS_X;
	const bool mappings = hwbp_spec_has_mappings(spec);
	const struct {
		bool wrong;
		enum hwbp_syntax_error error;
		unsigned int column;
	} faults[] = {
		{ mappings && (spec->when != HWBP_WHEN_ALWAYS || spec->nr_arrows ||
			       spec->access == HWBP_ACCESS_X),
		  HWBP_SYNTAX_MAPPINGS_BASE, column->aliases },
		{ spec->until.name[0] && !from && !mortal, HWBP_SYNTAX_NEEDS_FROM, column->until },
		{ spec->until_arg && !spec->until.name[0], HWBP_SYNTAX_UNTIL_ARG, column->target },
		{ spec->nr_arrows && (base == HWBP_BASE_SP || base == HWBP_BASE_CANARY),
		  HWBP_SYNTAX_ARROW_IN_FRAME, column->target },
		{ spec->by[0] && !slab, HWBP_SYNTAX_NEEDS_WHILE, column->by },
		{ slab != (base == HWBP_BASE_SLAB) ||
		  (slab && (spec->nr_arrows || spec->module[0])),
		  HWBP_SYNTAX_WHILE_BASE, column->target },
		{ spec->hold_ns && !from && !slab, HWBP_SYNTAX_NEEDS_END, column->hold },
		{ spec->on_caller && !during, HWBP_SYNTAX_NEEDS_DURING, column->cpus },
		{ spec->objects && spec->when == HWBP_WHEN_ALWAYS && !mappings,
		  HWBP_SYNTAX_NEEDS_FUNCTION, column->objects },
		{ during && (base == HWBP_BASE_FIXED || base == HWBP_BASE_RETVAL),
		  HWBP_SYNTAX_DURING_BASE, column->target },
		{ from && base != HWBP_BASE_ARGUMENT && base != HWBP_BASE_RETVAL,
		  HWBP_SYNTAX_FROM_BASE, column->target },
		{ (base != HWBP_BASE_FIXED || spec->until.name[0]) && !mappings &&
		  spec->offset - spec->object > HWBP_ARROW_OFFSET_MAX,
		  HWBP_SYNTAX_OBJECT_OFFSET, column->target },
		{ base != HWBP_BASE_FIXED && spec->access == HWBP_ACCESS_X,
		  HWBP_SYNTAX_ARROW_X, column->access },
		{ base != HWBP_BASE_FIXED && hwbp_spec_live_pointers(spec),
		  HWBP_SYNTAX_NEEDS_ONCE, column->target },
		{ spec->dumps && spec->record == HWBP_RECORD_COUNT,
		  HWBP_SYNTAX_DUMP_COUNT, column->dump },
	};
	size_t i;

	for (i = 0; i < ARRAY_SIZE(faults); i++) {
		if (faults[i].wrong)
			return hwbp_syntax_refuse(p->why, faults[i].error, faults[i].column);
	}
	spec->base = base;
	if (!hwbp_spec_is_mortal(spec))
		spec->object = 0;
	return 0;
}

/* What `control` shows must be fit to be written back, with whatever name the watch gets. */
static int check_formatted_len(const struct parser *p)
{
	size_t len = strlen("add ") + hwbp_spec_format(p->spec, NULL, 0);

	if (!p->spec->name[0])
		len += strlen(",name=") + HWBP_NAME_SIZE - 1;
	if (len > HWBP_LINE_MAX)
		return reject_at(p, p->line + p->spec->column.ignore, HWBP_SYNTAX_WATCH_LONG);
	return 0;
}

int hwbp_spec_parse(const char *line, unsigned int start, struct hwbp_spec *spec,
		    struct hwbp_refusal *why)
{
	struct parser parser = { .line = line, .at = line + start, .spec = spec, .why = why };
	struct parser *p = &parser;
	unsigned int target;
	int err;

	memset(spec, 0, sizeof(*spec));
	if (strnlen(line, HWBP_LINE_MAX + 1) > HWBP_LINE_MAX)
		return hwbp_syntax_refuse(why, HWBP_SYNTAX_LINE_LONG, HWBP_LINE_MAX);

	p->at += strspn(p->at, HWBP_BLANKS);
	p->perf = skip_text(p, "mem:");

	/* A refusal of a part that was left out points at the target. */
	target = column_of(p);
	spec->column = (struct hwbp_spec_columns){
		.len = target, .access = target, .name = target,
		.cpus = target, .condition = target, .ignore = target, .action = target,
		.function = target, .until = target, .objects = target, .hold = target,
		.by = target, .aliases = target, .record = target, .caller = target,
		.ignore_caller = target, .dump = target,
	};
	spec->access = HWBP_ACCESS_RW;

	/* A length can stand on either side of "[MODULE]". */
	err = parse_target(p) ?: parse_arrows(p) ?: parse_len(p) ?: parse_module_tag(p);
	if (!err && !spec->len)
		err = parse_len(p);
	err = err ?: parse_access(p) ?: parse_perf_suffix(p);
	if (err)
		return err;
	if (value_len(p) && *p->at != '#')
		return reject(p, HWBP_SYNTAX_UNEXPECTED);
	return parse_options(p) ?: check_condition(p) ?: check_scope(p) ?: check_formatted_len(p);
}
