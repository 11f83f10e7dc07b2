/* SPDX-License-Identifier: GPL-2.0 */
/* The watches that exist, and `watches/NAME/stats`. */
#ifndef HWBP_DATA_COUNTERS_H
#define HWBP_DATA_COUNTERS_H

#include <stdbool.h>

#include "../symbols/type.h"
#include "record.h"

struct counters {
	char *name;
	int dir;		/* its directory, which no later watch of that name shares */
	struct record record;
	struct record *cpus;	/* the table's rows, under its headings in lower case */
	size_t cpu_count;
	char **reasons;		/* why it is not exact */
	size_t reason_count;
	char *text;
	struct type type;	/* of the watched bytes, if we added the watch and know it */
};

struct counters_list {
	struct counters *watches;
	size_t count;
};

/* It takes over @text. */
void counters_parse(struct counters *counters, const char *name, char *text);

/* These print nothing, and return false if the watch is not there. */
bool watch_exists(const char *name);
bool counters_read(struct counters *counters, const char *name);
/* The counters as they are now, of the very watch that @earlier are of. */
bool counters_read_again(struct counters *counters, const struct counters *earlier);
bool counters_watch_exists(const struct counters *counters);

void counters_free(struct counters *counters);

bool counters_in_state(const struct counters *counters, const char *state);

/* The module's word on whether every access since the watch was added is among its hits. */
bool counters_are_exact(const struct counters *counters);

/* Is it a heap watch whose hits are bad accesses, and not those to one field? */
bool counters_hunt_bugs(const struct counters *counters);

/* Is @name among the @names, or are those none or "all"? */
bool watch_is_named(const char *name, char * const *names, size_t count);

/* The named watches, or all for no name or "all". Returns 0, or -1 after saying why. */
int counters_list_read(struct counters_list *list, char * const *names, size_t count);
const struct counters *counters_list_find(const struct counters_list *list, const char *name);
void counters_list_free(struct counters_list *list);

#endif
