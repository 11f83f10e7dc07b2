/* SPDX-License-Identifier: GPL-2.0 */
/* From watches to watchpoints, and from accesses back to watches. Pure code. */
#ifndef HWBP_ARM64_ATTRIBUTE_H
#define HWBP_ARM64_ATTRIBUTE_H

#include "syntax/access.h"

/*
 * What a data watch's watchpoints trap. The kernel calls no handler of a read-only watchpoint for
 * an atomic that the CPU reports as a write, and that is a hang. So they all trap writes.
 */
static inline enum hwbp_access hwbp_trapped_access(enum hwbp_access watched)
{
	return watched == HWBP_ACCESS_R ? HWBP_ACCESS_RW : watched;
}

/* Does any of an instruction's @spans meet @watched? The reported address plays no part. */
static inline bool hwbp_spans_meet(const struct hwbp_span *spans, unsigned int nr_spans,
				   const struct hwbp_span *watched)
{
	unsigned int i;

	for (i = 0; i < nr_spans; i++)
		if (spans[i].access & watched->access &&
		    hwbp_span_covers(&spans[i], watched->addr, watched->size))
			return true;
	return false;
}

#endif
