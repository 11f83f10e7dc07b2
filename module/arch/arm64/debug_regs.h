/* SPDX-License-Identifier: GPL-2.0 */
/* This CPU's breakpoint and watchpoint registers. Preemption must be off. */
#ifndef HWBP_ARM64_DEBUG_REGS_H
#define HWBP_ARM64_DEBUG_REGS_H

#include <linux/hw_breakpoint.h>

#define HWBP_CTRL_ENABLE	BIT(0)
#define HWBP_WATCH_GRANULE	8UL	/* a watchpoint selects bytes of one aligned doubleword */

enum hwbp_bank { HWBP_BREAKPOINTS, HWBP_WATCHPOINTS, HWBP_BANKS };

/* A set of slots of one bank. */
typedef unsigned long hwbp_slots_t;

#define hwbp_for_each_slot(slot, set)					\
	for (hwbp_slots_t __left = (set);				\
	     __left && ((slot) = __ffs(__left), true); __left &= __left - 1)

extern unsigned int hwbp_bank_size[HWBP_BANKS];

void hwbp_debug_regs_init(void);

/* A write takes effect at the next context synchronisation, such as the exception return. */
u64 hwbp_read_value(enum hwbp_bank bank, unsigned int slot);
u32 hwbp_read_ctrl(enum hwbp_bank bank, unsigned int slot);
void hwbp_write_value(enum hwbp_bank bank, unsigned int slot, u64 value);
void hwbp_write_ctrl(enum hwbp_bank bank, unsigned int slot, u32 ctrl);

/* The slots in use, enabled or not, whose address lies in [@first, @last]. */
hwbp_slots_t hwbp_slots_within(enum hwbp_bank bank, unsigned long first, unsigned long last);

/* The slots that hold just what @event asks for. Another user's may look the same. */
hwbp_slots_t hwbp_slots_like(struct perf_event *event);

static inline enum hwbp_bank hwbp_bank_of(const struct perf_event *event)
{
	return event->attr.bp_type == HW_BREAKPOINT_X ? HWBP_BREAKPOINTS : HWBP_WATCHPOINTS;
}

/* The watchpoints on the doublewords that an access to kernel memory touches. */
static inline hwbp_slots_t hwbp_watchpoints_near(unsigned long addr, unsigned long size)
{
	return hwbp_slots_within(HWBP_WATCHPOINTS, round_down(addr, HWBP_WATCH_GRANULE),
				 addr + size - 1);
}

/* Does this CPU take debug exceptions in the kernel at all? */
bool hwbp_debug_is_on(void);

#endif
