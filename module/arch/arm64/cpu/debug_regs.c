// SPDX-License-Identifier: GPL-2.0
/* Reading and searching the debug registers. */
#include "debug_regs.h"

unsigned int hwbp_slot_counts[HWBP_SLOT_TYPES] __read_mostly;

unsigned long hwbp_slots_within(enum hwbp_slot_type type, unsigned long first, unsigned long last)
{
	return type == HWBP_SLOT_CODE ? __hwbp_breakpoints_within(first, last) :
					  __hwbp_watchpoints_within(first, last);
}

/* The names of these bits differ from kernel to kernel. */
#define HWBP_MDSCR_KDE	BIT(13)
#define HWBP_MDSCR_MDE	BIT(15)
#define HWBP_OSLSR_OSLK	BIT(1)

bool hwbp_debug_is_on(void)
{
	u64 mdscr = read_sysreg(mdscr_el1);

	return mdscr & HWBP_MDSCR_KDE && mdscr & HWBP_MDSCR_MDE &&
	       !(read_sysreg(oslsr_el1) & HWBP_OSLSR_OSLK);
}

static_assert(ARM_MAX_BRP <= HWBP_SLOTS_MAX && ARM_MAX_WRP == ARM_MAX_BRP);

unsigned int hwbp_arch_slot_count(enum hwbp_slot_type type)
{
	return hwbp_slot_counts[type];
}

void hwbp_arch_slot_read(enum hwbp_slot_type type, unsigned int slot, struct hwbp_register *reg)
{
	const u32 raw = hwbp_read_ctrl(type, slot);
	struct arch_hw_breakpoint_ctrl ctrl;

	decode_ctrl_reg(raw, &ctrl);
	if (!ctrl.enabled || !ctrl.len)
		return;

	/* ctrl.len has one bit for each byte that is selected. */
	reg->enabled = true;
	reg->span.addr = hwbp_read_value(type, slot) + __ffs(ctrl.len);
	reg->span.size = hweight8(ctrl.len);
	if (type == HWBP_SLOT_DATA && raw & HWBP_CTRL_MASK)
		reg->span.size = BIT((raw & HWBP_CTRL_MASK) >> HWBP_CTRL_MASK_SHIFT);
	reg->span.access = type == HWBP_SLOT_CODE ? HWBP_ACCESS_X : ctrl.type;
}

bool hwbp_arch_is_ptrace_event(const struct perf_event *event, const struct task_struct *task)
{
	const struct debug_info *debug = &task->thread.debug;
	unsigned int i;

	for (i = 0; i < ARM_MAX_BRP; i++)
		if (READ_ONCE(debug->hbp_break[i]) == event ||
		    READ_ONCE(debug->hbp_watch[i]) == event)
			return true;
	return false;
}
