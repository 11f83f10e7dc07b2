// SPDX-License-Identifier: GPL-2.0
/* A shared ring that is full drops new entries, and so never overtakes its reader. */
#include <linux/jiffies.h>
#include <linux/log2.h>
#include "kernel/compat/core.h"
#include "ring.h"

#define QUIET_MS	10

struct hwbp_ring __percpu *hwbp_rings __read_mostly;
struct hwbp_recent *hwbp_shared_events __read_mostly;
const struct task_struct *hwbp_last_reader;

bool hwbp_ring_make_room(struct hwbp_ring *ring, enum hwbp_entry_type type, u64 time)
{
	const struct hwbp_recent_cursor *tail = &hwbp_shared_events->tails[smp_processor_id()];
	struct hwbp_recent_ring *shared = ring->shared;

	/* Pairs with recent_step(): the reader has finished with what lies before. */
	ring->limit = smp_load_acquire(&tail->at.position) + shared->mask + 1 - HWBP_ENTRY_MAX;
	if ((long)(ring->limit - shared->head.position) >= 0)
		return true;
	if (type == HWBP_ENTRY_HIT)
		hwbp_recent_drop(shared, time);
	return false;
}

void hwbp_ring_note(struct hwbp_recent *recent, enum hwbp_entry_type type, const void *body,
		    size_t size)
{
	struct hwbp_recent_ring *own = hwbp_recent_ring_of(recent, smp_processor_id());
	struct hwbp_ring *ring = this_cpu_ptr(hwbp_rings);
	struct hwbp_entry *entry = own ? hwbp_recent_next(own) : (struct hwbp_entry *)ring->spare;
	const u64 time = hwbp_ring_begin(ring);

	memcpy(entry->body, body, size);
	entry->body[0] = time;
	if (own)
		hwbp_recent_commit(own, entry, type, hwbp_entry_size(size));
	if (!own || !READ_ONCE(own->is_private))
		hwbp_ring_put(ring, entry, type, hwbp_entry_size(size));
	hwbp_ring_end(ring);
	hwbp_wake(&ring->waker);
}

u64 hwbp_rings_horizon(void)
{
	u64 horizon = local_clock();
	unsigned int cpu;

	/* Pairs with hwbp_ring_begin(). */
	smp_mb();
	for_each_possible_cpu(cpu) {
		const unsigned int *sequence = &per_cpu_ptr(hwbp_rings, cpu)->sequence;
		/* Both loads pair with hwbp_ring_end(). */
		unsigned int seen = smp_load_acquire(sequence);

		/* Wait for this entry only: the next will be later than the horizon. */
		while ((seen & 1) && smp_load_acquire(sequence) == seen)
			cond_resched();
	}
	return horizon;
}

/*
 * A wake-up can feed itself, when the scheduler or the reader touches the target. So the first is
 * prompt, and each starts a quiet period whose further requests become one.
 */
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

int hwbp_rings_init(unsigned int kb)
{
	unsigned int cpu;

	hwbp_rings = alloc_percpu(struct hwbp_ring);
	if (!hwbp_rings)
		return -ENOMEM;
	hwbp_shared_events = hwbp_recent_alloc_shared(roundup_pow_of_two(kb) * SZ_1K);
	if (!hwbp_shared_events) {
		free_percpu(hwbp_rings);
		return -ENOMEM;
	}
	for_each_possible_cpu(cpu) {
		struct hwbp_ring *ring = per_cpu_ptr(hwbp_rings, cpu);

		ring->shared = &hwbp_shared_events->rings[cpu];
		init_irq_work(&ring->waker.work, wake_work);
		timer_setup(&ring->waker.timer, wake_timer, TIMER_PINNED);
	}
	return 0;
}

/* No hit can come any more, so the timer starts itself at most once more, and that is caught. */
void hwbp_rings_exit(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		irq_work_sync(&per_cpu_ptr(hwbp_rings, cpu)->waker.work);
		timer_delete_sync(&per_cpu_ptr(hwbp_rings, cpu)->waker.timer);
	}
	hwbp_recent_put(hwbp_shared_events);
	free_percpu(hwbp_rings);
}
