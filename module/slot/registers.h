/* SPDX-License-Identifier: GPL-2.0 */
/* What the slot diagnostics need to know of an architecture. */
#ifndef HWBP_SLOT_REGISTERS_H
#define HWBP_SLOT_REGISTERS_H

#include <linux/hw_breakpoint.h>
#include <linux/ptrace.h>

#include "syntax/access.h"

#define HWBP_SLOTS_MAX	16	/* of one type on one CPU */

/* Where one set of registers serves both, all slots count as HWBP_SLOT_DATA. */
enum hwbp_slot_type { HWBP_SLOT_DATA, HWBP_SLOT_CODE, HWBP_SLOT_TYPES };

static inline enum hwbp_slot_type hwbp_type_of(const struct perf_event *event)
{
	return event->attr.bp_type == HW_BREAKPOINT_X ? HWBP_SLOT_CODE : HWBP_SLOT_DATA;
}

/* A port may move the type that was asked for up by this, to steer the kernel's choice of slots. */
#define HWBP_TYPE_SHIFT	4

static inline enum hwbp_access hwbp_access_of(const struct perf_event *event)
{
	u32 type = READ_ONCE(event->attr.bp_type);

	return type >> HWBP_TYPE_SHIFT ?: type;
}

/* The slots on each CPU, as perf counts them. There may be none. */
unsigned int hwbp_arch_slot_count(enum hwbp_slot_type type);

/* Interrupts off. What one of this CPU's debug registers catches; all zeros if it is off. */
struct hwbp_span hwbp_arch_slot_read(enum hwbp_slot_type type, unsigned int slot);

/* Is @event one that ptrace keeps for @task? It must not sleep. */
bool hwbp_arch_is_ptrace_event(const struct perf_event *event, const struct task_struct *task);

#endif
