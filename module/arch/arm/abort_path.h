/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's code and data between a debug exception and the detour. */
#ifndef HWBP_ARM_ABORT_PATH_H
#define HWBP_ARM_ABORT_PATH_H

#include <linux/sched.h>

#include "syntax/access.h"

/* Is the instruction at @pc on the way? Any context. */
bool hwbp_abort_path_runs(unsigned long pc);

/* Why the way rules out a watch on @span, or NULL. It sleeps. */
const char *hwbp_abort_path_uses(const struct hwbp_span *span);

/* Is any of @span used on the way while @task runs? Any context. */
bool hwbp_abort_path_uses_task(const struct hwbp_span *span, struct task_struct *task);

/* On @cpu, which has come up. */
void hwbp_abort_path_survey(unsigned int cpu);

void hwbp_abort_path_init(void);

#endif
