/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A watch as hwbp takes it. The grammar and its parser are the module's. hwbp adds a type before
 * the target, lets the type and the symbol end in fields and [INDEX], takes a field's name after
 * a ->, and finds some objects by what they are called:
 *
 *	[mem:][[MODULE:]TYPE.FIELD@][MODULE:]SYMBOL.FIELD[->FIELD]...
 *	[MODULE:]TYPE.FIELD@heap:MODULE
 *	[mem:]KIND(KEY)[->FIELD]...
 *
 * Those that are no heap may go on with [*][->FIELD] or [*COUNT][->FIELD], for an array of
 * pointers. And `unlocked` may be given without its kind, as .FIELD or [MODULE:]SYMBOL[.FIELD].
 */
#ifndef HWBP_SYMBOLS_EXPRESSION_H
#define HWBP_SYMBOLS_EXPRESSION_H

#include "syntax/command.h"

struct expression {
	struct hwbp_spec spec;			/* its symbol may end in fields */
	char type_module[HWBP_MODULE_SIZE];	/* empty if not given */
	char type[HWBP_SYMBOL_SIZE];		/* with its fields; empty if not given */
	char object[HWBP_SYMBOL_SIZE];		/* KIND(KEY), whose address the spec lacks */
	char chain[HWBP_LINE_MAX];		/* "->a.b->c", which precedes the spec's arrows */
	bool starts_inside;			/* the target is the first pointer's value */
	bool is_array;				/* the spec has its count, or 0 for [*] */
	char each[HWBP_LINE_MAX];		/* "->a.b" after that, or empty */
	unsigned int index_or_count;		/* N, if the target is SYMBOL[N]->OFFSET */
	char lock_module[HWBP_MODULE_SIZE];	/* empty if not given */
	char lock[HWBP_SYMBOL_SIZE];		/* one without its kind, which the spec lacks */
};

/* Parse a watch. Returns 0, or -1 after saying why. */
int expression_parse(const char *text, struct expression *expression);

/*
 * Parse a line of a list: a line as `control` takes it, or a watch alone, which counts as an add.
 * Of a command that takes a name, only spec.name is filled in. Returns 0, or -1 after saying why.
 */
int expression_parse_line(const char *line, enum hwbp_command_kind *kind,
			  struct expression *expression);

/* Is it a watch that the module's own parser takes? Returns 0, or -1 after saying why. */
int spec_check(const char *text);

/* These return text that is to be freed. */
char *expression_text(const struct expression *expression);
char *expression_target(const struct expression *expression);	/* between the @ and the chain */
char *spec_text(const struct hwbp_spec *spec);

/* A valid watch name that recalls the target. Empty if there is none, as for a bare address. */
void expression_name(const struct expression *expression, char name[HWBP_NAME_SIZE]);

#endif
