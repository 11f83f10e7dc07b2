/* SPDX-License-Identifier: GPL-2.0 */
/* Each CPU's writer of events, and the rings that all watches share. */
#ifndef HWBP_RING_H
#define HWBP_RING_H

#include <linux/irq_work.h>
#include <linux/sched/clock.h>
#include <linux/timer.h>
#include "recent.h"

#define HWBP_RING_KB_MIN	4
#define HWBP_RING_KB_MAX	65536
#define HWBP_RING_KB_DEFAULT	256

/* One for each CPU. The handler sets @busy, and the end of the quiet period clears it. */
struct hwbp_waker {
	int busy;
	bool asked;		/* for a wake-up, since the last one */
	struct irq_work work;
	struct timer_list timer;
};

/* Written by its own CPU, with exceptions off. */
struct hwbp_ring {
	struct hwbp_recent_ring *shared;
	unsigned long limit;		/* the last position there with room, as last seen */
	unsigned int sequence;		/* odd while an entry is being made */
	struct hwbp_waker waker;

	/* Where a hit is made that is kept nowhere. */
	u64 spare[HWBP_ENTRY_MAX / sizeof(u64)];
};

extern struct hwbp_ring __percpu *hwbp_rings;

/* All watches' events. Its readers share its @tails, under hwbp_rings_mutex. */
extern struct hwbp_recent *hwbp_shared_events;

/* Exceptions off. Each entry, of any ring, is made between these two. This returns its time. */
static inline u64 hwbp_ring_begin(struct hwbp_ring *ring)
{
	WRITE_ONCE(ring->sequence, ring->sequence + 1);
	/* A reader that finds us idle knows that our time is later than its own. */
	smp_mb();
	return local_clock();
}

static inline void hwbp_ring_end(struct hwbp_ring *ring)
{
	/* Pairs with hwbp_rings_horizon(). */
	smp_store_release(&ring->sequence, ring->sequence + 1);
}

/* For hwbp_ring_put(). If there is no room, it counts a hit as lost. */
bool hwbp_ring_make_room(struct hwbp_ring *ring, enum hwbp_entry_type type, u64 time);

/* Exceptions off. Copy the body of @entry to the shared ring. False if it does not fit. */
static __always_inline bool hwbp_ring_put(struct hwbp_ring *ring, const struct hwbp_entry *entry,
					  enum hwbp_entry_type type, size_t size)
{
	const size_t known = type == HWBP_ENTRY_HIT ? sizeof(struct hwbp_hit) : 0;
	struct hwbp_recent_ring *shared = ring->shared;
	struct hwbp_entry *copy;
	size_t i;

	if (unlikely((long)(ring->limit - shared->head.position) < 0) &&
	    !hwbp_ring_make_room(ring, type, entry->body[0]))
		return false;
	copy = hwbp_recent_next(shared);
	if (known)
		*(struct hwbp_hit *)copy->body = *(const struct hwbp_hit *)entry->body;
	for (i = known / sizeof(u64); i < (size - sizeof(*entry)) / sizeof(u64); i++)
		copy->body[i] = entry->body[i];
	hwbp_recent_commit(shared, copy, type, size);
	return true;
}

/* The task that last read events. It is only compared. */
extern const struct task_struct *hwbp_last_reader;

/* Exceptions off, and only once the access has retired or can no longer be interrupted. */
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

/* The same context. Record an event that is no hit, with its time. @recent may be NULL. */
void hwbp_ring_note(struct hwbp_recent *recent, enum hwbp_entry_type type, const void *body,
		    size_t size);

/* A time up to which every ring is complete. It waits for writers, and may sleep. */
u64 hwbp_rings_horizon(void);

int hwbp_rings_init(unsigned int kb);
void hwbp_rings_exit(void);

#endif
