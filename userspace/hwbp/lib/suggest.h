/* SPDX-License-Identifier: GPL-2.0 */
/* Finding the names that a misspelt one may have meant. */
#ifndef HWBP_LIB_SUGGEST_H
#define HWBP_LIB_SUGGEST_H

#include <stddef.h>

#define SUGGEST_MAX	3

/* Start with only @typed set. It keeps pointers to the names that it is offered. */
struct suggestions {
	const char *typed;
	const char *names[SUGGEST_MAX];	/* equally close */
	size_t count;
	unsigned int distance;
};

void suggest_offer(struct suggestions *list, const char *name);

/* "did you mean a, b or c?", to be freed, or NULL if nothing was close. */
char *suggest_text(const struct suggestions *list);

/* The same as a hint on stderr. */
void suggest_print(const struct suggestions *list);

#endif
