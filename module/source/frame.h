/* SPDX-License-Identifier: GPL-2.0 */
/* A place in a function's stack frame: where it is, and whether it is still that function's. */
#ifndef HWBP_SOURCE_FRAME_H
#define HWBP_SOURCE_FRAME_H

#include "source.h"

/* For @resolve, once the source's target is the function. Returns 0 or a refusal's errno. */
int hwbp_frame_resolve(const struct hwbp_source *source, struct hwbp_prologue *prologue,
		       struct hwbp_refusal *why);

enum hwbp_frame_life { HWBP_FRAME_LIVE, HWBP_FRAME_GONE, HWBP_FRAME_IN_DOUBT };

/**
 * hwbp_frame_life() - judge an access to a frame by the task that made the call
 * @function: the text of the function
 * @sp: at its first instruction
 * @addr: the watched place
 * @pc: the instruction that makes the access
 * @regs: as for hwbp_deliver()
 *
 * Context: The handler.
 * Return: Whether the function still has its frame.
 */
enum hwbp_frame_life hwbp_frame_life(const struct hwbp_span *function, unsigned long sp,
				     unsigned long addr, unsigned long pc,
				     const struct pt_regs *regs);

#endif
