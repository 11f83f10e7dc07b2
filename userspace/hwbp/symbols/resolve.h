/* SPDX-License-Identifier: GPL-2.0 */
/* From what only this command understands (fields, symbols from files) to what the module does. */
#ifndef HWBP_SYMBOLS_RESOLVE_H
#define HWBP_SYMBOLS_RESOLVE_H

#include "expression.h"
#include "type.h"

#ifdef __aarch64__
#define WATCH_LEN_MAX	HWBP_LEN_MAX
#else
#define WATCH_LEN_MAX	((unsigned int)HWBP_VALUE_MAX)
#endif

/* What the types tell of the watched bytes. */
struct extent {
	uint64_t field_size;	/* if the length was taken from that, else 0 */
	struct type type;	/* of what starts at the first byte; without ops if not known */
};

/* Make the spec of @expression one that the module takes. Returns 0, or -1 after saying why. */
int resolve(struct expression *expression, struct extent *extent);

/* The same from text to text, which is to be freed. NULL after saying why. */
char *resolve_watch(const char *text);

/* Hint at what was meant by the unknown symbol, module or functions of @spec. */
void resolve_suggest(const struct hwbp_spec *spec);

#endif
