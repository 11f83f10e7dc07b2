/* SPDX-License-Identifier: GPL-2.0 */
/* What is at an address of the running kernel: the module's answer, with sysfs and files. */
#ifndef HWBP_WHATIS_PLACE_H
#define HWBP_WHATIS_PLACE_H

#include <stdbool.h>

#include "../data/record.h"

/* All is owned. docs/whatis.md has the keys. */
struct place {
	uint64_t address;
	struct record keys;
	uint64_t *mappings;	/* the other addresses of the same byte */
	size_t mapping_count;
	char **strings;
	size_t string_count;
};

/* These return 0, or -1 after saying why. Free @place either way. The first finds only the keys. */
int place_ask(struct place *place, uint64_t address);
int place_find(struct place *place, uint64_t address, bool is_physical);
void place_free(struct place *place);

bool place_is(const struct place *place, const char *kind);
bool place_is_code(const struct place *place);

/* The rest return text to be freed. "byte 8 of the variable ..." */
char *place_story(const struct place *place);

/*
 * A watch on @length bytes there, or for 0 on a word. The first holds until what is there goes, the
 * second in any boot. NULL if there is no such watch.
 */
char *place_watch(const struct place *place, unsigned int length);
char *place_lasting_watch(const struct place *place, unsigned int length, bool while_free);

/* On each CPU's copy, if the address may be a per-CPU pointer, whatever else it is. Or NULL. */
char *place_percpu_watch(const struct place *place, unsigned int length);

#endif
