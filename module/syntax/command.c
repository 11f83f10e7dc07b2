// SPDX-License-Identifier: GPL-2.0
/* The parser of a line written to `control`. Pure code. */
#include "command.h"
#include "parser.h"

#define UTF8_MARK	"\xef\xbb\xbf"
#define UTF16_LE_MARK	"\xff\xfe"
#define UTF16_BE_MARK	"\xfe\xff"

static const char *const command_words[] = {
	[HWBP_COMMAND_ADD] = "add",
	[HWBP_COMMAND_ATTACH] = "attach",
	[HWBP_COMMAND_DEL] = "del",
	[HWBP_COMMAND_ENABLE] = "enable",
	[HWBP_COMMAND_DISABLE] = "disable",
	[HWBP_COMMAND_RESET] = "reset",
};

size_t hwbp_line_len(const char *text, size_t size)
{
	size_t len = 0;

	while (len < size && !hwbp_ends_line(text[len]))
		len++;
	return len;
}

static bool has_mark(const char *text, size_t len, const char *mark)
{
	return len >= strlen(mark) && !memcmp(text, mark, strlen(mark));
}

/* A # after a quote may be part of a task's name. */
bool hwbp_line_fits(const char *text, size_t len)
{
	size_t i;

	if (len <= HWBP_LINE_MAX)
		return true;
	for (i = 0; i < HWBP_LINE_MAX && text[i] != '"' && text[i] != '\''; i++)
		if (text[i] == '#' && (!i || text[i - 1] == ' ' || text[i - 1] == '\t'))
			return true;
	return false;
}

static int copy_line(const char *text, size_t len, char *line, struct hwbp_refusal *why)
{
	size_t kept;

	/* On any line, since files get concatenated. */
	if (has_mark(text, len, UTF8_MARK)) {
		text += strlen(UTF8_MARK);
		len -= strlen(UTF8_MARK);
	}
	kept = min_t(size_t, len, HWBP_LINE_MAX);
	memcpy(line, text, kept);
	line[kept] = '\0';
	if (has_mark(text, len, UTF16_LE_MARK) || has_mark(text, len, UTF16_BE_MARK))
		return hwbp_syntax_refuse(why, HWBP_SYNTAX_UTF16, 0);
	if (strlen(line) < kept)
		return hwbp_syntax_refuse(why, HWBP_SYNTAX_NUL, strlen(line));
	if (!hwbp_line_fits(text, len))
		return hwbp_syntax_refuse(why, HWBP_SYNTAX_LINE_LONG, kept);
	return 0;
}

/* Move to the next word, and return its length: 0 at the end or at a comment. */
static size_t next_word(struct hwbp_parser *p)
{
	p->at += strspn(p->at, HWBP_BLANKS);
	return *p->at == '#' ? 0 : strcspn(p->at, HWBP_BLANKS);
}

static int parse_operand(struct hwbp_parser *p, struct hwbp_command *command)
{
	const size_t len = next_word(p);

	if (!len)
		return hwbp_syntax_refuse(p->why, HWBP_SYNTAX_NO_NAME, column_of(p));
	command->name_column = column_of(p);
	command->name[0] = '\0';
	if (hwbp_is_keyword(p->at, len, "all"))
		p->at += len;
	else if (hwbp_parse_name(p, len, command->name))
		return p->why->err;
	return next_word(p) ? reject(p, HWBP_SYNTAX_EXTRA_NAME) : 0;
}

int hwbp_command_parse(const char *text, size_t len, struct hwbp_command *command,
		       struct hwbp_refusal *why)
{
	struct hwbp_parser p = { .line = command->line, .at = command->line, .why = why };
	enum hwbp_command_kind kind = HWBP_COMMAND_ADD;
	int err;

	command->kind = HWBP_COMMAND_NONE;
	err = copy_line(text, len, command->line, why);
	if (err)
		return err;
	len = next_word(&p);
	if (!len)
		return 0;
	while (!hwbp_is_keyword(p.at, len, command_words[kind])) {
		if (++kind == ARRAY_SIZE(command_words))
			return reject(&p, HWBP_SYNTAX_COMMAND);
	}
	command->kind = kind;
	p.at += len;
	if (hwbp_command_adds(command))
		return hwbp_spec_parse(p.line, column_of(&p), &command->spec, why);
	return parse_operand(&p, command);
}
