/* SPDX-License-Identifier: GPL-2.0 */
/* The trace event hwbp:hit. */
#ifndef HWBP_TRACE_H
#define HWBP_TRACE_H

#include "hit.h"

/* A static branch. */
static inline bool hwbp_trace_enabled(void)
{
	return false;
}

/*
 * In the handler, for each kept hit. @origin has the accessing instruction as its pc, and the
 * kernel's unwinder finds exactly that instruction's callers from it.
 */
static inline void hwbp_trace_hit(const struct hwbp_hit *hit, struct pt_regs *origin)
{
}

/* The init runs before any watch is armed, and the exit after the last has gone. */
static inline int hwbp_trace_init(void)
{
	return 0;
}

static inline void hwbp_trace_exit(void)
{
}

#endif
