// SPDX-License-Identifier: GPL-2.0
/* The target as hwbp takes it. The module's parser calls this for it, and reads all the rest. */
#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <strings.h>

#include "../lib/text.h"
#include "../lib/util.h"
#include "expression.h"
#include "syntax/parser.h"

struct expression_parser {
	struct hwbp_parser parser;	/* first, so that the hook finds the rest */
	struct expression *expression;
	bool in_call;			/* the target is a keyword of a call, such as arg2 */
	unsigned int named_arrows;	/* counted in the spec, for its checks, with offsets of 0 */
	bool lacks_count;		/* the spec's nr_elements too is only for its checks */
};

/* The length of the "[INDEX]" at @s, or 0. */
static size_t index_len(const char *s)
{
	size_t len;

	if (*s != '[' || !isdigit((unsigned char)s[1]))
		return 0;
	len = 1 + strspn(s + 1, HWBP_HEX_DIGITS "xX");
	return s[len] == ']' ? len + 1 : 0;
}

/* Append to @name what comes next of names, dots and indices. */
static int parse_path(struct hwbp_parser *p, char name[HWBP_SYMBOL_SIZE])
{
	size_t len = 0, more;

	while ((more = symbol_len(p->at + len) ?: index_len(p->at + len)))
		len += more;
	if (strlen(name) + len >= HWBP_SYMBOL_SIZE)
		return reject(p, HWBP_SYNTAX_SYMBOL_LONG);
	strncat(name, p->at, len);
	p->at += len;
	return 0;
}

/* [MODULE:]TYPE.FIELD@, if there is one. */
static int parse_type(struct hwbp_parser *p, struct expression *e)
{
	const char *end = p->at + strcspn(p->at, "@+/=#" HWBP_SEPARATORS);
	const char *arrow = memmem(p->at, end - p->at, "->", 2);

	if (*end != '@')
		return 0;
	if (arrow)
		return hwbp_refuse(p->why, -EINVAL, arrow - p->line,
				   "write STRUCT.FIELD@TARGET->FIELD",
				   "a -> belongs after the target");
	if (hwbp_parse_qualifier(p, e->type_module))
		return p->why->err;
	if (isdigit((unsigned char)*p->at) || is_kallsyms_address(p->at))
		return hwbp_refuse(p->why, -EINVAL, column_of(p), "write STRUCT.FIELD@TARGET",
				   "expected a type before the @, not an address");
	if (!symbol_len(p->at))
		return reject(p, HWBP_SYNTAX_TARGET);
	if (parse_path(p, e->type))
		return p->why->err;
	if (!skip_text(p, "@"))
		return reject(p, HWBP_SYNTAX_UNEXPECTED);

	p->at += strspn(p->at, HWBP_BLANKS);
	p->perf = p->perf || skip_text(p, HWBP_PERF_PREFIX);
	e->spec.column.target = column_of(p);
	return 0;
}

/* KIND(KEY), if that comes next. */
static bool take_object(struct hwbp_parser *p, struct expression *e)
{
	const size_t kind = strspn(p->at, "abcdefghijklmnopqrstuvwxyz");
	const size_t len = kind + strcspn(p->at + kind, ")" HWBP_BLANKS) + 1;

	if (!kind || p->at[kind] != '(' || p->at[len - 1] != ')' || len >= sizeof(e->object))
		return false;
	memcpy(e->object, p->at, len);
	p->at += len;
	return true;
}

static bool is_named_arrow(const char *s)
{
	return text_after(s, "->") && (isalpha((unsigned char)s[2]) || s[2] == '_');
}

/* Step over fields and indices, which may yet prove malformed. */
static void skip_fields(struct hwbp_parser *p)
{
	p->at += word_len(p->at, ".[]$");
	p->at -= p->at[-1] == '[' && *p->at == '*';
}

/* The arrows that have a field's name. If the chain starts inside, its first reads no pointer. */
static int parse_chain(struct expression_parser *ep, char chain[HWBP_LINE_MAX], bool starts_inside)
{
	struct hwbp_parser *p = &ep->parser;
	struct expression *e = ep->expression;
	const char *start = p->at;

	if (starts_inside) {
		p->at += is_named_arrow(p->at) ? 2 : 0;
		skip_fields(p);
	}
	while (is_named_arrow(p->at)) {
		p->at += 2;
		if (e->spec.nr_arrows == HWBP_ARROWS_MAX)
			return reject(p, HWBP_SYNTAX_ARROWS_MANY);
		ep->named_arrows = ++e->spec.nr_arrows;
		skip_fields(p);
	}
	memcpy(chain, start, p->at - start);
	return 0;
}

