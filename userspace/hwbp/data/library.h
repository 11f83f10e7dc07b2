/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's functions that act for their callers, and so are never the ones to blame. */
#ifndef HWBP_DATA_LIBRARY_H
#define HWBP_DATA_LIBRARY_H

#include <stdbool.h>

/* The allocator, its wrappers, and what records their stacks. @function is one of vmlinux. */
bool library_allocates(const char *function);

/* Those, and the string, list, lock and counter routines. */
bool library_has(const char *function);

#endif
