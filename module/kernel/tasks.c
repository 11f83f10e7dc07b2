// SPDX-License-Identifier: GPL-2.0
/* Finding the task that an address belongs to. */
#include <linux/sched/signal.h>
#include <linux/sched/task.h>

#include "symbol.h"
#include "tasks.h"

static typeof(idle_task) *idle_task_of __ro_after_init;

int hwbp_tasks_init(void)
{
	idle_task_of = hwbp_needed_function("idle_task");
	return idle_task_of ? 0 : -ENOENT;
}

bool hwbp_any_task(const struct hwbp_span *span, hwbp_task_test_t test)
{
	struct task_struct *process, *thread;
	bool found = test(span, &init_task);
	unsigned int cpu;

	scoped_guard(rcu)
		for_each_process_thread(process, thread)
			found |= test(span, thread);

	/* The idle tasks are on no list. */
	for_each_possible_cpu(cpu) {
		thread = idle_task_of(cpu);
		found |= thread && test(span, thread);
	}
	return found;
}

bool hwbp_covers_stack(const struct hwbp_span *span, struct task_struct *task)
{
	return hwbp_span_covers(span, hwbp_arch_untag((unsigned long)READ_ONCE(task->stack)),
				THREAD_SIZE);
}

bool hwbp_covers_rcu_nesting(const struct hwbp_span *span, const struct task_struct *task)
{
#ifdef CONFIG_PREEMPT_RCU
	return hwbp_span_covers_object(span, task->rcu_read_lock_nesting) ||
	       hwbp_span_covers_object(span, task->rcu_read_unlock_special);
#else
	return false;
#endif
}
