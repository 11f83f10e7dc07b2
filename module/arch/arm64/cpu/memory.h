/* SPDX-License-Identifier: GPL-2.0 */
/* Asking the MMU about an address without touching it. Interrupts must be off. */
#ifndef HWBP_ARM64_MEMORY_H
#define HWBP_ARM64_MEMORY_H

#include <asm/barrier.h>
#include <asm/sysreg.h>
#include "slot/port_ops.h"
#include "access.h"
#include "cores.h"

enum hwbp_memory {
	HWBP_MEMORY_NONE,	/* the access would fault */
	HWBP_MEMORY_RAM,	/* write-back, and so safe to read */
	HWBP_MEMORY_UNCACHED,	/* where exclusives need not work, so nothing is emulated */
	HWBP_MEMORY_DEVICE,
};

#define HWBP_PAR_FAULT		BIT(0)
#define HWBP_PAR_ATTR_SHIFT	56

/* Returns PAR_EL1. */
static __always_inline u64 hwbp_translate(unsigned long addr, enum hwbp_access access)
{
	/* While a vCPU is loaded, PAR_EL1 holds the guest's value. */
	u64 saved = read_sysreg_par(), par;

	if (access & HWBP_ACCESS_W)
		asm volatile("at s1e1w, %0" : : "r" (addr));
	else
		asm volatile("at s1e1r, %0" : : "r" (addr));
	isb();
	par = read_sysreg_par();
	write_sysreg(saved, par_el1);
	return par;
}

static __always_inline enum hwbp_memory hwbp_memory_at(unsigned long addr, enum hwbp_access access)
{
	u64 par = hwbp_translate(addr, access);
	u8 attr = par >> HWBP_PAR_ATTR_SHIFT;

	if (par & HWBP_PAR_FAULT)
		return HWBP_MEMORY_NONE;
	if (likely(hwbp_attr_is_ram(attr)))
		return HWBP_MEMORY_RAM;
	return hwbp_attr_is_device(attr) ? HWBP_MEMORY_DEVICE : HWBP_MEMORY_UNCACHED;
}

/* Is it certain that an access to all of @span takes no fault? Its tag is stripped. */
bool hwbp_memory_proved(const struct hwbp_span *span);

/* Has all of @span, which is proved, the tag of its address? */
bool hwbp_tags_match(const struct hwbp_span *span);

/*
 * The debug exception has put its own frames below the SP in @regs, and above the shadow call
 * stack's pointer. It has changed parts of the task too, such as its preemption and RCU nesting.
 * An access to any of that cannot be emulated. This quick test errs towards true.
 */
static __always_inline bool hwbp_exception_may_use(unsigned long addr, const struct pt_regs *regs)
{
	return addr - (regs->sp - THREAD_SIZE) < THREAD_SIZE ||
	       addr - (unsigned long)current < sizeof(*current) ||
	       (IS_ENABLED(CONFIG_SHADOW_CALL_STACK) &&
		addr - regs->regs[HWBP_REG_SCS] < PAGE_SIZE);
}

/* The exact test. What these bytes hold now is not what the interrupted code left there. */
bool hwbp_exception_uses(unsigned long addr, unsigned int size, const struct pt_regs *regs);

/* A hwbp_fetch_t for the kernel's text. */
bool hwbp_memory_fetch(unsigned long pc, u32 *opcode);

/* unwind.c */
int hwbp_unwind_init(void);

#endif
