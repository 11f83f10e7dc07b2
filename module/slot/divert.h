/* SPDX-License-Identifier: GPL-2.0 */
/* What a port does so that a source can change the result of a call. */
#ifndef HWBP_SLOT_DIVERT_H
#define HWBP_SLOT_DIVERT_H

#include "kernel/arch.h"

struct pt_regs;

#ifdef HWBP_ARCH_FOLLOWS_CALLS
/* Any context. The return addresses from the caller's @frame on. Returns how many. */
unsigned int hwbp_arch_callers(const void *frame, unsigned long *stack, unsigned int max);

/* Any context. The function of the direct call before @return_to, or 0. */
unsigned long hwbp_arch_callee(unsigned long return_to);

/* Any context. Would a breakpoint fire in the running code? */
bool hwbp_arch_takes_breakpoints(void);

/*
 * In the handler, with @regs at the address to which a function has just returned. Go on as if that
 * had ended with "return filter(result, data)".
 */
void hwbp_arch_divert(struct pt_regs *regs, void *(*filter)(void *result, void *data), void *data);
#else
static inline unsigned long hwbp_arch_callee(unsigned long return_to) { return 0; }
static inline bool hwbp_arch_takes_breakpoints(void) { return false; }

static inline unsigned int hwbp_arch_callers(const void *frame, unsigned long *stack,
					     unsigned int max)
{
	return 0;
}

static inline void hwbp_arch_divert(struct pt_regs *regs, void *(*filter)(void *result, void *data),
				    void *data)
{
}
#endif

#endif
