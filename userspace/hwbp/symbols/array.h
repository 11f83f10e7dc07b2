/* SPDX-License-Identifier: GPL-2.0 */
/* An array of pointers, of which the module wants the place and the count. */
#ifndef HWBP_SYMBOLS_ARRAY_H
#define HWBP_SYMBOLS_ARRAY_H

#include "expression.h"
#include "route.h"

/* Settle whether the N of SYMBOL[N]->OFFSET is an index, or else make it the array's count. */
void array_settle_index(struct expression *e);

/*
 * From the array that @route has reached, or a pointer to one, to any of its elements. The spec is
 * left with a count and no arrow. Returns 0, or -1 after saying why.
 */
int array_enter(struct route *route);

#endif
