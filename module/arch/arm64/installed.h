/* SPDX-License-Identifier: GPL-2.0 */
/* Which register perf has given to which event, on this CPU. All but the init is quiet. */
#ifndef HWBP_ARM64_INSTALLED_H
#define HWBP_ARM64_INSTALLED_H

#include "arch/trap_before/program.h"
#include "debug_regs.h"

/**
 * struct hwbp_installed - a copy of the kernel's own tables, which it does not export
 * @changes: counts whatever may have changed which watchpoints and watches are on some bytes
 * @masked: the watchpoints that have a mask. They are all ours
 * @hidden: other users' watchpoints, which the kernel cannot find: see neighbours.c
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

/* A part of struct hwbp_trap. */
extern struct hwbp_installed __percpu *hwbp_installed;

/* A set of one, or empty. The breakpoint PMU has no use of its own for this field. */
static inline unsigned long hwbp_slots_of(const struct perf_event *event)
{
	return (unsigned long)event->pmu_private;
}

/* The bytes that the watchpoint of @event selects now. */
static inline struct hwbp_span hwbp_selected_by(const struct perf_event *event)
{
	const struct arch_hw_breakpoint *info = &event->hw.info;
	unsigned int order = hwbp_ctrl_order(info->ctrl);

	return (struct hwbp_span) {
		info->address + __ffs(info->ctrl.len),
		order ? BIT(order) : hweight8(info->ctrl.len), info->ctrl.type
	};
}

static inline u32 hwbp_ctrl_of(const struct perf_event *event)
{
	const struct arch_hw_breakpoint_ctrl ctrl = event->hw.info.ctrl;

	return encode_ctrl_reg(ctrl) | hwbp_ctrl_order(ctrl) << HWBP_CTRL_MASK_SHIFT;
}

void hwbp_watchpoint_changed(struct perf_event *event);

/* Put perf's copy of @event in its register. One that is off stays so, for the audit to find. */
static __always_inline void hwbp_slots_write(struct perf_event *event, unsigned long slots)
{
	const struct arch_hw_breakpoint *info = counter_arch_bp(event);
	u32 ctrl = hwbp_ctrl_of(event) & ~HWBP_CTRL_ENABLE;

	if (info->ctrl.type == ARM_BREAKPOINT_EXECUTE) {
		ctrl |= hwbp_read_bcr(__ffs(slots)) & HWBP_CTRL_ENABLE;
		hwbp_write_bvr(__ffs(slots), info->address);
		hwbp_write_bcr(__ffs(slots), ctrl);
	} else {
		ctrl |= hwbp_read_wcr(__ffs(slots)) & HWBP_CTRL_ENABLE;
		hwbp_write_wvr(__ffs(slots), info->address);
		hwbp_write_wcr(__ffs(slots), ctrl);
		raw_cpu_inc(hwbp_installed->changes);
		if (unlikely(hwbp_ctrl_order(info->ctrl) || raw_cpu_read(hwbp_installed->masked) ||
			     info->ctrl.type != event->attr.bp_type))
			hwbp_watchpoint_changed(event);
	}
	isb();
}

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

/* Take @old out of the kernel's table, and put @new in. It may get a lower register. */
void hwbp_installed_swap(struct perf_event *old, struct perf_event *new);

int hwbp_installed_init(void);
void hwbp_installed_exit(void);

#endif
