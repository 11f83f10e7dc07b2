/* SPDX-License-Identifier: GPL-2.0 */
/* A task's state, whose field was renamed when task_is_running() came. */
#ifndef HWBP_COMPAT_SCHED_H
#define HWBP_COMPAT_SCHED_H

#include <linux/sched.h>

/* True if the current task is on its way to its last context switch. */
static inline bool hwbp_current_is_dead(void)
{
#ifdef task_is_running
	return READ_ONCE(current->__state) == TASK_DEAD;
#else
	return READ_ONCE(current->state) == TASK_DEAD;
#endif
}

#endif
