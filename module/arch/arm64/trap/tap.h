/* SPDX-License-Identifier: GPL-2.0 */
/* Seeing a debug exception before the kernel's own handler does, through ftrace. */
#ifndef HWBP_ARM64_TAP_H
#define HWBP_ARM64_TAP_H

#include "kernel/compat/ftrace.h"

struct hwbp_tap {
	void (*called)(struct pt_regs *regs);
	unsigned int argument;		/* which of the handler's is @regs */
	bool is_attached;
#ifdef HWBP_FTRACE_HAS_ARGS
	struct ftrace_ops ops;
#endif
};

#ifdef HWBP_FTRACE_HAS_ARGS
/* With the commands lock. It does nothing if @handler is 0, or ftrace cannot hook it. */
void hwbp_tap_attach(struct hwbp_tap *tap, unsigned long handler);
void hwbp_tap_detach(struct hwbp_tap *tap);
#else
static inline void hwbp_tap_attach(struct hwbp_tap *tap, unsigned long handler) {}
static inline void hwbp_tap_detach(struct hwbp_tap *tap) {}
#endif

#endif
