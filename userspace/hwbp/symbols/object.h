/* SPDX-License-Identifier: GPL-2.0 */
/* Objects that a user knows by a name or a number: task(PID), netdev(NAME) and module(NAME). */
#ifndef HWBP_SYMBOLS_OBJECT_H
#define HWBP_SYMBOLS_OBJECT_H

#include "syntax/spec.h"

/* Make @spec count from the object @text. Returns its struct's name, or NULL after saying why. */
const char *object_locate(const char *text, struct hwbp_spec *spec);

/* Returns 0 if tasks have the same numbers here as in the kernel, or -1 after saying so. */
int require_kernel_pids(void);

#endif
