/* SPDX-License-Identifier: GPL-2.0 */
/* Watching instructions that are under a kprobe. */
#ifndef HWBP_ARM64_KPROBES_H
#define HWBP_ARM64_KPROBES_H

#include "insn.h"

/* In the handler. The second does what that BRK would. */
bool hwbp_is_kprobe(const struct hwbp_insn *insn);
void hwbp_kprobe_enter(struct pt_regs *regs);

/* With the commands lock: hook the kernel's handler of a BRK, if ftrace can. It stays hooked. */
void hwbp_kprobes_hook(void);

void hwbp_kprobes_init(void);
void hwbp_kprobes_exit(void);

#endif
