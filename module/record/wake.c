// SPDX-License-Identifier: GPL-2.0
/*
 * A wake-up can feed itself, when the scheduler or the reader touches the target. So the first is
 * prompt, and each starts a quiet period whose further requests become one.
 */
#include <linux/jiffies.h>
#include <linux/sched.h>

#include "kernel/compat/core.h"
#include "wake.h"

#define QUIET_MS	10

/* In a cache line of its own: the handler reads it, and readers write it. */
struct wait_queue_head hwbp_readers ____cacheline_aligned_in_smp =
	__WAIT_QUEUE_HEAD_INITIALIZER(hwbp_readers);

const struct task_struct *hwbp_last_reader;

static void wake_now(struct hwbp_waker *waker)
{
	/* Pairs with hwbp_wake(): a request that comes after this is not lost. */
	smp_store_mb(waker->asked, false);
	wake_up_interruptible_all(&hwbp_readers);
	mod_timer(&waker->timer, jiffies + msecs_to_jiffies(QUIET_MS));
}

/* Not a hard irq_work: on PREEMPT_RT the wait queue's lock sleeps. */
static void wake_work(struct irq_work *work)
{
	wake_now(container_of(work, struct hwbp_waker, work));
}

static void wake_timer(struct timer_list *timer)
{
	struct hwbp_waker *waker = container_of(timer, struct hwbp_waker, timer);

	/* Pairs with hwbp_wake(). */
	smp_store_mb(waker->busy, false);
	if (READ_ONCE(waker->asked) && !xchg(&waker->busy, true))
		wake_now(waker);
}

void hwbp_waker_init(struct hwbp_waker *waker)
{
	init_irq_work(&waker->work, wake_work);
	timer_setup(&waker->timer, wake_timer, TIMER_PINNED);
}

/* No hit can come any more, so the timer starts itself at most once more, and that is caught. */
void hwbp_waker_exit(struct hwbp_waker *waker)
{
	irq_work_sync(&waker->work);
	timer_delete_sync(&waker->timer);
}
