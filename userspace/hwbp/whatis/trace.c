// SPDX-License-Identifier: GPL-2.0
/*
 * A symbol comes in these forms, and a mailer may have broken it at any blank:
 *
 *	name+0x34/0x1a0 [module]		the kernel's; a build ID may follow the module
 *	name (file.c:88 file.c:90) module	decode_stacktrace.sh; newer ones keep the brackets
 *	name+0x34/0x1a0 file.c:88 [module]	syzbot, whose "name file.c:88 [inline]" is no frame
 */
#include <ctype.h>
#include <string.h>

#include "../data/library.h"
#include "../lib/log.h"
#include "../lib/text.h"
#include "../lib/util.h"
#include "trace.h"

#define HEX_DIGITS	"0123456789abcdef"
#define BUILD_ID_MIN	12
#define SOURCES_MAX	2048

static size_t name_length(const char *text)
{
	size_t len = 0;

	while (isalnum((unsigned char)text[len]) || text[len] == '_' || (len && text[len] == '.'))
		len++;
	return len;
}

static bool copy_name(char to[TRACE_NAME_SIZE], const char *name, size_t len)
{
	if (!len || len >= TRACE_NAME_SIZE)
		return false;
	*(char *)mempcpy(to, name, len) = '\0';
	return true;
}

static bool is_gap(char c)
{
	return c == ' ' || c == '\n';
}

/* " file.c:88", if that is at @text. */
static const char *past_source(const char *text)
{
	const char *end = is_gap(*text) ? text + 1 + strcspn(text + 1, "\n ") : text;
	const char *colon = memrchr(text, ':', end - text);

	return colon && isdigit((unsigned char)colon[1]) && memchr(text, '.', colon - text) &&
	       !memchr(text, '+', end - text) ? end : text;
}

/* " (file.c:88 (discriminator 1) file.c:?)", or NULL. */
static const char *past_decoded_sources(const char *text)
{
	unsigned int open = 0;
	size_t first;

	if (!is_gap(text[0]) || text[1] != '(')
		return NULL;
	first = strcspn(text + 1, ":)\n ") + 1;
	if (text[first] != ':' || !(isdigit((unsigned char)text[first + 1]) ||
				    text[first + 1] == '?'))
		return NULL;
	for (size_t i = 1; text[i] && i < SOURCES_MAX; i++) {
		open += (text[i] == '(') - (text[i] == ')');
		if (!open)
			return text + i + 1;
	}
	return NULL;
}

static const char *past_build_id(const char *text)
{
	const size_t len = is_gap(*text) ? strspn(text + 1, HEX_DIGITS) : 0;

	return len >= BUILD_ID_MIN ? text + 1 + len : text;
}

static void take_bracketed_module(struct trace_symbol *symbol)
{
	const char *name = is_gap(*symbol->end) ? text_after(symbol->end + 1, "[") : NULL;
	const size_t len = name ? name_length(name) : 0;
	const char *end = len ? past_build_id(name + len) : "";

	if (*end == ']' && copy_name(symbol->module, name, len))
		symbol->end = end + 1;
}

/* It ends its line. A word that sources follow is the next frame, wrapped. */
static void take_bare_module(struct trace_symbol *symbol)
{
	const char *name = symbol->end + 1;
	const size_t len = is_gap(*symbol->end) ? name_length(name) : 0;
	const char *end = len ? past_build_id(name + len) : NULL;

	if (end && (*end == '\n' || text_after(end, " age=")) && !past_decoded_sources(end) &&
	    (*symbol->end == ' ' || islower((unsigned char)*name)) &&
	    !memchr(name, '.', len) && copy_name(symbol->module, name, len))
		symbol->end = end;
}

/* "[0xffff8000] " or "[<ffff8000>] " */
static const char *past_address(const char *text)
{
	const char *digits = text_after(text, "[0x") ?: text_after(text, "[<");
	const char *end = digits ? digits + strspn(digits, HEX_DIGITS ">") : "";

	return end[0] == ']' && is_gap(end[1]) ? end + 2 : text;
}

