// SPDX-License-Identifier: GPL-2.0
/* What only a port that steps needs. */
#include "slot/port_ops.h"

/* It is measured with the step slot. */
u32 hwbp_arch_trap_ns(void)
{
	return 0;
}

/* No hit is deferred, so nothing depends on this telling all progress. */
u64 hwbp_arch_signature(const struct pt_regs *regs)
{
	return instruction_pointer((struct pt_regs *)regs);
}

bool hwbp_arch_is_interruptible(const struct pt_regs *regs)
{
	return false;
}

void hwbp_arch_forget_text(void)
{
}

void hwbp_arch_bind(struct hwbp_cpu_binding *binding)
{
}

void hwbp_arch_cpu_down(unsigned int cpu)
{
}
