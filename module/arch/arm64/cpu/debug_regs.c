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
