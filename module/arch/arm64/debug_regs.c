// SPDX-License-Identifier: GPL-2.0
/* A debug register's number is part of the opcode, so each access by number is a switch. */
#include "debug_regs.h"

unsigned int hwbp_bank_size[HWBP_BANKS] __read_mostly;

void hwbp_debug_regs_init(void)
{
	hwbp_bank_size[HWBP_BREAKPOINTS] = get_num_brps();
	hwbp_bank_size[HWBP_WATCHPOINTS] = get_num_wrps();
}

#define READ_CASE(n, reg)	case n: return read_sysreg(dbg##reg##n##_el1);
#define WRITE_CASE(n, reg)	case n: write_sysreg(value, dbg##reg##n##_el1); return;

#define DEFINE_ACCESSORS(reg)							\
static __always_inline u64 read_##reg(unsigned int slot)			\
{										\
	switch (slot) {								\
	HWBP_EACH_SLOT(READ_CASE, reg)						\
	}									\
	return 0;								\
}										\
										\
static __always_inline void write_##reg(unsigned int slot, u64 value)		\
{										\
	switch (slot) {								\
	HWBP_EACH_SLOT(WRITE_CASE, reg)						\
	}									\
}

DEFINE_ACCESSORS(bvr)
DEFINE_ACCESSORS(bcr)
DEFINE_ACCESSORS(wvr)
DEFINE_ACCESSORS(wcr)

u64 hwbp_read_value(enum hwbp_bank bank, unsigned int slot)
{
	return bank == HWBP_BREAKPOINTS ? read_bvr(slot) : read_wvr(slot);
}

u32 hwbp_read_ctrl(enum hwbp_bank bank, unsigned int slot)
{
	return bank == HWBP_BREAKPOINTS ? read_bcr(slot) : read_wcr(slot);
}

void hwbp_write_value(enum hwbp_bank bank, unsigned int slot, u64 value)
{
	if (bank == HWBP_BREAKPOINTS)
		write_bvr(slot, value);
	else
		write_wvr(slot, value);
}

void hwbp_write_ctrl(enum hwbp_bank bank, unsigned int slot, u32 ctrl)
{
	if (bank == HWBP_BREAKPOINTS)
		write_bcr(slot, ctrl);
	else
		write_wcr(slot, ctrl);
}

bool hwbp_set_enabled(enum hwbp_bank bank, unsigned int slot, bool enabled)
{
	u32 ctrl = hwbp_read_ctrl(bank, slot);

	if (!ctrl || !!(ctrl & HWBP_CTRL_ENABLE) == enabled)
		return false;
	hwbp_write_ctrl(bank, slot, ctrl ^ HWBP_CTRL_ENABLE);
	return true;
}

hwbp_slots_t hwbp_slots_within(enum hwbp_bank bank, unsigned long first, unsigned long last)
{
	return bank == HWBP_BREAKPOINTS ? __hwbp_breakpoints_within(first, last) :
					  __hwbp_watchpoints_within(first, last);
}

hwbp_slots_t hwbp_slots_like(struct perf_event *event, unsigned long addr)
{
	u32 ctrl = encode_ctrl_reg(counter_arch_bp(event)->ctrl) | HWBP_CTRL_ENABLE;
	enum hwbp_bank bank = hwbp_bank_of(event);
	hwbp_slots_t like = 0;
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