bool trace_symbol_at(const char *text, struct trace_symbol *symbol)
{
	const char *name = past_address(text), *rest = name + name_length(name);
	char *end;

	*symbol = (struct trace_symbol){};
	if (isdigit((unsigned char)*name) || !copy_name(symbol->name, name, rest - name))
		return false;
	if (text_after(rest, "+0x")) {
		symbol->offset = strtoull(rest + 1, &end, 16);
		symbol->has_offset = true;
		symbol->end = past_source(end + strspn(end, "/x" HEX_DIGITS));
		take_bracketed_module(symbol);
		return true;
	}
	symbol->end = past_decoded_sources(rest);
	if (!symbol->end)
		return false;
	take_bracketed_module(symbol);
	if (!*symbol->module)
		take_bare_module(symbol);
	return true;
}

bool trace_symbol_after(const char *text, const char *pattern, struct trace_symbol *symbol)
{
	struct log_match match;

	*symbol = (struct trace_symbol){};
	return log_find(text, pattern, &match) && trace_symbol_at(match.end, symbol);
}

static bool line_has(const char *line, const char *end, const char *words)
{
	return memmem(line, end - line, words, strlen(words));
}

/* What may lie between the frames of one stack. */
static bool is_filler(const char *line, const char *end)
{
	static const char * const marks[] = {
		"[inline]", "age=", "cpu=", "pid=", "? ", "<TASK>", "IRQ>", "(P)", "(L)", "(T)",
	};
	const size_t len = name_length(line);

	for (size_t i = 0; i < ARRAY_SIZE(marks); i++) {
		if (line_has(line, end, marks[i]))
			return true;
	}
	/* The pieces of a wrapped line of syzbot's, or what is left of a prefix. */
	return past_source(line - 1) == end || (len && past_source(line + len) > line + len) ||
	       (end > line && strchr(">]", end[-1]) && !line_has(line, end, " "));
}

/* The frame in the line that starts at @line, after any prefix. */
static bool frame_in_line(const char *line, const char *end, struct trace_symbol *frame)
{
	for (const char *at = line; at < end; at += name_length(at) ?: 1) {
		/* The first is the heading of another stack, and the second an unreliable frame. */
		if (text_after(at, " in ") || text_after(at, "? "))
			return false;
		if (trace_symbol_at(at, frame))
			return true;
	}
	return false;
}

/* Step from the end of a heading or a frame to the next frame. */
static bool next_frame(const char *at, struct trace_symbol *frame)
{
	for (at = strchrnul(at, '\n'); *at && at[1];) {
		const char *line = at + 1;

		at = strchrnul(line, '\n');
		if (frame_in_line(line, at, frame))
			return true;
		if (line_has(line, at, " in ") || !is_filler(line, at))
			break;
	}
	return false;
}

static bool find_frame(const char *text, const char *heading, struct trace_symbol *frame,
		       bool (*is_wanted)(const struct trace_symbol *frame))
{
	struct log_match match;
	bool found = log_find(text, heading, &match) &&
		     (trace_symbol_at(match.end, frame) || next_frame(match.end, frame));

	while (found && !is_wanted(frame))
		found = next_frame(frame->end, frame);
	return found;
}

static bool is_allocators_caller(const struct trace_symbol *frame)
{
	return *frame->module || !library_allocates(frame->name);
}

static bool is_in_module(const struct trace_symbol *frame)
{
	return *frame->module && strcmp(frame->module, "hwbp") != 0;
}

bool trace_allocators_caller(const char *text, const char *heading, struct trace_symbol *frame)
{
	return find_frame(text, heading, frame, is_allocators_caller);
}

bool trace_first_in_module(const char *text, const char *heading, struct trace_symbol *frame)
{
	return find_frame(text, heading, frame, is_in_module);
}
