/* SPDX-License-Identifier: GPL-2.0 */
/* The trace event hwbp:hit. */
#ifndef HWBP_TRACE_H
#define HWBP_TRACE_H

#include <linux/tracepoint-defs.h>

#include "record/hit.h"

#ifdef CONFIG_EVENT_TRACING

DECLARE_TRACEPOINT(hit);

/* A static branch. */
static __always_inline bool hwbp_trace_enabled(void)
{
	return tracepoint_enabled(hit);
}

/*
 * In the handler, for each kept hit. @origin has the accessing instruction as its pc, and the
 * kernel's unwinder finds exactly that instruction's callers from it. @story may be NULL.
 */
void hwbp_trace_hit(const struct hwbp_hit *hit, const struct hwbp_story *story,
		    struct pt_regs *origin);

/* Before any watch is armed. The kernel itself takes the event away with the module. */
int hwbp_trace_init(void);

#else /* !CONFIG_EVENT_TRACING */

static inline bool hwbp_trace_enabled(void)
{
	return false;
}

static inline void hwbp_trace_hit(const struct hwbp_hit *hit, const struct hwbp_story *story,
				  struct pt_regs *origin)
{
}

static inline int hwbp_trace_init(void)
{
	return 0;
}

#endif /* CONFIG_EVENT_TRACING */

#endif
