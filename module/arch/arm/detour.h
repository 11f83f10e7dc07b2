/* SPDX-License-Identifier: GPL-2.0 */
/* From a debug exception to a place where it can be dealt with. */
#ifndef HWBP_ARM_DETOUR_H
#define HWBP_ARM_DETOUR_H

#include <linux/perf_event.h>

/* Just below the interrupted SP, these bytes are free for hwbp_trap() to use. */
#define HWBP_DETOUR_SPARE	8

/* perf's handler for all of our slots. */
void hwbp_detour_handler(struct perf_event *event, struct perf_sample_data *data,
			 struct pt_regs *regs);

/* In assembly: the detour's entry for each instruction set. It calls the function. */
extern const char hwbp_detour_thumb[], hwbp_detour_arm[];
void hwbp_detour_run(struct pt_regs *regs);

static inline u32 *hwbp_regs(const struct pt_regs *regs)
{
	return (u32 *)regs->uregs;
}

#endif
