/* SPDX-License-Identifier: GPL-2.0 */
/* The symbols and call stacks in a report. The text is from paste_strip(). */
#ifndef HWBP_WHATIS_TRACE_H
#define HWBP_WHATIS_TRACE_H

#include <stdbool.h>
#include <stdint.h>

#define TRACE_NAME_SIZE	256

struct trace_symbol {
	char name[TRACE_NAME_SIZE];
	char module[TRACE_NAME_SIZE];	/* empty for vmlinux */
	uint64_t offset;
	bool has_offset;		/* decode_stacktrace.sh replaces it by a line */
	const char *end;
};

/* The symbol that starts at @text, or after an address in brackets there. */
bool trace_symbol_at(const char *text, struct trace_symbol *symbol);

/* The one that follows the first match of @pattern, as log_find() takes that. */
bool trace_symbol_after(const char *text, const char *pattern, struct trace_symbol *symbol);

/*
 * In the stack that follows the first match of @heading: the first frame that is not the
 * allocator's, and the first that is in a module. A stack ends at a line without a frame.
 */
bool trace_allocators_caller(const char *text, const char *heading, struct trace_symbol *frame);
bool trace_first_in_module(const char *text, const char *heading, struct trace_symbol *frame);

#endif
