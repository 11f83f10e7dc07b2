/* SPDX-License-Identifier: GPL-2.0 */
/* The lock of `unlocked`: its kind from its type, and its place as the module takes it. */
#ifndef HWBP_SYMBOLS_LOCK_H
#define HWBP_SYMBOLS_LOCK_H

#include "expression.h"
#include "route.h"

/* Fill in the spec of @route, which has reached the target. Returns 0, or -1 after saying why. */
int lock_resolve(const struct expression *e, const struct route *route);

#endif
