/* SPDX-License-Identifier: GPL-2.0 */
/* The sites of a counter, in groups that ought to add up to nothing. */
#ifndef HWBP_DATA_BALANCE_H
#define HWBP_DATA_BALANCE_H

#include "sites.h"

struct path {
	const struct site **sites;
	size_t count;
	size_t shared;		/* how many of their outermost functions are the same */
	int64_t net;
	bool is_unknown;	/* then it has one site */
	bool adds_up;		/* alone, or together with one other path */
};

struct balance {
	struct path *paths;	/* those that do not add up first */
	size_t count;
	int64_t net;
	bool is_whole;		/* every kept hit is in @net */
};

/* It points into @sites. */
void balance_find(struct balance *balance, const struct sites *sites);
void balance_free(struct balance *balance);

#endif
