// SPDX-License-Identifier: GPL-2.0
/* Searching the debug registers. */
#include "debug_regs.h"

unsigned int hwbp_bank_size[HWBP_BANKS] __read_mostly;

void hwbp_debug_regs_init(void)
{
	hwbp_bank_size[HWBP_BREAKPOINTS] = get_num_brps();
	hwbp_bank_size[HWBP_WATCHPOINTS] = get_num_wrps();
}

unsigned long hwbp_slots_within(enum hwbp_bank bank, unsigned long first, unsigned long last)
{
	return bank == HWBP_BREAKPOINTS ? __hwbp_breakpoints_within(first, last) :
					  __hwbp_watchpoints_within(first, last);
}

unsigned long hwbp_slots_like(struct perf_event *event, unsigned long addr)
{
	u32 ctrl = encode_ctrl_reg(counter_arch_bp(event)->ctrl) | HWBP_CTRL_ENABLE;
	enum hwbp_bank bank = hwbp_bank_of(event);
	unsigned long like = 0;
	unsigned int slot;

	hwbp_for_each_slot(slot, hwbp_slots_within(bank, addr, addr))
		if ((hwbp_read_ctrl(bank, slot) | HWBP_CTRL_ENABLE) == ctrl)
			like |= BIT(slot);
	return like;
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