/* [*], [*COUNT] or, where no index can stand, [COUNT]; and the field behind each pointer. */
static int parse_array(struct expression_parser *ep)
{
	struct hwbp_parser *p = &ep->parser;
	struct expression *e = ep->expression;
	u64 count = 1;

	if (!text_after(p->at, "[*") &&
	    !(index_len(p->at) && text_after(p->at + index_len(p->at), "->")))
		return 0;
	p->at += p->at[1] == '*' ? 2 : 1;
	ep->lacks_count = *p->at == ']';
	if ((!ep->lacks_count && !hwbp_take_number(p, 1, HWBP_ELEMENTS_MAX, &count)) ||
	    !text_after(p->at, "]->"))
		return reject(p, HWBP_SYNTAX_ELEMENTS);
	p->at++;

	e->is_array = true;
	e->spec.nr_elements = count;
	/* The pointers that lead to the array are not the module's to follow. */
	e->spec.nr_arrows = 0;
	ep->named_arrows = 0;
	return parse_chain(ep, e->each, false);
}

/* In SYMBOL[N]->OFFSET the module reads a count, and only the type tells if N is an index. */
static void note_index_or_count(struct expression_parser *ep, const char *index)
{
	struct expression *e = ep->expression;
	struct hwbp_parser rest = { .at = index + 1 };
	u64 count, offset;

	if (e->type[0] || !hwbp_take_number(&rest, 1, HWBP_ELEMENTS_MAX, &count) ||
	    !skip_text(&rest, "]->") || !hwbp_take_number(&rest, 0, U64_MAX, &offset) ||
	    skip_text(&rest, "->"))
		return;
	e->index_or_count = count;
	e->spec.nr_elements = count;
	ep->lacks_count = true;
}

static int parse_bare_lock(struct hwbp_parser *p)
{
	struct expression *e = ((struct expression_parser *)p)->expression;

	p->spec->lock.kind = HWBP_LOCK_NONE;
	if (hwbp_parse_qualifier(p, e->lock_module) ?: parse_path(p, e->lock))
		return p->why->err;
	if (e->lock[0] && !isdigit((unsigned char)e->lock[0]) && !value_len(p) &&
	    !(e->lock[0] == '.' && e->lock_module[0]))
		return 0;
	return hwbp_refuse(p->why, -EINVAL, p->spec->column.lock,
			   "write .FIELD or SYMBOL[.FIELD]; or spinlock, raw_spinlock, mutex or rwsem, a colon, and SYMBOL[+OFFSET], 0xADDRESS or object+OFFSET",
			   "not the name of a lock");
}

static int parse_typed_target(struct hwbp_parser *p)
{
	struct expression_parser *ep = (struct expression_parser *)p;
	struct expression *e = ep->expression;
	const char *after;
	bool is_object;
	int err;

	err = parse_type(p, e);
	if (err)
		return err;
	is_object = take_object(p, e);
	after = p->at + (is_object ? 0 : word_len(p->at, ""));
	e->starts_inside = (is_object || ep->in_call) && !strpbrk(e->type, ".[") &&
			   (is_named_arrow(after) || *after == '.' || index_len(after));
	if (e->starts_inside) {
		snprintf(e->spec.symbol, sizeof(e->spec.symbol), "%.*s", (int)(after - p->at),
			 p->at);
		p->at = after;
		return parse_chain(ep, e->chain, true) ?: parse_array(ep);
	}

	if (!is_object)
		err = hwbp_parse_base(p);
	/* A field is only in a live object. */
	if (e->spec.base == HWBP_BASE_HEAP && e->type[0])
		e->spec.when = HWBP_WHEN_LIVE;
	if (!err && e->spec.symbol[0] && index_len(p->at)) {
		note_index_or_count(ep, p->at);
		err = parse_path(p, e->spec.symbol);
	}
	return err ?: hwbp_parse_offset(p) ?: parse_chain(ep, e->chain, false) ?: parse_array(ep);
}

/* The watch that starts at @line[@start]. */
static int parse_as(const char *line, size_t start, bool in_call, struct expression *e,
		    struct hwbp_refusal *why)
{
	struct hwbp_spec *spec = &e->spec;
	struct expression_parser ep = {
		.parser = {
			.line = line, .at = line + start, .spec = spec, .why = why,
			.parse_target = parse_typed_target, .parse_bare_lock = parse_bare_lock,
		},
		.expression = e,
		.in_call = in_call,
	};
	int err;

	*e = (struct expression){};
	err = hwbp_parse_watch(&ep.parser);
	if (ep.lacks_count)
		spec->nr_elements = 0;
	spec->nr_arrows -= ep.named_arrows;
	memmove(spec->arrows, spec->arrows + ep.named_arrows,
		spec->nr_arrows * sizeof(*spec->arrows));
	return err;
}

/* On a refusal, @kind is HWBP_COMMAND_NONE unless the parser got past the command's word. */
static int parse_command(const char *text, enum hwbp_command_kind *kind, struct expression *e,
			 struct hwbp_refusal *why)
{
	struct hwbp_command command = {};
	int err = hwbp_command_parse(text, strlen(text), &command, why);
	const char *line = command.line;
	size_t start = strspn(line, HWBP_BLANKS);

	*kind = command.kind;
	if (!hwbp_command_adds(&command)) {
		*e = (struct expression){};
		memcpy(e->spec.name, command.name, sizeof(e->spec.name));
		return err;
	}

	start += strcspn(line + start, HWBP_BLANKS);
	err = parse_as(line, start, false, e, why);
	/* Only the options tell a keyword from a symbol. */
	return e->spec.function.name[0] ? parse_as(line, start, true, e, why) : err;
}

