/* SPDX-License-Identifier: GPL-2.0 */
/* Waking the readers of `events` from the handler. */
#ifndef HWBP_WAKE_H
#define HWBP_WAKE_H

#include <linux/irq_work.h>
#include <linux/wait.h>
#include <linux/timer.h>

/* One for each CPU. The handler sets @busy, and the end of the quiet period clears it. */
struct hwbp_waker {
	int busy;
	bool asked;		/* for a wake-up, since the last one */
	struct irq_work work;
	struct timer_list timer;
};

extern struct wait_queue_head hwbp_readers;

/* The task that last read events. It is only compared. */
extern const struct task_struct *hwbp_last_reader;

/* Quiet, and only once the access has retired or can no longer be interrupted. */
static inline void hwbp_wake(struct hwbp_waker *waker)
{
	/* Pairs with the barrier in a reader's wait: either it sees our entry, or we see it. */
	if (!wq_has_sleeper(&hwbp_readers))
		return;

	WRITE_ONCE(waker->asked, true);
	/* Pairs with wake_timer(): either it sees @asked, or we see that it has finished. */
	smp_mb();
	if (!READ_ONCE(waker->busy) && !xchg(&waker->busy, true))
		irq_work_queue(&waker->work);
}

void hwbp_waker_init(struct hwbp_waker *waker);
void hwbp_waker_exit(struct hwbp_waker *waker);

#endif
