/* SPDX-License-Identifier: GPL-2.0 */
/* The slots of the two ARM ports. All of it has exceptions off. */
#ifndef HWBP_TRAP_BEFORE_PROGRAM_H
#define HWBP_TRAP_BEFORE_PROGRAM_H

#include <linux/perf_event.h>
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

/* The step slot: a breakpoint after a hit, to get past it. It defines hwbp_arch_trap_ns() too. */
enum hwbp_step_slot_state {
	HWBP_STEP_SLOT_NONE,	/* no breakpoint was spare */
	HWBP_STEP_SLOT_DEAF,	/* it is there, but did not fire */
	HWBP_STEP_SLOT_READY,
};

/* Written only on its own CPU, and never during a step. */
DECLARE_PER_CPU(enum hwbp_step_slot_state, hwbp_step_slot_state);

/* Exceptions off. */
static inline bool hwbp_step_slot_is(enum hwbp_step_slot_state state)
{
	return raw_cpu_read(hwbp_step_slot_state) == state;
}

/* The slot waits at @parking. @fires runs with interrupts off, and takes one exception from it. */
int hwbp_step_slot_init(unsigned long parking, perf_overflow_handler_t handler,
			bool (*fires)(void));
void hwbp_step_slot_exit(void);

/* For the hotplug callbacks. */
void hwbp_step_slot_get(unsigned int cpu);
void hwbp_step_slot_put(unsigned int cpu);

/* Both take the hotplug lock. The second says why some CPU has no step slot, or returns NULL. */
void hwbp_step_slots_get(void);
const char *hwbp_step_slot_trouble(void);

/* From the port. Exceptions off, outside any step: clean up after one that died in an oops. */
void hwbp_step_abandon(void);

#endif
