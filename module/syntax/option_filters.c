// SPDX-License-Identifier: GPL-2.0
/* Reading and writing the values of the options that test a hit. Pure code. */
#include "hex.h"
#include "option.h"

static int parse_pid(struct hwbp_parser *p, const struct hwbp_option *option)
{
	u64 pid;

	if (!hwbp_take_digits(p, 10, 0, INT_MAX, &pid))
		return reject(p, HWBP_SYNTAX_PID);
	p->spec->pid = pid;
	p->spec->has_pid = true;
	return 0;
}

static void put_pid(struct hwbp_textbuf *text, const struct hwbp_option *option,
		    const struct hwbp_spec *spec)
{
	if (spec->has_pid)
		hwbp_textbuf_printf(text, ",%s=%d", option->key, spec->pid);
}

const struct hwbp_value_type hwbp_pid_type = { parse_pid, put_pid };

static bool is_apostrophe(const char *s)
{
	return *s == '\'' && hwbp_is_word_char(s[-1]) && hwbp_is_word_char(s[1]);
}

/* Nearly any byte can be in a task's name, so a stray one must be looked for here. */
static int parse_comm(struct hwbp_parser *p, const struct hwbp_option *option)
{
	const char *closing = strchr("\"'", *p->at) ? strchr(p->at + 1, *p->at) : NULL;
	const char *end = closing ?: p->at + value_len(p);
	size_t len;

	if (closing && ++p->at == closing)
		return hwbp_syntax_refuse(p->why, HWBP_SYNTAX_NO_VALUE, column_of(p));
	for (len = 0; p->at < end; len++) {
		const char *start = p->at;
		char byte = *p->at++;

		if (!is_apostrophe(start) && hwbp_reject_stray(p, start))
			return p->why->err;
		if (len == HWBP_COMM_SIZE - 1)
			return hwbp_syntax_refuse(p->why, HWBP_SYNTAX_COMM_LONG, start - p->line);
		if (byte == '\\') {
			if (!skip_text(p, "x") || strspn(p->at, HWBP_HEX_DIGITS) < 2 ||
			    skip_text(p, "00"))
				return hwbp_reject_at(p, start, HWBP_SYNTAX_COMM_ESCAPE);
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

static void put_comm(struct hwbp_textbuf *text, const struct hwbp_option *option,
		     const struct hwbp_spec *spec)
{
	const char *comm;

	if (!spec->has_comm)
		return;
	hwbp_textbuf_printf(text, ",%s=", option->key);
	for (comm = spec->comm; *comm; comm++) {
		unsigned char c = *comm;

		if (c <= ' ' || c > '~' || strchr("\\\"'`=,", c) || (c == '^' && comm[1] == '['))
			hwbp_textbuf_printf(text, "\\x%02x", c);
		else
			hwbp_textbuf_printf(text, "%c", c);
	}
}

const struct hwbp_value_type hwbp_comm_type = { parse_comm, put_comm };

static const char *const test_words[] = {
	[HWBP_TEST_CHANGED] = "changed",
	[HWBP_TEST_EQ] = "==",
	[HWBP_TEST_NE] = "!=",
	[HWBP_TEST_LT] = "<",
	[HWBP_TEST_GT] = ">",
	[HWBP_TEST_AND] = "&",
};

static int parse_condition(struct hwbp_parser *p, const struct hwbp_option *option)
{
	struct hwbp_condition *condition = &p->spec->condition;
	enum hwbp_test test = HWBP_TEST_EQ;
	bool minus;
	u64 number;

	if (skip_value(p, test_words[HWBP_TEST_CHANGED])) {
		condition->test = HWBP_TEST_CHANGED;
		return 0;
	}
	condition->on_old = skip_text(p, "old");
	if (!condition->on_old && !skip_text(p, "new")) {
		if (!skip_text(p, "arg") || !hwbp_take_digits(p, 10, 1, 8, &number))
			return reject(p, HWBP_SYNTAX_CONDITION);
		condition->argument = number;
	}
	while (!skip_text(p, test_words[test])) {
		if (++test == ARRAY_SIZE(test_words))
			return reject(p, HWBP_SYNTAX_CONDITION);
	}
	minus = skip_text(p, "-");
	if (!hwbp_take_number(p, 0, minus ? BIT_ULL(63) : U64_MAX, &number))
		return reject(p, HWBP_SYNTAX_CONDITION_NUMBER);
	condition->test = test;
	condition->number = minus ? -number : number;
	condition->is_signed = number ? minus : test == HWBP_TEST_LT;
	return 0;
}

static void put_condition(struct hwbp_textbuf *text, const struct hwbp_option *option,
			  const struct hwbp_spec *spec)
{
	const struct hwbp_condition *condition = &spec->condition;
	const char *test = test_words[condition->test];

	if (condition->test == HWBP_TEST_NONE)
		return;
	if (condition->test == HWBP_TEST_CHANGED) {
		hwbp_textbuf_printf(text, ",if=%s", test);
		return;
	}
	if (condition->argument)
		hwbp_textbuf_printf(text, ",if=arg%u%s", condition->argument, test);
	else
		hwbp_textbuf_printf(text, ",if=%s%s", condition->on_old ? "old" : "new", test);
	if (condition->is_signed ||
	    (condition->test != HWBP_TEST_AND && condition->number <= U16_MAX))
		hwbp_textbuf_printf(text, "%lld", (s64)condition->number);
	else
		hwbp_textbuf_printf(text, "0x%llx", condition->number);
}

const struct hwbp_value_type hwbp_condition_type = { parse_condition, put_condition };

static const char *const lock_words[] = {
	[HWBP_LOCK_SPIN] = "spinlock:",
	[HWBP_LOCK_RAW_SPIN] = "raw_spinlock:",
	[HWBP_LOCK_MUTEX] = "mutex:",
	[HWBP_LOCK_RWSEM] = "rwsem:",
};

static int parse_lock(struct hwbp_parser *p, const struct hwbp_option *option)
{
	struct hwbp_lock_name *lock = &p->spec->lock;
	u64 address = 0, offset = 0;

	for (lock->kind = HWBP_LOCK_SPIN; !skip_text(p, lock_words[lock->kind]); )
		if (++lock->kind == ARRAY_SIZE(lock_words))
			return p->parse_bare_lock ? p->parse_bare_lock(p) :
						    reject_value(p, p->at, option);
	lock->in_object = hwbp_is_keyword(p->at, word_len(p->at, ".$:"), "object") &&
			  skip_text(p, "object");
	if (!lock->in_object &&
	    (skip_text(p, "0x") ? !hwbp_take_digits(p, 16, 0, ULONG_MAX, &address) :
				  hwbp_parse_function(p, &lock->symbol)))
		return reject_value(p, p->at, option);
	if (skip_text(p, "+") &&
	    !hwbp_take_number(p, 0, address ? ULONG_MAX - address : HWBP_ARROW_OFFSET_MAX, &offset))
		return reject_value(p, p->at, option);
	lock->offset = address + offset;
	return 0;
}

static void put_lock(struct hwbp_textbuf *text, const struct hwbp_option *option,
		     const struct hwbp_spec *spec)
{
	const struct hwbp_lock_name *lock = &spec->lock;
	const char *name = lock->in_object ? "object" : lock->symbol.name;

	if (!lock->kind)
		return;
	hwbp_textbuf_printf(text, ",%s=%s%s%s%s", option->key, lock_words[lock->kind],
			    lock->symbol.module, lock->symbol.module[0] ? ":" : "", name);
	if (lock->offset || !*name)
		hwbp_textbuf_printf(text, *name ? "+%lu" : "0x%lx", lock->offset);
}

const struct hwbp_value_type hwbp_lock_type = { parse_lock, put_lock };
