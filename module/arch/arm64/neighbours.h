/* SPDX-License-Identifier: GPL-2.0 */
/* Other users' slots whose exceptions come to us: hidden or guarded. All of it is quiet. */
#ifndef HWBP_ARM64_NEIGHBOURS_H
#define HWBP_ARM64_NEIGHBOURS_H

#include "installed.h"
#include "observe.h"

/* A watchpoint has come, gone or changed: hide the neighbours, or reveal them. */
void hwbp_neighbours_review(struct hwbp_installed *installed);

/* Give @event the type that its register has. */
static inline void hwbp_neighbour_reveal(struct perf_event *event)
{
	WRITE_ONCE(event->attr.bp_type, counter_arch_bp(event)->ctrl.type);
}

/* The watchpoints whose hits the kernel leaves to us. */
static inline unsigned long hwbp_neighbours_served(void)
{
	return raw_cpu_read(hwbp_installed->hidden) |
	       raw_cpu_read(hwbp_installed->guarded[HWBP_SLOT_DATA]);
}

/* Those of them that @intent sets off. */
unsigned long hwbp_neighbours_touched(const struct hwbp_intent *intent);

/* Those of @slots that trap any of @access. */
unsigned long hwbp_neighbours_trapping(unsigned long slots, enum hwbp_access access);

/* Hand each of @slots its hit, as the kernel would. We must be sure to get past the instruction. */
void hwbp_neighbours_tell(enum hwbp_slot_type type, unsigned long slots, struct pt_regs *regs);

/* We cannot get past it, and our own watches are deferred. Have the kernel step it for @slots. */
void hwbp_neighbours_yield(enum hwbp_slot_type type, unsigned long slots, struct pt_regs *regs);

int hwbp_neighbours_init(void);

#endif
