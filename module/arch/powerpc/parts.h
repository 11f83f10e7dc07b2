/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of the ppc64el port that have something to set up. */
#ifndef HWBP_POWERPC_PARTS_H
#define HWBP_POWERPC_PARTS_H

#include <linux/hw_breakpoint.h>

/* What the kernel last wrote to each DAWR, or NULL without KALLSYMS_ALL. */
extern struct arch_hw_breakpoint __percpu *hwbp_written;

int hwbp_unwind_init(void);

#endif
