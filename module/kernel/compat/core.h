/* SPDX-License-Identifier: GPL-2.0 */
/* The core kernel, as the newest version has it. */
#ifndef HWBP_COMPAT_CORE_H
#define HWBP_COMPAT_CORE_H

#include <linux/hrtimer.h>
#include <linux/irq_work.h>
#include <linux/kconfig.h>
#include <linux/kernel.h>
#include <linux/notifier.h>
#include <linux/sched.h>
#include <linux/timer.h>

/* Since 5.11 the scheduler pushes unbound tasks off a CPU before the hotplug callbacks run. */
#ifdef HWBP_HAVE_SCHED_WAIT_EMPTY
#define HWBP_TASKS_RUN_ON_DYING_CPU false
#else
#define HWBP_TASKS_RUN_ON_DYING_CPU true
#endif

#ifndef IRQ_WORK_INIT_HARD
static inline struct irq_work hwbp_hard_irq_work(void (*func)(struct irq_work *))
{
	struct irq_work work = {};

	init_irq_work(&work, func);
	atomic_set(&work.flags, IRQ_WORK_HARD_IRQ);
	return work;
}

#define IRQ_WORK_INIT_HARD(func) hwbp_hard_irq_work(func)
#endif

#if !defined(HWBP_HAVE_TIMER_DELETE_SYNC) && !defined(timer_delete_sync)
#define timer_delete_sync del_timer_sync
#endif

#ifndef HWBP_HAVE_HRTIMER_SETUP
static inline void hrtimer_setup(struct hrtimer *timer,
				 enum hrtimer_restart (*function)(struct hrtimer *),
				 clockid_t clock, enum hrtimer_mode mode)
{
	hrtimer_init(timer, clock, mode);
	timer->function = function;
}
#endif

/* Control-flow integrity, under which a call through a pointer of the wrong type is fatal. */
#define HWBP_HAS_CFI	(IS_ENABLED(CONFIG_CFI_CLANG) || IS_ENABLED(CONFIG_CFI))

/* There a function's pointer is not its address, so what kallsyms gives cannot be called. */
#if HWBP_HAS_CFI && defined(HWBP_HAVE_CFI_JUMP_TABLES)
#error "hwbp supports CONFIG_CFI_CLANG from Linux 6.1 on: turn it off in this kernel"
#endif

/* panic_notifier_list, which has moved to a header of its own. */
#ifdef HWBP_HAVE_PANIC_NOTIFIER_H
#include <linux/panic_notifier.h>
#endif

/* A task's state, whose field was renamed when task_is_running() came. */

/* True if the current task is on its way to its last context switch. */
static inline bool hwbp_current_is_dead(void)
{
#ifdef task_is_running
	return READ_ONCE(current->__state) == TASK_DEAD;
#else
	return READ_ONCE(current->state) == TASK_DEAD;
#endif
}

/* Up to 6.1 a task has two perf contexts, and a breakpoint in a group can be in either. */
#ifdef HWBP_HAVE_PERF_CONTEXT_ARRAY
#define HWBP_TASK_CONTEXTS	perf_nr_task_contexts
#else
#define HWBP_TASK_CONTEXTS	1
#endif

/* Under RCU. The pointer is published and freed that way, though it is not marked __rcu. */
static inline struct perf_event_context *hwbp_task_context(struct task_struct *task, int index)
{
#ifdef HWBP_HAVE_PERF_CONTEXT_ARRAY
	return READ_ONCE(task->perf_event_ctxp[index]);
#else
	return READ_ONCE(task->perf_event_ctxp);
#endif
}

#endif
