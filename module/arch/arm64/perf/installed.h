/* SPDX-License-Identifier: GPL-2.0 */
/* Which register perf has given to which event, on this CPU. Context: exceptions off. */
#ifndef HWBP_ARM64_INSTALLED_H
#define HWBP_ARM64_INSTALLED_H

#include "cpu/debug_regs.h"

/**
 * struct hwbp_installed - a copy of the kernel's own tables, which it does not export
 * @changes: counts whatever may have changed which watchpoints and watches are on some bytes
 * @masked: the watchpoints that have a mask. They are all ours
 * @hidden: other users' watchpoints, which the kernel cannot find: see installed_hide()
 * @ours: the slots of watches
 * @foreign: the slots of other users that watch the kernel, and have no proxy
 * @guarded: the slots of those that have one: see proxy.c
 * @events: by register, with proxies in place
 * @step_event: the step slot's, while perf has it installed
 * @proxies: this CPU's, or NULL if it is not guarded
 */
struct hwbp_installed {
	unsigned long changes, masked, hidden;
	unsigned long ours[HWBP_SLOT_TYPES], foreign[HWBP_SLOT_TYPES], guarded[HWBP_SLOT_TYPES];
	struct perf_event *events[HWBP_SLOT_TYPES][HWBP_SLOTS_MAX];
	struct perf_event *step_event, *proxies;
};

/* The handlers in trap/, by which an event is known to be a watch's, a proxy or the step slot. */
struct hwbp_handlers {
	perf_overflow_handler_t watch[HWBP_SLOT_TYPES], proxy[HWBP_SLOT_TYPES], step;
};

/* Both are set before the PMU is hooked. The first points into struct hwbp_trap. */
extern struct hwbp_installed __percpu *hwbp_installed;
extern const struct hwbp_handlers *hwbp_handlers;

/* A set of one, or empty. The breakpoint PMU has no use of its own for this field. */
static inline unsigned long hwbp_slots_of(const struct perf_event *event)
{
	return (unsigned long)event->pmu_private;
}

/* Put perf's copy of @event in its register. One that is off stays so, for the audit to find. */
void hwbp_slots_write(struct perf_event *event, unsigned long slots);

/* Returns true if the register had lost the mask of @event, or its match of EL0. */
bool hwbp_slot_restore_mask(struct perf_event *event, unsigned int slot);

/* @slot looks like @event's. Returns true if it was off, or had lost its mask. */
bool hwbp_slot_mend(struct perf_event *event, unsigned int slot);

/* The watchpoints, anyone's, whose doubleword or mask takes in any of these bytes of the kernel. */
static __always_inline unsigned long hwbp_watchpoints_near(const struct hwbp_installed *installed,
							   unsigned long addr, unsigned long size)
{
	unsigned long slots;
	unsigned int slot;

	slots = __hwbp_watchpoints_within(round_down(addr, HWBP_WATCH_GRANULE), addr + size - 1);
	hwbp_for_each_slot(slot, installed->masked) {
		const struct arch_hw_breakpoint *info =
			&installed->events[HWBP_SLOT_DATA][slot]->hw.info;

		if (!((addr - info->address) >> hwbp_ctrl_order(info->ctrl)))
			slots |= BIT(slot);
	}
	return slots;
}

/* The PMU's own add() and del(), with the table kept up to date. */
int hwbp_installed_add(struct perf_event *event, int flags);
void hwbp_installed_del(struct perf_event *event, int flags);

#endif