static int show_syntax_error(const struct hwbp_refusal *why, const char *line)
{
	char *shown = xstrndup(line, HWBP_LINE_MAX);
	const size_t size = hwbp_refusal_format(why, shown, NULL, 0) + 1;
	char *text = xcalloc(size, 1);

	hwbp_refusal_format(why, shown, text, size);
	print_refusal(text);
	free(text);
	free(shown);
	return -1;
}

int expression_parse(const char *text, struct expression *expression)
{
	enum hwbp_command_kind kind;
	struct hwbp_refusal why;
	char *line;
	int err;

	if (strpbrk(text, "\r\n")) {
		print_error("'%s' is more than one line", text);
		return -1;
	}
	line = xasprintf("add %s", text);
	err = parse_command(line, &kind, expression, &why) ? show_syntax_error(&why, line) : 0;
	free(line);
	return err;
}

int expression_parse_line(const char *line, enum hwbp_command_kind *kind,
			  struct expression *expression)
{
	struct hwbp_refusal why, ignored;
	const int err = parse_command(line, kind, expression, &why);
	const bool has_verb = *kind != HWBP_COMMAND_NONE;
	char *added;
	bool is_watch;

	if (!err)
		return 0;
	*kind = HWBP_COMMAND_ADD;
	if (!has_verb)
		return expression_parse(line, expression);

	/* It is a bad command, unless it is a watch on a symbol such as "reset". */
	added = xasprintf("add %s", line);
	is_watch = !parse_command(added, kind, expression, &ignored);
	free(added);
	return is_watch ? 0 : show_syntax_error(&why, line);
}

int spec_check(const char *text)
{
	char *line = xasprintf("add %s", text);
	struct hwbp_refusal why;
	struct hwbp_spec spec;
	const int err = hwbp_spec_parse(line, strlen("add "), &spec, &why) ?
			show_syntax_error(&why, line) : 0;

	free(line);
	return err;
}

char *spec_text(const struct hwbp_spec *spec)
{
	const size_t size = hwbp_spec_format(spec, NULL, 0) + 1;
	char *text = xcalloc(size, 1);

	hwbp_spec_format(spec, text, size);
	return text;
}

/* How much of spec_text() comes before the count and the arrows. */
static int base_length(const struct hwbp_spec *spec, const char *text)
{
	struct hwbp_spec base = *spec;

	base.nr_elements = 0;
	base.nr_arrows = 0;
	return hwbp_spec_format_target(&base, NULL, 0) +
	       (text_after(text, HWBP_PERF_PREFIX) ? strlen(HWBP_PERF_PREFIX) : 0);
}

char *expression_target(const struct expression *e)
{
	char *text;

	if (e->object[0] && e->spec.offset)
		return xasprintf("%s+0x%lx", e->object, e->spec.offset);
	if (e->object[0])
		return xstrdup(e->object);
	text = spec_text(&e->spec);
	text[base_length(&e->spec, text)] = '\0';
	return text;
}

char *expression_text(const struct expression *e)
{
	char *watch = spec_text(&e->spec), *target = expression_target(e), *text;
	const char *rest = watch + base_length(&e->spec, watch);
	size_t size;
	FILE *out = must(open_memstream(&text, &size));

	fprintf(out, "%s%s%s%s%s%s", e->type_module, e->type_module[0] ? ":" : "", e->type,
		e->type[0] ? "@" : "", target, e->chain);
	if (e->is_array)
		fprintf(out, "[*%.0u]%s", e->spec.nr_elements, e->each);
	fputs(e->spec.nr_elements ? strchr(rest, ']') + 1 : rest, out);
	if (e->lock[0])
		fprintf(out, ",unlocked=%s%s%s", e->lock_module, e->lock_module[0] ? ":" : "",
			e->lock);
	fclose(out);
	free(target);
	free(watch);
	return must(text);
}

void expression_name(const struct expression *e, char name[HWBP_NAME_SIZE])
{
	const char *base = e->spec.base == HWBP_BASE_HEAP ? e->spec.module : e->spec.symbol;
	const char *root = e->type[0] ? e->type : e->object[0] ? e->object : base;
	char *whole = xasprintf("%s%s%s", root, e->chain, e->each), *end = whole;
	const char *start = whole;

	for (const char *c = whole; *c; c++) {
		if (strchr(".[(>", *c))
			*end++ = '.';
		else if (!strchr("])", *c) && !text_after(c, "->"))
			*end++ = isalnum((unsigned char)*c) ? *c : '_';
	}
	*end = '\0';

	/* The last fields say most. */
	while (end - start >= HWBP_NAME_SIZE) {
		const char *dot = strchr(start, '.');

		if (!dot || !dot[1] || isdigit((unsigned char)dot[1]))
			break;
		start = dot + 1;
	}
	if (!start[strspn(start, ".")] || !strcasecmp(start, "all"))
		start = "";
	snprintf(name, HWBP_NAME_SIZE, "%.*s", HWBP_NAME_SIZE - 1, start);
	free(whole);
}
