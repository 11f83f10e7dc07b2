/* SPDX-License-Identifier: GPL-2.0 */
/* Other users' watchpoints beside a mask of ours. All of it is quiet. */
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

/* The hidden watchpoints that @intent sets off. */
unsigned long hwbp_neighbours_touched(const struct hwbp_intent *intent);

/* Hand each of @slots its hit, as the kernel would. We must be sure to get past the access. */
void hwbp_neighbours_tell(unsigned long slots, struct pt_regs *regs);

/* We cannot get past it. Defer every mask, so that the access traps again and the kernel does. */
void hwbp_neighbours_yield(const struct pt_regs *regs);

int hwbp_neighbours_init(void);

#endif
