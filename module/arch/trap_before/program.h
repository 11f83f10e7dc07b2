/* SPDX-License-Identifier: GPL-2.0 */
/* The slots of the two ARM ports. All of it has exceptions off. */
#ifndef HWBP_TRAP_BEFORE_PROGRAM_H
#define HWBP_TRAP_BEFORE_PROGRAM_H

#include "slot/binding.h"

/* The slots that hold just what @event asks for, at @addr. Another user's may look the same. */
unsigned long hwbp_slots_like(struct perf_event *event, unsigned long addr);

#define HWBP_PARKING_STRIDE	8UL

/*
 * The kernel ignores the enable bit when it looks for handlers, and sets it after each of its
 * steps. So a parked slot gets another address: one that is never mapped, and that no other slot
 * has.
 */
static inline unsigned long hwbp_parking_of(const struct perf_event *event)
{
	const struct hwbp_slot *slot = event->overflow_handler_context;

	return (1 + slot->number) * HWBP_PARKING_STRIDE;
}

/* The log2 of a mask's size, or 0, is kept in bits of perf's copy that the kernel ignores. */
#define hwbp_ctrl_order(ctrl) ((ctrl).__reserved)

#endif
