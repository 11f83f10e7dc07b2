/* SPDX-License-Identifier: GPL-2.0 */
/* The inline part of the x86_64 port: see kernel/arch.h. */
#ifndef HWBP_X86_PORT_H
#define HWBP_X86_PORT_H

#include <linux/preempt.h>
#include "arch/trap_after/trap_after.h"

#ifndef CONFIG_X86_64
#error "hwbp has no port to 32-bit x86: see docs/architectures.md"
#endif

#define HWBP_ARCH_INSN_ALIGN	1
#define HWBP_ARCH_PIECES_MAX	8	/* 1, 2, 4, 8, 8, 4, 2 and 1 bytes */
#define HWBP_ARCH_ENTRY_COUNT	(NMI_OFFSET + HARDIRQ_OFFSET)
#define HWBP_ARCH_TELLS_READS	false

struct hwbp_origin {
	struct pt_regs regs;
};

#ifdef CONFIG_X86_KERNEL_IBT
void *hwbp_arch_callable(void *function);
#define hwbp_arch_callable hwbp_arch_callable
#endif

#endif
