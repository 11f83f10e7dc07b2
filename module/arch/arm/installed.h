/* SPDX-License-Identifier: GPL-2.0 */
/* Which register perf has given to an event. All of it has exceptions off. */
#ifndef HWBP_ARM_INSTALLED_H
#define HWBP_ARM_INSTALLED_H

#include "arch/trap_before/program.h"
#include "debug_regs.h"

/* Those that may be @event's. */
unsigned long hwbp_slots_of(struct perf_event *event);

/* Put perf's copy of @event in its register, which is one of @slots. */
void hwbp_slots_write(struct perf_event *event, unsigned long slots);

/* @slot looks like @event's. Returns true if it was off. */
static inline bool hwbp_slot_mend(struct perf_event *event, unsigned int slot)
{
	return hwbp_set_enabled(hwbp_type_of(event), slot, true);
}

/* A parked @binding has trapped: perf was installing its slot just as it was parked. */
void hwbp_park_again(const struct hwbp_cpu_binding *binding);

#endif
