/* SPDX-License-Identifier: GPL-2.0 */
/* The inline part of the 32-bit ARM port: see kernel/arch.h. */
#ifndef HWBP_ARM_PORT_H
#define HWBP_ARM_PORT_H

#include <linux/ptrace.h>
#include "syntax/access.h"

#if __LINUX_ARM_ARCH__ < 7 || defined(CONFIG_CPU_BIG_ENDIAN)
#error "on 32-bit ARM, hwbp needs a little-endian kernel for ARMv7 or later"
#endif

#define HWBP_ARCH_INSN_ALIGN	(IS_ENABLED(CONFIG_THUMB2_KERNEL) ? 2 : 4)
#define HWBP_ARCH_PIECES_MAX	(HWBP_VALUE_MAX / 4 + 1)
#define HWBP_ARCH_ENTRY_COUNT	0
#define HWBP_ARCH_TELLS_READS	true
#define HWBP_ARCH_SEARCH_IS_OPEN	true
#define HWBP_ARCH_NO_GUARD \
	"perf cannot watch kernel addresses on 32-bit ARM: there is nothing to guard"
#define HWBP_ARCH_STATE_REGS	16
#define hwbp_arch_is_interruptible	interrupts_enabled
#define hwbp_arch_may_program()	true

struct hwbp_origin {
	struct pt_regs regs;
};

struct hwbp_port_binding {};

struct hwbp_irqflags {
	unsigned long irq;
	bool monitor;
};

static inline unsigned long hwbp_arch_untag(unsigned long addr)
{
	return addr;
}

bool hwbp_arch_may_watch(const struct hwbp_span *span);
#define hwbp_arch_may_watch hwbp_arch_may_watch

void hwbp_exceptions_off(struct hwbp_irqflags *irqflags);
void hwbp_exceptions_restore(const struct hwbp_irqflags *irqflags);

#endif
