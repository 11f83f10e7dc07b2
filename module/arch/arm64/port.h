/* SPDX-License-Identifier: GPL-2.0 */
/* The inline part of the arm64 port: see kernel/arch.h. */
#ifndef HWBP_ARM64_PORT_H
#define HWBP_ARM64_PORT_H

#include <linux/irqflags.h>
#include <linux/ptrace.h>
#include "syntax/access.h"

#ifdef CONFIG_CPU_BIG_ENDIAN
#error "hwbp does not support big-endian arm64"
#endif

#define HWBP_ARCH_INSN_ALIGN	4
#define HWBP_ARCH_PIECES_MAX	(HWBP_VALUE_MAX / 8 + 1)
#define HWBP_ARCH_ENTRY_COUNT	0
#define HWBP_ARCH_TELLS_READS	true
#define HWBP_ARCH_STATE_REGS	33	/* x0 to x30, sp and pc */
#define hwbp_arch_is_interruptible	interrupts_enabled
#define hwbp_arch_may_program()	true
#define hwbp_arch_may_be_linear(addr)	((addr) < PAGE_END)

struct hwbp_origin {
	struct pt_regs regs;
	/* A frame record for a function that has none of its own. */
	struct {
		unsigned long fp, lr;
	} record __aligned(16);
};

struct hwbp_port_binding {
	unsigned long alone_at;	/* no other slot overlaps it, until hwbp_installed.changes grows */
	bool may_emulate;
	bool is_plain;		/* @may_emulate, and it is no trigger */
	bool is_hit;		/* the answer about the access that is being handled */
};

struct hwbp_irqflags {
	unsigned long irq, daif, pmr;
};

/* Bit 55 tells a kernel address from a user one, whatever the top byte holds. */
static inline unsigned long hwbp_arch_untag(unsigned long addr)
{
	return addr & BIT(55) ? addr | GENMASK(63, 56) : addr;
}

/* All of DAIF, because a pseudo-NMI would unmask debug exceptions again. */
static inline void hwbp_exceptions_off(struct hwbp_irqflags *irqflags)
{
	local_irq_save(irqflags->irq);
	irqflags->daif = read_sysreg(daif);
	irqflags->pmr = system_uses_irq_prio_masking() ? read_sysreg_s(SYS_ICC_PMR_EL1) : 0;
	asm volatile("msr daifset, #0xf" : : : "memory");
}

static inline void hwbp_exceptions_restore(const struct hwbp_irqflags *irqflags)
{
	/* The kernel's local_daif_restore() finds all of DAIF set, and opens the priority mask. */
	if (system_uses_irq_prio_masking())
		write_sysreg_s(irqflags->pmr, SYS_ICC_PMR_EL1);
	asm volatile("msr daif, %0" : : "r" (irqflags->daif) : "memory");
	local_irq_restore(irqflags->irq);
}

/*
 * With pseudo-NMI, a debug exception leaves masking to DAIF, and marks that in the priority mask.
 * panic() calls local_irq_disable(), whose debug check warns of the mark.
 */
static inline void hwbp_arch_before_panic(void)
{
	if (system_uses_irq_prio_masking())
		write_sysreg_s(GIC_PRIO_IRQOFF, SYS_ICC_PMR_EL1);
}

#define hwbp_arch_before_panic hwbp_arch_before_panic

#define HWBP_ARCH_FOLLOWS_OBJECTS	1
#define HWBP_ARCH_HAS_MASKS		1

/* A task's way in from user space, in either spelling; a thread's start; a CPU's; a softirq's. */
#define HWBP_ARCH_STACK_ROOTS							\
	"el0t_64_sync+el0t_64_irq+el0t_32_sync+el0t_32_irq+"			\
	"el0_sync+el0_sync_compat+el0_irq_naked+work_pending+ret_from_fork+"	\
	"__primary_switched+__secondary_switched+start_kernel+secondary_start_kernel+" \
	"handle_softirqs+__do_softirq"

#define HWBP_ARCH_SYSTEM_CALLS	"do_el0_svc", "do_el0_svc_compat"
#define hwbp_arch_steps_user_access()	(current->thread.debug.wps_disabled)

/* A return address in the kernel, without its signature. */
#define hwbp_strip_pac(addr)	((addr) | _PAGE_OFFSET(VA_BITS_MIN))
#define hwbp_arch_link(regs)	hwbp_strip_pac((regs)->regs[30])

/* x0 to x30, sp, pc and pstate. */
#define HWBP_ARCH_SAVED_REGS	(sizeof(struct user_pt_regs) / sizeof(long))

bool hwbp_arch_kprobes_hide(void);
#define hwbp_arch_kprobes_hide hwbp_arch_kprobes_hide

#endif
