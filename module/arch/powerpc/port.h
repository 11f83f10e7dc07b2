/* SPDX-License-Identifier: GPL-2.0 */
/* The inline part of the ppc64el port: see kernel/arch.h. */
#ifndef HWBP_POWERPC_PORT_H
#define HWBP_POWERPC_PORT_H

#include "arch/trap_after/trap_after.h"

#if !defined(CONFIG_PPC_BOOK3S_64) || !defined(CONFIG_CPU_LITTLE_ENDIAN)
#error "of PowerPC, hwbp has a port only to ppc64el: see docs/architectures.md"
#endif

#define HWBP_ARCH_INSN_ALIGN	4
#define HWBP_ARCH_PIECES_MAX	(HWBP_VALUE_MAX / 8 + 1)
#define HWBP_ARCH_ENTRY_COUNT	0
#define HWBP_ARCH_TELLS_READS	true

/* The start of a stack frame. A function saves its return address in its caller's. */
struct hwbp_frame {
	unsigned long back, cr, lr, toc;
};

struct hwbp_origin {
	struct pt_regs regs;
	struct hwbp_frame frame __aligned(16);
	unsigned long frame_addr;	/* what @frame is a copy of */
};

/* What the kernel last wrote to each DAWR, or NULL without KALLSYMS_ALL. */
extern struct arch_hw_breakpoint __percpu *hwbp_written;

int hwbp_unwind_init(void);

bool hwbp_arch_is_entry(unsigned long addr);
#define hwbp_arch_is_entry hwbp_arch_is_entry

#endif
