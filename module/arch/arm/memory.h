/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the handler may know of memory. It never reads anything but RAM. All of it has exceptions
 * off.
 */
#ifndef HWBP_ARM_MEMORY_H
#define HWBP_ARM_MEMORY_H

#include "record/hit.h"
#include "insn.h"

enum hwbp_memory {
	HWBP_MEMORY_NONE,	/* the access may fault */
	HWBP_MEMORY_OTHER,
	HWBP_MEMORY_RAM,
};

/* For a span of at most a page. */
enum hwbp_memory hwbp_memory_of(const struct hwbp_span *span);

/* A hwbp_fetch_t. */
bool hwbp_memory_fetch(u32 pc, u32 *opcode);

/* Make the aligned access @span, in words at most, to or from @data. False if it faults. */
bool hwbp_memory_transfer(const struct hwbp_span *span, u32 *data);

#endif
