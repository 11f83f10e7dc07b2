/* SPDX-License-Identifier: GPL-2.0 */
/* Where per-CPU variables, tasks and their stacks lie. */
#ifndef HWBP_KERNEL_PLACES_H
#define HWBP_KERNEL_PLACES_H

#include <linux/percpu.h>
#include <linux/sched.h>
#include "syntax/access.h"

static inline unsigned long hwbp_copy_on_cpu(unsigned long pointer, unsigned int cpu)
{
	return (unsigned long)per_cpu_ptr((void __percpu *)pointer, cpu);
}

/* Any context. Does @span cover any CPU's copy of the @size bytes at the per-CPU @pointer? */
bool hwbp_covers_percpu(const struct hwbp_span *span, unsigned long pointer, unsigned long size);

/* The same for the variables of vmlinux, among which is all that exceptions keep track of. */
bool hwbp_covers_kernel_percpu(const struct hwbp_span *span);

/* Those, as a per-CPU pointer and a size. */
extern struct hwbp_span hwbp_kernel_percpu;

int hwbp_places_init(void);

typedef bool (*hwbp_task_test_t)(const struct hwbp_span *span, struct task_struct *task);

/* Whether @test holds for @span and some task, idle or not. May sleep, but @test may not. */
bool hwbp_any_task(const struct hwbp_span *span, hwbp_task_test_t test);

bool hwbp_covers_stack(const struct hwbp_span *span, struct task_struct *task);

/* Whether @span covers what rcu_read_lock() and rcu_read_unlock() keep in @task. */
bool hwbp_covers_rcu_nesting(const struct hwbp_span *span, const struct task_struct *task);

#endif
