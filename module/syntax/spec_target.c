// SPDX-License-Identifier: GPL-2.0
/*
 * Reading and writing all of a watch that comes before its options. Pure code.
 *
 *	[mem:]TARGET[[[*]COUNT]][->OFFSET]...[/LEN][:ACCESS]
 *
 * A target may be a frame of a stack trace: SYMBOL+OFFSET[/SIZE][ [MODULE]].
 * After "mem:" the rest of perf's syntax is taken too: a decimal address, /TERMS/ and modifiers.
 * There heap, user and percpu are no keywords, so that is how to name a module that is called so.
 */
#include "parser.h"

#define PERF_MODIFIERS	"ukhpPGHSDIWebR"

static const char *const access_words[] = {
	[HWBP_ACCESS_R] = "r",
	[HWBP_ACCESS_W] = "w",
	[HWBP_ACCESS_RW] = "rw",
	[HWBP_ACCESS_X] = "x",
};

const char *hwbp_access_name(enum hwbp_access access)
{
	return access_words[access];
}

/* 0 if the @len characters at @s name none. */
static enum hwbp_access access_of(const char *s, size_t len)
{
	enum hwbp_access access = HWBP_ACCESS_X;

	while (access && !hwbp_is_keyword(s, len, access_words[access]))
		access--;
	return hwbp_is_keyword(s, len, "wr") ? HWBP_ACCESS_RW : access;
}

/*
 * In A:B, is B meant as the access rather than as a symbol of module A? A mistyped access must not
 * become a watch that waits for a module for ever, so all that resembles one counts. A symbol of
 * that kind needs an offset or an access after it.
 */
