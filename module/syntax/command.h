/* SPDX-License-Identifier: GPL-2.0 */
/* One line written to `control`. Pure code. */
#ifndef HWBP_COMMAND_H
#define HWBP_COMMAND_H

#include "spec.h"

/* The longest line, but for a comment: it may start with a byte-order mark. */
#define HWBP_RAW_LINE_MAX	(HWBP_LINE_MAX + 3)

enum hwbp_command_kind {
	HWBP_COMMAND_NONE,	/* a blank line or a comment */
	HWBP_COMMAND_ADD,
	HWBP_COMMAND_ATTACH,
	HWBP_COMMAND_DEL,
	HWBP_COMMAND_ENABLE,
	HWBP_COMMAND_DISABLE,
	HWBP_COMMAND_RESET,
};

struct hwbp_command {
	char line[HWBP_LINE_MAX + 1];	/* what columns count in; filled in even if it is refused */
	enum hwbp_command_kind kind;
	struct hwbp_spec spec;		/* for add and attach */
	char name[HWBP_NAME_SIZE];	/* for the others; empty for all */
	unsigned int name_column;
};

static inline bool hwbp_command_adds(const struct hwbp_command *command)
{
	return command->kind == HWBP_COMMAND_ADD || command->kind == HWBP_COMMAND_ATTACH;
}

/* CR ends a line as LF does, so CRLF ends a line and a blank one. */
static inline bool hwbp_ends_line(char c)
{
	return c == '\n' || c == '\r';
}

/* The length of the first line in the @size bytes at @text, without its end. */
size_t hwbp_line_len(const char *text, size_t size);

/* Is a line short enough? Only a comment may run past HWBP_LINE_MAX. */
bool hwbp_line_fits(const char *text, size_t len);

/* Parse the line of @len bytes at @text, which may hold any bytes and needs no NUL after it. */
int hwbp_command_parse(const char *text, size_t len, struct hwbp_command *command,
		       struct hwbp_refusal *why);

#endif
