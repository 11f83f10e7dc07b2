// SPDX-License-Identifier: GPL-2.0
/* How a watch maps to POWER's DAWR. The kernel emulates the access, then calls the handler. */
#include <linux/mm.h>
#include <asm/debug.h>
#include <asm/sstep.h>
#include "arch/trap_after/handler.h"

/* Only the hypervisor can read a DAWR. */
struct arch_hw_breakpoint __percpu *hwbp_written __ro_after_init;

unsigned int hwbp_arch_slot_count(enum hwbp_slot_type type)
{
	return type == HWBP_SLOT_DATA && ppc_breakpoint_available() ? nr_wp_slots() : 0;
}

struct hwbp_span hwbp_arch_slot_read(enum hwbp_slot_type type, unsigned int slot)
{
	const struct arch_hw_breakpoint *brk = this_cpu_ptr(hwbp_written + slot);

	if (!hwbp_written || !(brk->type & HW_BRK_TYPE_RDWR))
		return (struct hwbp_span) {};
	return (struct hwbp_span) {
		brk->address, brk->len, (brk->type & HW_BRK_TYPE_READ ? HWBP_ACCESS_R : 0) |
					(brk->type & HW_BRK_TYPE_WRITE ? HWBP_ACCESS_W : 0)
	};
}

/*
 * A DAWR should cover up to 512 bytes, but under QEMU only its first doubleword fires. Until a
 * longer range has been seen to work, a piece lies within one: a refusal is better than a silent
 * miss. So the length that the hardware gets stays as it is.
 */
void hwbp_port_set_len(struct arch_hw_breakpoint *info, unsigned int len)
{
	info->len = len;
}

/* No access is a branch, and no suffix looks like a prefix. */
static unsigned long port_previous_pc(unsigned long nip)
{
	const u32 *next = (const u32 *)nip;

	/* A prefixed instruction lies within 64 aligned bytes. */
	if (cpu_has_feature(CPU_FTR_ARCH_31) && !IS_ALIGNED(nip - sizeof(u32), SZ_64) &&
	    next[-2] >> 26 == OP_PREFIX)
		return (unsigned long)(next - 2);
	return (unsigned long)(next - 1);
}

unsigned long hwbp_port_find_access(const struct pt_regs *regs, struct hwbp_span *span)
{
	const unsigned long pc = port_previous_pc(regs->nip);
	struct instruction_op op;
	unsigned long size;
	int type;

	analyse_instr(&op, regs, ppc_inst_read((void *)pc));
	type = GETTYPE(op.type);
	size = GETSIZE(op.type);
	if (type == CACHEOP)
		size = l1_dcache_bytes();
	else if (!OP_IS_LOAD_STORE(type))
		return pc;
	span->access = OP_IS_LOAD(type) ? HWBP_ACCESS_R : HWBP_ACCESS_W;
	if (type == CACHEOP || type == LOAD_VMX || type == STORE_VMX)
		op.ea = round_down(op.ea, size);
	else if (op.type & UPDATE)
		op.ea = regs->gpr[op.update_reg];
	/* A load may have overwritten a register that its address came from. */
	if (!hwbp_ranges_overlap(op.ea, size, span->addr, span->size) ||
	    !hwbp_ranges_overlap(op.ea, size, round_down(regs->dar, sizeof(u64)), sizeof(u64)))
		return pc;
	span->addr = op.ea;
	span->size = size;
	return pc;
}

/*
 * POWER10 has two slots, and the kernel calls the handler for each that matched. If both are this
 * watch's, the first call leaves a mark in a field that each exception starts with cleared.
 */
bool hwbp_port_is_repeat(struct hwbp_cpu_binding *binding, struct pt_regs *regs)
{
	bool marked = regs->result;

	regs->result = 1;
	return marked;
}

perf_overflow_handler_t hwbp_arch_handler(enum hwbp_access access)
{
	return hwbp_watchpoint_handler;
}

int hwbp_arch_init(void)
{
	hwbp_written = (struct arch_hw_breakpoint __percpu *)hwbp_kernel_symbol("current_brk");
	return hwbp_unwind_init();
}
