/* SPDX-License-Identifier: GPL-2.0 */
/* Finding the task that an address belongs to. */
#ifndef HWBP_TASKS_H
#define HWBP_TASKS_H

#include <linux/sched.h>

#include "syntax/access.h"

typedef bool (*hwbp_task_test_t)(const struct hwbp_span *span, struct task_struct *task);

int hwbp_tasks_init(void);

/* Whether @test holds for @span and some task, idle or not. May sleep, but @test may not. */
bool hwbp_any_task(const struct hwbp_span *span, hwbp_task_test_t test);

bool hwbp_covers_stack(const struct hwbp_span *span, struct task_struct *task);

/* Whether @span covers what rcu_read_lock() and rcu_read_unlock() keep in @task. */
bool hwbp_covers_rcu_nesting(const struct hwbp_span *span, const struct task_struct *task);

#endif
