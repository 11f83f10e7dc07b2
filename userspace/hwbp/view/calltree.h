/* SPDX-License-Identifier: GPL-2.0 */
/* Sites, merged by the frames that they share. */
#ifndef HWBP_VIEW_CALLTREE_H
#define HWBP_VIEW_CALLTREE_H

#include <stdio.h>

#include "../data/counters.h"
#include "../data/sites.h"

/* "  FILE:LINE", if that is known. */
void source_print(FILE *out, const struct source *source, bool is_pc);

/* Each accessing instruction, most frequent first, over its callers. */
void calltree_print(FILE *out, const struct sites *sites, const struct counters *watch);

/* "WATCH;outermost;...;innermost HITS", which flame graph tools read. */
void folded_print(FILE *out, const struct sites *sites, const char *watch);

#endif
