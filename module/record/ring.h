/* SPDX-License-Identifier: GPL-2.0 */
/* Each CPU's ring of all watches' events, with one writer and one reader. */
#ifndef HWBP_RING_H
#define HWBP_RING_H

#include <linux/mutex.h>
#include <linux/sched/clock.h>

#include "hit.h"
#include "wake.h"

#define HWBP_RING_KB_MIN	4
#define HWBP_RING_KB_MAX	65536
#define HWBP_RING_KB_DEFAULT	256

enum hwbp_entry_type { HWBP_ENTRY_PAD, HWBP_ENTRY_HIT, HWBP_ENTRY_GAP };

/* A struct hwbp_hit or a struct hwbp_gap follows. Both start with their time. */
struct hwbp_entry {
	u16 size;		/* with this header; a multiple of its size */
	u16 type;
	u32 lost;		/* the ring's count so far; in record/recent.h, that of all hits */
	u64 body[];
};

struct hwbp_gap {
	u64 time;
	u64 ns;
	char watch[HWBP_NAME_SIZE];
	enum hwbp_off why;
};

#define HWBP_ENTRY_MAX								\
	ALIGN(sizeof(struct hwbp_entry) + sizeof(struct hwbp_hit) +		\
	      HWBP_STACK_MAX * sizeof(long) + sizeof(struct hwbp_scene), sizeof(u64))

static inline size_t hwbp_entry_size(size_t body_size)
{
	return sizeof(struct hwbp_entry) + ALIGN(body_size, sizeof(struct hwbp_entry));
}

/* Of a hit's entry, or NULL. */
static inline const struct hwbp_scene *hwbp_entry_scene(const struct hwbp_entry *entry)
{
	const struct hwbp_hit *hit = (const struct hwbp_hit *)entry->body;

	if (entry->size == hwbp_entry_size(hwbp_hit_size(hit->depth)))
		return NULL;
	return (const struct hwbp_scene *)&hit->stack[hit->depth];
}

struct hwbp_ring {
	/* The writer's: the ring's own CPU, when quiet. */
	u8 *data;
	unsigned long size;		/* a power of two */
	unsigned long head;
	unsigned long limit;		/* how far @head may go, as last seen */
	unsigned int sequence;		/* odd while an entry is being made */
	u32 lost;
	u64 lost_time;
	struct hwbp_waker waker;

	/* Where a hit is made that is kept nowhere. */
	u64 spare[HWBP_ENTRY_MAX / sizeof(u64)];

	/* The reader's, under hwbp_rings_mutex. */
	unsigned long tail ____cacheline_aligned_in_smp;
	u32 lost_told;
};

extern struct hwbp_ring __percpu *hwbp_rings;

/* The readers' side of all rings. It is never held across a copy to user space. */
extern struct mutex hwbp_rings_mutex;

/*
 * Quiet. Each entry, of this ring or of a watch's own, is made between these two. The first returns
 * its time.
 */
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

/**
 * hwbp_ring_put() - append a hit or a gap
 * @ring: this CPU's
 * @entry: its body is copied
 * @type: what the body is
 * @size: from hwbp_entry_size()
 *
 * Context: Quiet.
 * Return: false if it does not fit.
 */
static __always_inline bool hwbp_ring_put(struct hwbp_ring *ring, const struct hwbp_entry *entry,
					  enum hwbp_entry_type type, size_t size)
{
	const size_t known = type == HWBP_ENTRY_HIT ? sizeof(struct hwbp_hit) : 0;
	struct hwbp_entry *copy;
	size_t i;

	if (unlikely(ring->limit - ring->head < HWBP_ENTRY_MAX) &&
	    !hwbp_ring_make_room(ring, type, entry->body[0]))
		return false;

	copy = (struct hwbp_entry *)(ring->data + (ring->head & (ring->size - 1)));
	*copy = (struct hwbp_entry) { .size = size, .type = type, .lost = ring->lost };
	if (known)
		*(struct hwbp_hit *)copy->body = *(const struct hwbp_hit *)entry->body;
	for (i = known / sizeof(u64); i < (size - sizeof(*entry)) / sizeof(u64); i++)
		copy->body[i] = entry->body[i];
	/* Pairs with hwbp_ring_peek(). */
	smp_store_release(&ring->head, ring->head + size);
	return true;
}

/* What the reader finds next: news of a loss if @lost is not 0, and else @entry. */
struct hwbp_ring_item {
	u64 time;
	u32 lost;
	const struct hwbp_entry *entry;
};

/* A time up to which every ring is complete. It waits for writers, and may sleep. */
u64 hwbp_rings_horizon(void);

/* Needs no lock. */
bool hwbp_ring_has_news(const struct hwbp_ring *ring);

/* With the mutex. */
bool hwbp_ring_peek(struct hwbp_ring *ring, struct hwbp_ring_item *item);
void hwbp_ring_consume(struct hwbp_ring *ring, const struct hwbp_ring_item *item);

/* Visits the unread hits, and leaves them unread. It takes the mutex. */
void hwbp_rings_visit_hits(hwbp_hit_visitor_t visit, void *data);

int hwbp_rings_init(unsigned int kb);
void hwbp_rings_exit(void);

#endif
