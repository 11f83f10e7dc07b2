// SPDX-License-Identifier: GPL-2.0
/*
 * Memory that is freed under a watch can become a task, its stack, or one of our perf events. The
 * next hit would then repeat until the stack overflows: see abort_path.c.
 *
 * A task is on the way only while it runs, and an event only once a worker has enabled it on its
 * CPU. So a task switch comes first in both cases. There such a watch is taken off this CPU until
 * it is enabled again, which is a gap. The cost is a few comparisons for each switch.
 */
#include <linux/notifier.h>
#include <asm/thread_notify.h>
#include "hit/gap.h"
#include "parts.h"

static bool covers_event(const struct hwbp_span *span)
{
	const struct hwbp_cpu_binding *binding;
	unsigned int i;

	hwbp_for_each_binding(binding)
		for (i = 0; i < binding->nr_events; i++)
			if (hwbp_span_covers_object(span, *binding->events[i]))
				return true;
	return false;
}

static void take_off(struct hwbp_account *account)
{
	guard(hwbp_exceptions)();
	/* Whatever else has parked it must not arm it again. */
	hwbp_gap_end(account);
	hwbp_gap_park(account, HWBP_OFF_MISSING);
}

static struct task_struct *task_of_thread(struct thread_info *thread)
{
#ifdef CONFIG_THREAD_INFO_IN_TASK
	return container_of(thread, struct task_struct, thread_info);
#else
	return thread->task;
#endif
}

/* For a switch, interrupts are off and the old task is still current. */
static int reuse_notify(struct notifier_block *block, unsigned long action, void *next)
{
	struct hwbp_cpu_binding *binding;

	if (action != THREAD_NOTIFY_SWITCH)
		return NOTIFY_DONE;
	hwbp_for_each_binding(binding) {
		const struct hwbp_span span = { binding->addr, binding->len, binding->access };
		const enum hwbp_off off = binding->account->off;

		if (span.addr && span.access != HWBP_ACCESS_X && off != HWBP_OFF_MISSING &&
		    off != HWBP_OFF_DONE &&
		    (hwbp_abort_path_uses_task(&span, task_of_thread(next)) || covers_event(&span)))
			take_off(binding->account);
	}
	return NOTIFY_OK;
}

struct notifier_block hwbp_reuse_notifier = { .notifier_call = reuse_notify };
