/* SPDX-License-Identifier: GPL-2.0 */
#ifndef HWBP_HOST_ASM_PTRACE_H
#define HWBP_HOST_ASM_PTRACE_H

#include <linux/types.h>

/* These are arm64's, whatever the host is. */
#define PSR_F_BIT	0x00000040
#define PSR_I_BIT	0x00000080
#define PSR_A_BIT	0x00000100
#define PSR_D_BIT	0x00000200
#define PSR_BTYPE_MASK	0x00000c00
#define PSR_BTYPE_SHIFT	10
#define PSR_V_BIT	0x10000000
#define PSR_C_BIT	0x20000000
#define PSR_Z_BIT	0x40000000
#define PSR_N_BIT	0x80000000

struct pt_regs {
	u64 regs[31];
	u64 sp;
	u64 pc;
	u64 pstate;
};

/* Register 31 is the zero register. */
static inline unsigned long pt_regs_read_reg(const struct pt_regs *regs, int r)
{
	return r == 31 ? 0 : regs->regs[r];
}

static inline void pt_regs_write_reg(struct pt_regs *regs, int r, unsigned long value)
{
	if (r != 31)
		regs->regs[r] = value;
}

#endif
