/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A stream of events, with a ring on each CPU. The writer never waits. In a watch's own stream it
 * overwrites the oldest events, and any number may read. The shared stream is read once.
 */
#ifndef HWBP_RECORD_RECENT_H
#define HWBP_RECORD_RECENT_H

#include <linux/kref.h>
#include <linux/sizes.h>
#include <linux/wait.h>
#include "hit_text.h"

/* Each segment starts with an entry, so a reader that was overtaken knows where to go on. */
#define HWBP_RECENT_SEGMENT	SZ_16K

/* A place in a ring. */
struct hwbp_recent_mark {
	unsigned long position;
	u32 hits;			/* before it */
};

/* A reader's own. */
struct hwbp_recent_cursor {
	struct hwbp_recent_mark at;
	bool counts_losses;		/* if not, it passes over the first in silence */
};

/* Written by its own CPU, with exceptions off. */
struct hwbp_recent_ring {
	u8 *data;			/* NULL on a CPU that the watch is not on */
	unsigned long mask;
	struct hwbp_recent_mark head;
	struct hwbp_recent_mark start;	/* the head at the last reset */
	bool is_private;		/* its events are left out of the shared ring */
	bool drops;			/* new hits when it is full, and overwrites none */
	struct hwbp_recent_mark dropped;	/* the head after the last such hit */
	u64 dropped_at;
} ____cacheline_aligned_in_smp;

/* It outlives its watch for as long as it has readers. */
struct hwbp_recent {
	struct kref ref;
	struct list_head node;		/* under hwbp_rings_mutex */
	struct cpumask cpus;
	size_t size;			/* of each ring */
	bool is_copy;
	char name[HWBP_NAME_SIZE];
	bool ended;			/* nothing more will come */
	unsigned int diverters;		/* under hwbp_rings_mutex: see hwbp_recent_divert() */
	struct hwbp_recent_cursor *tails;	/* of the shared stream, and else NULL */
	struct hwbp_recent_ring rings[];
};

/* The list of streams, and the shared one's readers. Never held across a copy to user space. */
extern struct mutex hwbp_rings_mutex;

/* Where the readers of all streams wait for news. */
extern struct wait_queue_head hwbp_readers;

/* NULL if @recent is, or if it has nothing for @cpu. */
static inline struct hwbp_recent_ring *hwbp_recent_ring_of(struct hwbp_recent *recent,
							   unsigned int cpu)
{
	return recent && recent->rings[cpu].data ? &recent->rings[cpu] : NULL;
}

/* An entry never crosses the end of a segment, nor that of a ring that is smaller than one. */
static inline unsigned long hwbp_recent_after(const struct hwbp_recent_ring *ring,
					      unsigned long position, size_t size)
{
	const unsigned long left = -(position + size) & ring->mask % HWBP_RECENT_SEGMENT;

	return position + size + (left < HWBP_ENTRY_MAX ? left : 0);
}

/* Exceptions off. Room for any entry, to be written only after hwbp_ring_begin(). */
static inline struct hwbp_entry *hwbp_recent_next(const struct hwbp_recent_ring *ring)
{
	return (struct hwbp_entry *)(ring->data + (ring->head.position & ring->mask));
}

static __always_inline void hwbp_recent_commit(struct hwbp_recent_ring *ring,
					       struct hwbp_entry *entry, enum hwbp_entry_type type,
					       size_t size)
{
	*entry = (struct hwbp_entry) { .size = size, .type = type, .hits = ring->head.hits };
	WRITE_ONCE(ring->head.hits, ring->head.hits + (type == HWBP_ENTRY_HIT));
	/* Pairs with recent_head(). */
	smp_store_release(&ring->head.position, hwbp_recent_after(ring, ring->head.position, size));
}

/* Exceptions off. Count a hit that there is no room for. */
void hwbp_recent_drop(struct hwbp_recent_ring *ring, u64 time);

/* Exceptions off, with the watches lock. Readers that are yet to come start here. It takes NULL. */
static inline void hwbp_recent_clear(struct hwbp_recent_ring *ring)
{
	if (ring)
		ring->start = ring->head;
}

/*
 * These return NULL if there is no memory. The last has what @recent holds now, and has ended. It
 * needs the watches lock, as does hwbp_recent_rewind() unless the kernel is dying.
 */
struct hwbp_recent *hwbp_recent_alloc(const char *name, const struct cpumask *cpus, bool is_large);
struct hwbp_recent *hwbp_recent_alloc_shared(size_t size);
struct hwbp_recent *hwbp_recent_copy(const struct hwbp_recent *recent);

/* The first is for the watch, once no hit can come: it wakes the readers, and then puts. */
void hwbp_recent_end(struct hwbp_recent *recent);
void hwbp_recent_put(struct hwbp_recent *recent);

/* While a reader diverts the events, they do not also go to the shared ring. Sleeps. */
void hwbp_recent_divert(struct hwbp_recent *recent, bool diverts);

/* One for each of nr_cpu_ids. They lead to all that is still held since the last reset. */
void hwbp_recent_rewind(const struct hwbp_recent *recent, struct hwbp_recent_cursor *cursors,
			bool counts_losses);

/* Any context. Pass over all but two segments of each CPU's, which hold at least this many. */
#define HWBP_RECENT_LATEST	(2 * (HWBP_RECENT_SEGMENT / HWBP_ENTRY_MAX - 1))
void hwbp_recent_skip_old(const struct hwbp_recent *recent, struct hwbp_recent_cursor *cursors);

/* Any context, and with no lock. */
bool hwbp_recent_has_news(const struct hwbp_recent *recent,
			  const struct hwbp_recent_cursor *cursors);

/*
 * Any context, and with no lock. Read the oldest event of all CPUs up to the time @horizon, and
 * step past it. Its entry goes to @room, of HWBP_ENTRY_MAX bytes. Returns its CPU, or -ENOENT.
 */
int hwbp_recent_take(const struct hwbp_recent *recent, struct hwbp_recent_cursor *cursors,
		     u64 horizon, struct hwbp_ring_item *item, u64 *room);

/* hwbp_frames_keep() for all that any reader may yet get, of any stream. Sleeps. */
void hwbp_recent_keep_frames(const struct hwbp_departure *departure);

/* dump=oops: printing watches' latest events when the kernel dies. */

/* With the commands lock. The first returns false if there is no memory; the second takes any. */
bool hwbp_dump_add(const struct hwbp_recent *recent);
void hwbp_dump_remove(const struct hwbp_recent *recent);

int hwbp_dump_init(void);
void hwbp_dump_exit(void);

#endif
