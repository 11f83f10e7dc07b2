// SPDX-License-Identifier: GPL-2.0
/*
 * The rings. An entry never wraps: a pad fills the end. A full ring drops new entries, so the
 * writer never has to move the reader's tail.
 */
#include <linux/log2.h>
#include <linux/mm.h>
#include <linux/slab.h>

#include "ring.h"

struct hwbp_ring __percpu *hwbp_rings __read_mostly;
DEFINE_MUTEX(hwbp_rings_mutex);	/* for those who read the rings */

static struct hwbp_entry *ring_at(const struct hwbp_ring *ring, unsigned long position)
{
	return (struct hwbp_entry *)(ring->data + (position & (ring->size - 1)));
}

bool hwbp_ring_make_room(struct hwbp_ring *ring, enum hwbp_entry_type type, u64 time)
{
	/* Pairs with hwbp_ring_consume(): the reader has finished with what lies before. */
	unsigned long room = smp_load_acquire(&ring->tail) + ring->size - ring->head;
	unsigned long to_end = ring->size - (ring->head & (ring->size - 1));

	if (to_end < HWBP_ENTRY_MAX && room >= to_end + HWBP_ENTRY_MAX) {
		*ring_at(ring, ring->head) =
			(struct hwbp_entry) { .size = to_end, .type = HWBP_ENTRY_PAD };
		/* Pairs with hwbp_ring_peek(). */
		smp_store_release(&ring->head, ring->head + to_end);
		room -= to_end;
		to_end = ring->size;
	}

	room = min(room, to_end);
	ring->limit = ring->head + room;
	if (room < HWBP_ENTRY_MAX && type == HWBP_ENTRY_HIT) {
		WRITE_ONCE(ring->lost_time, time);
		/* Pairs with hwbp_ring_peek(). */
		smp_store_release(&ring->lost, ring->lost + 1);
	}
	return room >= HWBP_ENTRY_MAX;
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

bool hwbp_ring_has_news(const struct hwbp_ring *ring)
{
	return READ_ONCE(ring->head) != READ_ONCE(ring->tail) ||
	       READ_ONCE(ring->lost) != READ_ONCE(ring->lost_told);
}

static void ring_skip(struct hwbp_ring *ring, const struct hwbp_entry *entry)
{
	lockdep_assert_held(&hwbp_rings_mutex);
	/* Pairs with hwbp_ring_make_room(). */
	smp_store_release(&ring->tail, ring->tail + entry->size);
}

bool hwbp_ring_peek(struct hwbp_ring *ring, struct hwbp_ring_item *item)
{
	/* Read before the head, so that all entries from before this loss are seen. */
	u32 lost = smp_load_acquire(&ring->lost);
	u64 lost_time = READ_ONCE(ring->lost_time);
	/* Pairs with hwbp_ring_put(). */
	unsigned long head = smp_load_acquire(&ring->head);

	while (ring->tail != head) {
		const struct hwbp_entry *entry = ring_at(ring, ring->tail);

		if (entry->type != HWBP_ENTRY_PAD) {
			item->time = entry->body[0];
			item->lost = entry->lost - ring->lost_told;
			item->entry = entry;
			return true;
		}
		ring_skip(ring, entry);
	}

	*item = (struct hwbp_ring_item) { .time = lost_time, .lost = lost - ring->lost_told };
	return item->lost;
}

void hwbp_ring_consume(struct hwbp_ring *ring, const struct hwbp_ring_item *item)
{
	if (item->lost)
		WRITE_ONCE(ring->lost_told, ring->lost_told + item->lost);
	else
		ring_skip(ring, item->entry);
}

static void ring_visit_hits(const struct hwbp_ring *ring, hwbp_hit_visitor_t visit, void *data)
{
	/* Pairs with hwbp_ring_put(). */
	unsigned long head = smp_load_acquire(&ring->head);
	const struct hwbp_entry *entry;
	unsigned long position;

	for (position = ring->tail; position != head; position += entry->size) {
		entry = ring_at(ring, position);
		if (entry->type == HWBP_ENTRY_HIT)
			visit((const struct hwbp_hit *)entry->body, data);
		cond_resched();
	}
}

void hwbp_rings_visit_hits(hwbp_hit_visitor_t visit, void *data)
{
	unsigned int cpu;

	mutex_lock(&hwbp_rings_mutex);
	for_each_possible_cpu(cpu)
		ring_visit_hits(per_cpu_ptr(hwbp_rings, cpu), visit, data);
	mutex_unlock(&hwbp_rings_mutex);
}

int hwbp_rings_init(unsigned int kb)
{
	unsigned int cpu;

	hwbp_rings = alloc_percpu(struct hwbp_ring);
	if (!hwbp_rings)
		return -ENOMEM;

	for_each_possible_cpu(cpu)
		hwbp_waker_init(&per_cpu_ptr(hwbp_rings, cpu)->waker);

	for_each_possible_cpu(cpu) {
		struct hwbp_ring *ring = per_cpu_ptr(hwbp_rings, cpu);

		ring->size = roundup_pow_of_two(kb) * 1024;
		ring->data = kvmalloc_node(ring->size, GFP_KERNEL | __GFP_NOWARN, cpu_to_node(cpu));
		if (!ring->data) {
			hwbp_rings_exit();
			return -ENOMEM;
		}
	}
	return 0;
}

void hwbp_rings_exit(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		struct hwbp_ring *ring = per_cpu_ptr(hwbp_rings, cpu);

		hwbp_waker_exit(&ring->waker);
		kvfree(ring->data);
	}
	free_percpu(hwbp_rings);
}
