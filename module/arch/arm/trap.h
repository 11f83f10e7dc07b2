/* SPDX-License-Identifier: GPL-2.0 */
#ifndef HWBP_ARM_TRAP_H
#define HWBP_ARM_TRAP_H

#include <linux/ptrace.h>

/*
 * Quiet, once for each exception. @trigger is the address that the kernel reported for a
 * watchpoint, or 0. Every change to @regs takes effect, except one to SP.
 */
void hwbp_trap(struct pt_regs *regs, unsigned long trigger);

int hwbp_traps_init(void);
void hwbp_traps_exit(void);

#endif
