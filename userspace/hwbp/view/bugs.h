/* SPDX-License-Identifier: GPL-2.0 */
/* What a heap watch has found, in the manner of KFENCE's reports. */
#ifndef HWBP_VIEW_BUGS_H
#define HWBP_VIEW_BUGS_H

#include <stdio.h>

#include "../data/bugs.h"
#include "../data/counters.h"
#include "../lib/json.h"

/* In these, @depth limits the frames of each stack, unless it is 0. */
void bug_print(FILE *out, struct bug *bug, size_t depth);
void object_add_bugs(struct json *object, const struct bugs *bugs, size_t depth);

/* The reports of all but the first @shown, and then a line for each bug with its count. */
void bugs_print(FILE *out, const struct bugs *bugs, size_t shown, size_t depth);

/* What the watch may have missed: how far "nothing found" can be trusted. */
void bugs_print_limits(FILE *out, const struct counters *watch);

/* From now on look up no type: the frames are of another build. */
void bugs_forgo_types(void);

#endif
