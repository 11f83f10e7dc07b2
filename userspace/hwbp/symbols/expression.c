// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "../lib/util.h"
#include "expression.h"

#define SEPARATORS	", \t"
#define HEAD_END	SEPARATORS "#"
#define HEX_DIGITS	"0123456789abcdefABCDEF"

static char *take(const char **at, const char *stops)
{
	size_t len = strcspn(*at, stops);

	*at += len;
	return xstrndup(*at - len, len);
}

static bool is_access(const char *s)
{
	size_t len = strcspn(s, HEAD_END);

	return len <= 3 && strspn(s, "rwxRWX") == len;
}

static bool parse_address(const char *s, uint64_t *address)
{
	const size_t len = strlen(s);
	/* As wide as /proc/kallsyms prints it. */
	const bool bare = len == 2 * sizeof(long) && strspn(s, HEX_DIGITS) == len;

	return (bare || !strncasecmp(s, "0x", 2)) && parse_u64(s, 16, address);
}

static char *take_module(const char **at)
{
	const char *end = *at;
	uint64_t address;
	char *module;

	while (isalnum((unsigned char)*end) || *end == '_' || *end == '-')
		end++;
	if (end == *at || *end != ':' || is_access(end + 1))
		return NULL;

	module = xstrndup(*at, end - *at);
	if (parse_address(module, &address)) {
		free(module);
		return NULL;
	}
	for (char *dash = strchr(module, '-'); dash; dash = strchr(dash, '-'))
		*dash = '_';
	*at = end + 1;
	return module;
}

static bool take_offset(const char **at, uint64_t *offset)
{
	char *text = take(at, "/:" HEAD_END);
	uint64_t more;
	bool valid = parse_u64(text + 1, 0, &more) &&
		     !__builtin_add_overflow(*offset, more, offset);

	free(text);
	return valid;
}

/* A '#' inside a value, as in comm=a#b, starts none. */
static char *without_comment(const char *options)
{
	size_t len = 0;

	for (; options[len]; len++) {
		if (options[len] == '#' && (!len || strchr(SEPARATORS, options[len - 1])))
			break;
	}
	while (len && strchr(SEPARATORS, options[len - 1]))
		len--;
	return xstrndup(options, len);
}

bool expression_parse(const char *text, struct expression *expression)
{
	struct expression *e = memset(expression, 0, sizeof(*expression));
	const char *at = text + strspn(text, " \t");

	e->perf = !strncasecmp(at, "mem:", 4) && !is_access(at + 4);
	if (e->perf)
		at += 4;
	if (at[strcspn(at, "@" HEAD_END)] == '@') {
		e->type_module = take_module(&at);
		e->type = take(&at, "@");
		at++;
	}
	e->module = take_module(&at);
	e->symbol = take(&at, "+/:" HEAD_END);
	if (!*e->symbol || (e->type && !*e->type))
		return false;
	if (!e->module && (parse_address(e->symbol, &e->offset) ||
			   (e->perf && parse_u64(e->symbol, 10, &e->offset)))) {
		free(e->symbol);
		e->symbol = NULL;
	}
	e->in_kernel = e->module && !strcmp(e->module, "vmlinux");
	if (e->in_kernel) {
		free(e->module);
		e->module = NULL;
	}

	if (*at == '+' && !take_offset(&at, &e->offset))
		return false;
	e->target_end = at - text;
	if (*at == '/' && (!e->perf || isdigit((unsigned char)at[1]))) {
		at++;
		e->len = take(&at, "/:" HEAD_END);
	}
	if (*at == ':') {
		at++;
		e->access = take(&at, "/:" HEAD_END);
	}
	e->options = without_comment(at);
	return true;
}

void expression_free(struct expression *expression)
{
	free(expression->type_module);
	free(expression->type);
	free(expression->module);
	free(expression->symbol);
	free(expression->len);
	free(expression->access);
	free(expression->options);
}

char *expression_format(const struct expression *e, const char *name)
{
	const char *module = e->in_kernel && e->symbol ? "vmlinux" : e->module;
	char *offset, *text;

	if (e->symbol && !e->offset)
		offset = xstrdup("");
	else
		offset = xasprintf("%s0x%" PRIx64, e->symbol ? "+" : "", e->offset);
	text = xasprintf("%s%s%s%s%s%s%s%s%s%s%s%s", e->perf ? "mem:" : "",
			 module ?: "", module ? ":" : "", e->symbol ?: "", offset,
			 e->len ? "/" : "", e->len ?: "", e->access ? ":" : "", e->access ?: "",
			 e->options, name ? ",name=" : "", name ?: "");
	free(offset);
	return text;
}

char *expression_option(const struct expression *expression, const char *key)
{
	const size_t key_len = strlen(key);
	const char *separators = expression->perf ? "/" SEPARATORS : SEPARATORS;
	const char *at = expression->options;

	for (at += strspn(at, separators); *at; at += strspn(at, separators)) {
		const char *end = at + strcspn(at, separators);

		if (!strncasecmp(at, key, key_len) && at[key_len] == '=') {
			/* A list of CPUs goes on. */
			while (*end && isdigit((unsigned char)end[1]))
				end += 1 + strcspn(end + 1, separators);
			at += key_len + 1;
			return xstrndup(at, end - at);
		}
		at = end;
	}
	return NULL;
}

char *expression_name(const struct expression *expression)
{
	const char *target = expression->type ?: expression->symbol;
	char *name, *end, *start;

	if (!target)
		return NULL;
	name = xcalloc(strlen(target) + 1, 1);
	for (end = name; *target; target++) {
		if (*target == '[' || *target == '.')
			*end++ = '.';
		else if (*target != ']')
			*end++ = isalnum((unsigned char)*target) ? *target : '_';
	}

	/* The last fields say most. */
	for (start = name; end - start > WATCH_NAME_MAX;) {
		char *dot = strchr(start, '.');

		if (!dot || !dot[1] || isdigit((unsigned char)dot[1]))
			break;
		start = dot + 1;
	}
	start = !start[strspn(start, ".")] || !strcasecmp(start, "all") ?
		NULL : xstrndup(start, WATCH_NAME_MAX);
	free(name);
	return start;
}

bool expression_executes(const struct expression *expression)
{
	return expression->access && !strcasecmp(expression->access, "x");
}
