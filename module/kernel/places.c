// SPDX-License-Identifier: GPL-2.0
#include <linux/kernel_stat.h>
#include <linux/sched/signal.h>
#include <linux/sched/task.h>
#include <linux/sizes.h>
#include "places.h"
#include "symbol.h"

static struct task_struct *(*idle_task_of)(int cpu) __ro_after_init;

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

struct hwbp_span hwbp_kernel_percpu __ro_after_init;

bool hwbp_covers_percpu(const struct hwbp_span *span, unsigned long pointer, unsigned long size)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		if (hwbp_span_covers(span, hwbp_copy_on_cpu(pointer, cpu), size))
			return true;
	}
	return false;
}

bool hwbp_covers_kernel_percpu(const struct hwbp_span *span)
{
	return hwbp_covers_percpu(span, hwbp_kernel_percpu.addr, hwbp_kernel_percpu.size);
}

/* Only KALLSYMS_ALL would name the section's ends, so feel for them from a variable inside. */
int hwbp_places_init(void)
{
	bool (*is_inside)(unsigned long addr) = hwbp_needed_function("is_kernel_percpu_address");
	const unsigned long known = (__force unsigned long)&kernel_cpustat;
	const unsigned long copy = hwbp_copy_on_cpu(known, cpumask_first(cpu_possible_mask));
	unsigned long below = 0, above = 0, step;

	idle_task_of = hwbp_needed_function("idle_task");
	if (!is_inside || !idle_task_of)
		return -ENOENT;
	/* More than a step lies between two CPUs' copies: the room for modules' variables. */
	for (step = SZ_4K; step; step /= 2) {
		while (is_inside(copy - below - step))
			below += step;
		while (is_inside(copy + above + step))
			above += step;
	}
	hwbp_kernel_percpu.addr = known - below;
	hwbp_kernel_percpu.size = is_inside(copy) ? below + above + 1 : 0;
	return 0;
}
