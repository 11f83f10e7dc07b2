/* SPDX-License-Identifier: GPL-2.0 */
/* Whether watchpoints can have an address mask. */
#ifndef HWBP_SLOT_MASKS_H
#define HWBP_SLOT_MASKS_H

#include "port_ops.h"

/* The parameter `masks`. */
extern bool hwbp_masks_allowed;

/* Why no slot can have a mask, or NULL. */
const char *hwbp_masks_trouble(void);

static inline bool hwbp_masks_are_usable(void)
{
	return !hwbp_masks_trouble();
}

/* Sleeps. Try the mask on @cpu, with a watchpoint that is enabled there, unless it has been. */
bool hwbp_masks_work_on(unsigned int cpu, struct perf_event *event);

#endif
