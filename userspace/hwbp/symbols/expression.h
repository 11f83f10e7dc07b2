/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A watch as typed, split just enough to rewrite its target. Judging the rest is the module's job.
 *
 *   [mem:][[MODULE:]TYPE.FIELD@][MODULE:]TARGET REST
 */
#ifndef HWBP_SYMBOLS_EXPRESSION_H
#define HWBP_SYMBOLS_EXPRESSION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The strings are owned. Those that were not typed are NULL. */
struct expression {
	bool perf;		/* after "mem:", the module takes all of perf's syntax */
	bool in_kernel;		/* "vmlinux:", which names no module */
	char *type_module;
	char *type;		/* with its fields */
	char *module;
	char *symbol;		/* perhaps with fields; NULL for an address */
	uint64_t offset;	/* from the symbol, or the address */
	char *len;		/* without its slash */
	char *access;		/* without its colon */
	size_t target_end;	/* where in the text /LEN is, or would be */
	char *options;		/* the rest, from its separator to any comment; never NULL */
};

/* False if @text has no target that can be made out. Free @expression either way. */
bool expression_parse(const char *text, struct expression *expression);
void expression_free(struct expression *expression);

/* The watch for the module, without the type. @name, unless NULL, becomes its last option. */
char *expression_format(const struct expression *expression, const char *name);

/* The value of an option, to be freed, or NULL. */
char *expression_option(const struct expression *expression, const char *key);

/* A valid watch name that recalls the target, to be freed. NULL for a bare address. */
char *expression_name(const struct expression *expression);

bool expression_executes(const struct expression *expression);

#define WATCH_NAME_MAX	31

#endif
