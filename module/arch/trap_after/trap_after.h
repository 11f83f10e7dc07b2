/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The inline part of a port to an architecture where the hardware or the kernel gets past a hit,
 * so that the handler runs after the access and has nothing to re-arm.
 */
#ifndef HWBP_ARCH_TRAP_AFTER_TRAP_AFTER_H
#define HWBP_ARCH_TRAP_AFTER_TRAP_AFTER_H

#include <linux/irqflags.h>
#include <linux/percpu.h>
#include <linux/ptrace.h>
#include "syntax/access.h"

#define HWBP_ARCH_NO_GUARD \
	"it is not needed: on this architecture perf's breakpoints do not livelock"

/* No hit is deferred. */
#define HWBP_ARCH_STATE_REGS		0
#define hwbp_arch_is_interruptible(...)	false

struct hwbp_port_binding {
	unsigned long exception;	/* the last one that was a hit, if the port numbers them */
};

struct hwbp_irqflags {
	unsigned long irq;
};

DECLARE_PER_CPU(unsigned int, hwbp_masked_depth);

static inline unsigned long hwbp_arch_untag(unsigned long addr)
{
	return addr;
}

/* The exception cannot be masked, but no access waits for the handler, which may ignore it. */
static inline void hwbp_exceptions_off(struct hwbp_irqflags *irqflags)
{
	local_irq_save(irqflags->irq);
	__this_cpu_inc(hwbp_masked_depth);
	barrier();
}

static inline void hwbp_exceptions_restore(const struct hwbp_irqflags *irqflags)
{
	barrier();
	__this_cpu_dec(hwbp_masked_depth);
	local_irq_restore(irqflags->irq);
}

/* Not in the handler: it may have interrupted perf, and the kernel rewrites the registers after. */
#define hwbp_arch_may_program()	(__this_cpu_read(hwbp_masked_depth) && !in_nmi())

#endif
