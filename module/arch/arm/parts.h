/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of the 32-bit ARM port, in the order in which a debug exception goes through them. */
#ifndef HWBP_ARM_PARTS_H
#define HWBP_ARM_PARTS_H

#include <linux/perf_event.h>

#include "kernel/text_set.h"

/* abort_path.c: the kernel's code and data between a debug exception and the detour. */

/* Is the instruction at @pc on the way? Any context. */
bool hwbp_abort_path_runs(unsigned long pc);

/* Why the way rules out a watch on @span, or NULL. It sleeps. */
const char *hwbp_abort_path_uses(const struct hwbp_span *span);

/* Is any of @span used on the way while @task runs? Any context. */
bool hwbp_abort_path_uses_task(const struct hwbp_span *span, struct task_struct *task);

/* On @cpu, which has come up. */
void hwbp_abort_path_survey(unsigned int cpu);

int hwbp_abort_path_init(void);

/* kprobes.c. Once. It fails if one is there already. */
int hwbp_ban_kprobes(const struct hwbp_text_set *set);

/* reuse.c: ends a watch whose memory has become something that the way uses. */
extern struct notifier_block hwbp_reuse_notifier;

/* detour.c: from a debug exception to a place where it can be dealt with. */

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

/*
 * Exceptions off, once for each exception. @trigger is the address that the kernel reported for a
 * watchpoint, or 0. Every change to @regs takes effect, except one to SP.
 */
void hwbp_trap(struct pt_regs *regs, unsigned long trigger);

int hwbp_unwind_init(void);

#endif
