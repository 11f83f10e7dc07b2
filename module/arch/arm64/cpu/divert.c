// SPDX-License-Identifier: GPL-2.0
/* Looking at the running call, and changing its result. */
#include "insn/insn.h"
#include "slot/port_ops.h"

#define BL_MASK		0xfc000000
#define BL_OPCODE	0x94000000

unsigned int hwbp_arch_callers(const void *frame, unsigned long *stack, unsigned int max)
{
	struct hwbp_origin origin;

	origin.regs.pc = _RET_IP_;
	origin.regs.sp = current_stack_pointer;
	origin.regs.pstate = PSR_MODE_EL1h;
	origin.regs.regs[HWBP_REG_FP] = (unsigned long)frame;
	return hwbp_arch_unwind(&origin, stack, max);
}

unsigned long hwbp_arch_callee(unsigned long return_to)
{
	const unsigned long call = return_to - HWBP_ARCH_INSN_ALIGN;
	const u32 opcode = __READ_ONCE(*(const u32 *)call);

	return (opcode & BL_MASK) == BL_OPCODE ? call + sign_extend64(opcode, 25) * 4 : 0;
}

bool hwbp_arch_takes_breakpoints(void)
{
	return !(read_sysreg(daif) & PSR_D_BIT);
}

/* After a return, x1 and the link register hold nothing that the caller needs. */
void hwbp_arch_divert(struct pt_regs *regs, void *(*filter)(void *result, void *data), void *data)
{
	regs->regs[1] = (unsigned long)data;
	regs->regs[HWBP_REG_LR] = regs->pc;
	regs->pc = (unsigned long)filter;
}