static bool means_access(const struct hwbp_parser *p, const char *s)
{
	static const char *const words[] = { "read", "write", "readwrite", "exec", "execute" };
	size_t i, len = symbol_len(s);
	const char *rest = s + len;

	if (*rest == '+' || !strncmp(rest, "->", 2) || is_subscript(rest))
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

/* "[acme]" after a frame. The kernel may add a build ID, and hwbp ":unloaded". */
static int parse_module_tag(struct hwbp_parser *p)
{
	const char *tag = p->at + strspn(p->at, HWBP_BLANKS);
	size_t len;

	if (*tag != '[' || !p->spec->symbol[0])
		return 0;
	p->at = tag + 1;
	len = word_len(p->at, "-");
	if (!len || p->spec->module[0] || is_kallsyms_address(p->at) || skip_text(p, "0x"))
		return hwbp_reject_at(p, tag + 1, HWBP_SYNTAX_MODULE_TAG);
	if (hwbp_parse_module(p, len, p->spec->module))
		return p->why->err;
	if (!skip_text(p, ":unloaded"))
		p->at += strspn(p->at, " " HWBP_HEX_DIGITS);
	return skip_text(p, "]") ? 0 : reject(p, HWBP_SYNTAX_MODULE_TAG);
}

static int parse_symbol(struct hwbp_parser *p)
{
	size_t len = word_len(p->at, "-");

	if (p->at[len] == ':' && !means_access(p, p->at + len + 1) &&
	    hwbp_parse_qualifier(p, p->spec->module))
		return p->why->err;
	len = symbol_len(p->at);
	if (!len)
		return reject(p, HWBP_SYNTAX_TARGET);
	if (strspn(p->at, HWBP_DECIMAL_DIGITS))
		return reject(p, HWBP_SYNTAX_BARE_NUMBER);
	if (len >= HWBP_SYMBOL_SIZE)
		return reject(p, HWBP_SYNTAX_SYMBOL_LONG);
	memcpy(p->spec->symbol, p->at, len);
	p->at += len;
	return 0;
}

static int parse_address(struct hwbp_parser *p, unsigned int base)
{
	u64 address;

	if (!hwbp_take_digits(p, base, 0, ULONG_MAX, &address))
		return hwbp_reject_at(p, p->line + p->spec->column.target, HWBP_SYNTAX_ADDRESS);
	p->spec->offset = address;
	p->spec->object = address;
	return 0;
}

/* Without the option `while`, "slab:" is a module's name like any other. */
static bool has_while(const char *s)
{
	for (; *s && *s != '#'; s++) {
		if (strchr(HWBP_SEPARATORS, *s) && !strncasecmp(s + 1, "while=", strlen("while=")))
			return true;
	}
	return false;
}

static int parse_cache(struct hwbp_parser *p)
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
static bool at_phys(const struct hwbp_parser *p)
{
	return !strncasecmp(p->at, "phys:", strlen("phys:")) &&
	       strspn(p->at + strlen("phys:"), HWBP_DECIMAL_DIGITS);
}

static bool is_target_keyword(const char *s, size_t len)
{
	return hwbp_is_keyword(s, len, "heap") || hwbp_is_keyword(s, len, "user") ||
	       hwbp_is_keyword(s, len, "percpu");
}

/* In "heap:w" the first word is a symbol. */
static bool at_target_keyword(const struct hwbp_parser *p)
{
	const size_t len = word_len(p->at, "-");
	const char *next = p->at + len + 1;

	return !p->perf && is_target_keyword(p->at, len) && p->at[len] == ':' &&
	       !(access_of(next, word_len(next, "-")) && means_access(p, next));
}

static int parse_keyword_target(struct hwbp_parser *p)
{
	struct hwbp_spec *spec = p->spec;
	size_t len;
	u64 pid;

	if (skip_text(p, "percpu:")) {
		spec->base = HWBP_BASE_PERCPU;
		return skip_text(p, "0x") ? parse_address(p, 16) : reject(p, HWBP_SYNTAX_PERCPU);
	}
	if (skip_text(p, "user:")) {
		if (!hwbp_take_digits(p, 10, 1, INT_MAX, &pid) || !skip_text(p, ":0x"))
			return reject(p, HWBP_SYNTAX_USER);
		spec->base = HWBP_BASE_USER;
		spec->process = pid;
		return parse_address(p, 16);
	}
	skip_text(p, "heap:");
	len = word_len(p->at, "-");
	if (len && !strncmp(p->at + len - 1, "->", 2))
		len--;
	if (!len)
		return reject(p, HWBP_SYNTAX_HEAP_MODULE);
	spec->base = HWBP_BASE_HEAP;
	return hwbp_parse_module(p, len, spec->module);
}

/* An address, a symbol, a cache or a heap. */
int hwbp_parse_base(struct hwbp_parser *p)
{
	if (at_phys(p)) {
		p->at += strlen("phys:");
		p->spec->base = HWBP_BASE_PHYS;
		return skip_text(p, "0x") ? parse_address(p, 16) : reject(p, HWBP_SYNTAX_ADDRESS);
	}
	if (at_target_keyword(p))
		return parse_keyword_target(p);
	if (has_while(p->at) && skip_text(p, "slab:"))
		return parse_cache(p);
	if (p->at[0] == '(' && !strncmp(p->at + 1 + strspn(p->at + 1, "_"), "ptrval", 6))
		return reject(p, HWBP_SYNTAX_PTRVAL);
	if (skip_text(p, "0x") || is_kallsyms_address(p->at))
		return parse_address(p, 16);
	if (p->perf && symbol_len(p->at) && strspn(p->at, HWBP_DECIMAL_DIGITS) == symbol_len(p->at))
		return parse_address(p, 10);
	return parse_symbol(p);
}

/* In "vfs_read+0x8/0x3a0" the last number is the function's size, which is not needed. */
static int skip_function_size(struct hwbp_parser *p)
{
	const char *slash = p->at, *rest;
	u64 size;

	if (p->spec->symbol[0] && skip_text(p, "/0x") &&
	    hwbp_take_digits(p, 16, p->spec->offset ?: 1, U32_MAX, &size)) {
		rest = p->at + strspn(p->at, HWBP_BLANKS);
		rest = *rest == '[' ? rest + strcspn(rest, "]") : p->at;
		if (!strncasecmp(rest + (*rest == ']'), ":x", 2))
			return 0;
		if (size > HWBP_VALUE_MAX && *rest != ':')
			return hwbp_reject_at(p, slash + 1, HWBP_SYNTAX_FRAME);
	}
	p->at = slash;
	return 0;
}

int hwbp_parse_offset(struct hwbp_parser *p)
{
	struct hwbp_spec *spec = p->spec;
	u64 offset;

	if (!skip_text(p, "+"))
		return 0;
	if (!hwbp_take_number(p, 0, ULONG_MAX - spec->offset, &offset))
		return reject(p, HWBP_SYNTAX_OFFSET);
	spec->offset += offset;
	p->has_offset = true;
	return skip_function_size(p);
}

static int parse_arrows(struct hwbp_parser *p)
{
	struct hwbp_spec *spec = p->spec;
	const char *start = NULL;
	u64 offset;

	if (is_subscript(p->at) && !strncmp(p->at + strcspn(p->at, "]"), "]->", 3)) {
		p->at += p->at[1] == '*' ? 2 : 1;
		if (!hwbp_take_number(p, 1, HWBP_ELEMENTS_MAX, &offset) || !skip_text(p, "]"))
			return reject(p, HWBP_SYNTAX_ELEMENTS);
		spec->nr_elements = offset;
	}
	while (skip_text(p, "->")) {
		if (spec->nr_arrows == HWBP_ARROWS_MAX)
			return reject(p, HWBP_SYNTAX_ARROWS_MANY);
		/* It is the offset of the pointer that this arrow follows. */
		if (start && spec->arrows[spec->nr_arrows - 1] % sizeof(long))
			return hwbp_reject_at(p, start, HWBP_SYNTAX_ARROW_UNALIGNED);
		start = p->at;
		if (!hwbp_take_number(p, 0, HWBP_ARROW_OFFSET_MAX, &offset))
			return reject(p, HWBP_SYNTAX_ARROW);
		spec->arrows[spec->nr_arrows++] = offset;
	}
	return 0;
}

static bool at_perf_terms(const struct hwbp_parser *p)
{
	return p->perf && p->at[0] == '/' && !strspn(p->at + 1, HWBP_DECIMAL_DIGITS);
}

static int parse_len(struct hwbp_parser *p)
{
	u64 len;

	if (at_perf_terms(p) || !skip_text(p, "/"))
		return 0;
	p->spec->column.len = column_of(p);
	if (!hwbp_take_bytes(p, &len))
		return reject(p, HWBP_SYNTAX_LEN);
	p->spec->len = len;
	return 0;
}

static bool at_perf_modifiers(const struct hwbp_parser *p)
{
	size_t len = word_len(p->at, "");

	return p->perf && len && strspn(p->at, PERF_MODIFIERS) == len;
}

static int parse_access(struct hwbp_parser *p)
{
	enum hwbp_access access;

	if (!skip_text(p, ":"))
		return 0;
	access = access_of(p->at, symbol_len(p->at));
	if (!access && at_perf_modifiers(p)) {
		p->at--;
		return 0;
	}
	if (!access)
		return reject(p, HWBP_SYNTAX_ACCESS);
	if (access == HWBP_ACCESS_X && p->spec->nr_arrows)
		return reject(p, HWBP_SYNTAX_ARROW_X);
	p->spec->access = access;
	p->spec->column.access = column_of(p);
	p->at += symbol_len(p->at);
	return 0;
}

/* What perf allows after the access: /TERMS/MODIFIERS or :MODIFIERS. */
static int parse_perf_suffix(struct hwbp_parser *p)
{
	size_t len;

	if (at_perf_terms(p)) {
		p->at++;
		p->in_terms = true;
		if (hwbp_parse_options(p))
			return p->why->err;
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

/* From the arrows to the access. */
int hwbp_parse_extent(struct hwbp_parser *p)
{
	/* A length can stand on either side of "[MODULE]". */
	return parse_arrows(p) ?: parse_len(p) ?: parse_module_tag(p) ?:
	       (p->spec->len ? 0 : parse_len(p)) ?: parse_access(p) ?: parse_perf_suffix(p);
}

/* Does the target need "mem:" before it, lest its first word be taken for a keyword? */
static bool reads_as_keyword(const struct hwbp_spec *spec)
{
	return spec->base == HWBP_BASE_FIXED &&
	       (!strcasecmp(spec->module[0] ? spec->module : spec->symbol, "mem") ||
		is_target_keyword(spec->module, strlen(spec->module)));
}

/* Up to the last arrow. */
static void put_target(struct hwbp_textbuf *text, const struct hwbp_spec *spec)
{
	unsigned long start = spec->offset;
	unsigned int i;

	if (spec->symbol[0] || spec->module[0] || hwbp_spec_has_end(spec) ||
	    spec->base == HWBP_BASE_PERCPU)
		start = spec->object;
	if (spec->base == HWBP_BASE_SLAB)
		hwbp_textbuf_printf(text, "slab:");
	if (spec->base == HWBP_BASE_PHYS)
		hwbp_textbuf_printf(text, "phys:");
	if (spec->base == HWBP_BASE_PERCPU)
		hwbp_textbuf_printf(text, "percpu:");
	if (spec->base == HWBP_BASE_USER)
		hwbp_textbuf_printf(text, "user:%d:", spec->process);
	if (spec->base == HWBP_BASE_HEAP)
		hwbp_textbuf_printf(text, "heap:%s", spec->module);
	else if (spec->symbol[0])
		hwbp_textbuf_printf(text, "%s%s%s", spec->module, spec->module[0] ? ":" : "",
				    spec->symbol);
	else
		hwbp_textbuf_printf(text, "0x%lx", start);
	if (spec->offset != start)
		hwbp_textbuf_printf(text, "+0x%lx", spec->offset - start);
	if (spec->nr_elements)	/* without the star, the command may read an index */
		hwbp_textbuf_printf(text, "[*%u]", spec->nr_elements);
	for (i = 0; i < spec->nr_arrows; i++)
		hwbp_textbuf_printf(text, "->%u", spec->arrows[i]);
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

	if (reads_as_keyword(spec))
		hwbp_textbuf_printf(&text, HWBP_PERF_PREFIX);
	put_target(&text, spec);
	if (spec->len) {
		hwbp_textbuf_printf(&text, "/");
		hwbp_put_bytes(&text, spec->len);
	}
	hwbp_textbuf_printf(&text, ":%s", hwbp_access_name(spec->access));
	hwbp_put_options(&text, spec);
	return text.len;
}
