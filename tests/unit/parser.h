/* SPDX-License-Identifier: GPL-2.0 */
/* The parser's sources, and what must hold for any input: for the unit tests and the fuzzer. */
#ifndef HWBP_TESTS_PARSER_H
#define HWBP_TESTS_PARSER_H

#include "module/syntax/command.c"
#include "module/syntax/option_filters.c"
#include "module/syntax/option_values.c"
#include "module/syntax/parser.c"
#include "module/syntax/refusal.c"
#include "module/syntax/spec.c"
#include "module/syntax/spec_options.c"
#include "module/syntax/spec_target.c"

/* The parser clears a spec first, so even the padding can be compared. */
static inline bool same_spec(const struct hwbp_spec *a, const struct hwbp_spec *b)
{
	return !memcmp(a, b, offsetof(struct hwbp_spec, column));
}

static inline const char *refusal_flaw(const struct hwbp_refusal *why, const char *line)
{
	static char report[8 * HWBP_LINE_MAX + sizeof(*why)];
	unsigned int newlines = 0;
	const char *c;

	if (why->err != -EINVAL || !why->cause[0] || !why->remedy[0])
		return "the refusal is incomplete";
	if (why->column > strlen(line))
		return "the caret is beyond the line";
	if (hwbp_refusal_format(why, line, report, sizeof(report)) != strlen(report))
		return "the report is cut";
	for (c = report; *c; c++) {
		if (*c == '\n')
			newlines++;
		else if (*c < ' ' || *c > '~')
			return "the report is not printable";
	}
	return newlines == 4 ? NULL : "the report does not have four lines";
}

static inline const char *spec_flaw(const struct hwbp_spec *spec)
{
	static struct hwbp_command again;
	static struct hwbp_refusal why;
	char line[HWBP_LINE_MAX + 1] = "add ";
	size_t len = strlen(line);

	if (spec->len > HWBP_LEN_MAX || spec->comm[HWBP_COMM_SIZE - 1])
		return "a field is out of range";
	len += hwbp_spec_format(spec, line + len, sizeof(line) - len);
	if (len > HWBP_LINE_MAX || hwbp_line_len(line, len) != len)
		return "the formatted watch is not one line";
	if (hwbp_command_parse(line, len, &again, &why))
		return "the formatted watch is refused";
	return same_spec(spec, &again.spec) ? NULL : "the formatted watch reads as another";
}

/* Parse any @len bytes as a line. Returns NULL, or the rule that the result breaks. */
static inline const char *line_flaw(const char *text, size_t len, bool *accepted)
{
	static struct hwbp_command command;
	static struct hwbp_refusal why;

	memset(&why, 0, sizeof(why));
	*accepted = !hwbp_command_parse(text, len, &command, &why);
	if (!*accepted)
		return refusal_flaw(&why, command.line);
	if (command.kind == HWBP_COMMAND_ADD || command.kind == HWBP_COMMAND_ATTACH)
		return spec_flaw(&command.spec);
	return NULL;
}

#endif
