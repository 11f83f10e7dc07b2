/* SPDX-License-Identifier: GPL-2.0 */
/* The bad accesses of a heap watch, with the repeats of each bug counted. */
#ifndef HWBP_DATA_BUGS_H
#define HWBP_DATA_BUGS_H

#include "sites.h"

/* Innermost first. It may be empty. */
struct bug_stack {
	struct frame *frames;
	size_t depth;
	char *text;
};

/* Hits are one bug if they agree in their kind, and in who accessed, allocated and freed. */
struct bug {
	struct record first;	/* its first hit; the strings are owned */
	struct bug_stack access, allocation, release;
	const struct frame *culprit;	/* in @access: the first frame that is not the library's */
	uint64_t hits;
	char *key;
};

/* It starts as zeros. */
struct bugs {
	struct bug **bugs;	/* in the order of their first hits */
	size_t count;
	void *index;
};

/* Count the @hit of an event, which has a `bug` field. Returns its bug if that is new, or NULL. */
struct bug *bugs_add(struct bugs *bugs, const struct record *hit);

/* From the `recent` file in a watch's directory. */
void bugs_read(struct bugs *bugs, int dir);

/* Add the bugs whose events have all been overwritten, as far as their sites tell. */
void bugs_add_sites(struct bugs *bugs, const struct sites *sites);

void bugs_free(struct bugs *bugs);

static inline bool hit_is_bug(const struct record *hit)
{
	return record_find(hit, "bug");
}

#endif
