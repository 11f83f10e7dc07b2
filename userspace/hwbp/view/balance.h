/* SPDX-License-Identifier: GPL-2.0 */
/* `hwbp report --balance`. */
#ifndef HWBP_VIEW_BALANCE_H
#define HWBP_VIEW_BALANCE_H

#include <stdio.h>

#include "../data/sites.h"
#include "../lib/json.h"

/* @depth limits the callers that are shown of each path, unless it is 0. */
void balance_print(FILE *out, const struct sites *sites, size_t depth);

/* Add the balance to @object, and json_print() that. */
void balance_print_json(FILE *out, struct json *object, const struct sites *sites);

#endif
