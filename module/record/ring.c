// SPDX-License-Identifier: GPL-2.0
/* A shared ring that is full drops new entries, and so never overtakes its reader. */
#include <linux/log2.h>

#include "ring.h"

struct hwbp_ring __percpu *hwbp_rings __read_mostly;
struct hwbp_recent *hwbp_shared_events __read_mostly;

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
		hwbp_waker_init(&ring->waker);
	}
	return 0;
}

void hwbp_rings_exit(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu)
		hwbp_waker_exit(&per_cpu_ptr(hwbp_rings, cpu)->waker);
	hwbp_recent_put(hwbp_shared_events);
	free_percpu(hwbp_rings);
}
