/* SPDX-License-Identifier: GPL-2.0 */
/* This CPU's debug registers. All of it needs interrupts off. */
#ifndef HWBP_ARM_DEBUG_REGS_H
#define HWBP_ARM_DEBUG_REGS_H

#include <linux/bitops.h>
#include "slot/port_ops.h"

#define HWBP_CTRL_ENABLE	BIT(0)
#define HWBP_CTRL_UNSEEN	BIT(22)	/* a mismatch breakpoint, with which the kernel steps */

/* A set of slots of one type is a bitmap in one word. */
#define hwbp_for_each_slot(slot, slots)	for_each_set_bit(slot, &(slots), HWBP_SLOTS_MAX)

/* The bytes that one watchpoint can select from: 4 or 8. */
extern unsigned int hwbp_watch_granule;
extern unsigned int hwbp_slot_counts[HWBP_SLOT_TYPES];

u32 hwbp_read_value(enum hwbp_slot_type type, unsigned int slot);
u32 hwbp_read_ctrl(enum hwbp_slot_type type, unsigned int slot);
void hwbp_write_value(enum hwbp_slot_type type, unsigned int slot, u32 value);
void hwbp_write_ctrl(enum hwbp_slot_type type, unsigned int slot, u32 ctrl);

static inline bool hwbp_ctrls_are_alike(u32 a, u32 b)
{
	return !((a ^ b) & ~HWBP_CTRL_ENABLE);
}

/* Returns true if that was a change. */
bool hwbp_set_enabled(enum hwbp_slot_type type, unsigned int slot, bool enabled);

/* The slots in use, enabled or not, whose address lies in [@first, @last]. */
unsigned long hwbp_slots_within(enum hwbp_slot_type type, unsigned long first, unsigned long last);

/* The aligned bytes that the slot of @event selects from, as the kernel chooses them. */
static inline unsigned int hwbp_granule_of(const struct perf_event *event)
{
	return max_t(unsigned int, event->attr.bp_len, sizeof(u32));
}

/*
 * Nothing masks debug exceptions on this architecture, so leave monitor mode instead. The first
 * returns whether it was on, for the second.
 */
bool hwbp_monitor_pause(void);
void hwbp_monitor_resume(bool was_on);

/* Exceptions off. Will this CPU take debug exceptions afterwards? */
bool hwbp_debug_is_on(void);
bool hwbp_regs_are_readable(void);

int hwbp_debug_regs_init(void);
void hwbp_debug_regs_exit(void);

#endif
