/* SPDX-License-Identifier: GPL-2.0 */
/* A hunt: a watch of one kind, accesses for it, and what it must make of them. */
#ifndef HWBP_SOAK_HUNTS_H
#define HWBP_SOAK_HUNTS_H

#include "soak.h"

#define HUNTS_MAX	64

/* A word of this process, where the test driver looks for one. */
#define USER_WORD	((_Atomic uint32_t *)0x10000000)

/* A number that the driver tells after @key in @file. With no @file, the pid and USER_WORD. */
struct place {
	const char *prefix, *file, *key;
};

/* The hits that the accesses make. */
enum yield {
	ONE_FOR_EACH_ROUND,
	ONE_FOR_EACH_OBJECT,	/* that was bound, of those that the rounds offered */
	NO_HIT,
	ONLY_UNSEEN,		/* no hit, but each round changes the bytes */
};

struct hunt {
	const char *kind;
	const char *scenario;		/* if NULL, a system call stores in USER_WORD */
	unsigned int most_rounds;
	const struct place *place;	/* comes before @watch, unless NULL */
	const char *watch;
	enum yield yield;
	unsigned int keeps_one_in;	/* if 0, a filtered hit is one outside the target */
	struct {
		const char *file, *text;
	} setup;			/* written first */
};

/* kinds.c */
extern const struct hunt hunts[];
extern const unsigned int nr_hunts;

#endif
