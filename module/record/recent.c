// SPDX-License-Identifier: GPL-2.0
/*
 * The writer takes no notice of readers, and uses the oldest segment again. So a reader copies what
 * it wants, and then looks at the head to learn whether that was still whole.
 */
#include <linux/log2.h>
#include "kernel/alloc.h"
#include "recent.h"

/* Each CPU's part of a watch's stream is as large as the shared one's, within these bounds. */
#define RECENT_MIN	SZ_64K
#define RECENT_MAX	SZ_1M
/* For a burst of 20,000 hits with their stacks. All CPUs together get a part of what is free. */
#define RECENT_LARGE		SZ_8M
#define RECENT_LARGE_SHARE	16

static size_t recent_size __ro_after_init;
static LIST_HEAD(recents);
DEFINE_MUTEX(hwbp_rings_mutex);	/* for @recents, and the tails of the shared stream */

/* In a cache line of its own: the handler reads it, and readers write it. */
struct wait_queue_head hwbp_readers ____cacheline_aligned_in_smp =
	__WAIT_QUEUE_HEAD_INITIALIZER(hwbp_readers);

static void recent_release(struct kref *ref)
{
	struct hwbp_recent *recent = container_of(ref, struct hwbp_recent, ref);
	unsigned int cpu;

	scoped_guard(mutex, &hwbp_rings_mutex)
		list_del(&recent->node);
	for_each_possible_cpu(cpu)
		kvfree(recent->rings[cpu].data);
	kfree(recent->tails);
	kvfree(recent);
}

void hwbp_recent_put(struct hwbp_recent *recent)
{
	kref_put(&recent->ref, recent_release);
}

void hwbp_recent_end(struct hwbp_recent *recent)
{
	/* A reader that sees this also sees the last event. */
	smp_store_release(&recent->ended, true);
	wake_up_interruptible_all(&hwbp_readers);
	hwbp_recent_put(recent);
}

/* Rings of @size bytes on @cpus. */
static struct hwbp_recent *recent_alloc(const char *name, const struct cpumask *cpus, size_t size)
{
	struct hwbp_recent *recent = kvzalloc(struct_size(recent, rings, nr_cpu_ids), HWBP_GFP);
	unsigned int cpu;

	if (!recent)
		return NULL;
	kref_init(&recent->ref);
	INIT_LIST_HEAD(&recent->node);
	strscpy(recent->name, name, sizeof(recent->name));
	cpumask_copy(&recent->cpus, cpus);
	recent->size = size;
	for_each_cpu_and(cpu, cpus, cpu_possible_mask) {
		struct hwbp_recent_ring *ring = &recent->rings[cpu];

		ring->mask = size - 1;
		ring->data = hwbp_alloc_buffer(size, cpu);
		if (!ring->data) {
			hwbp_recent_put(recent);
			return NULL;
		}
	}
	return recent;
}

static struct hwbp_recent *recent_publish(struct hwbp_recent *recent)
{
	guard(mutex)(&hwbp_rings_mutex);
	list_add(&recent->node, &recents);
	return recent;
}

struct hwbp_recent *hwbp_recent_alloc(const char *name, const struct cpumask *cpus, bool is_large)
{
	const size_t share = hwbp_memory_to_spare() / RECENT_LARGE_SHARE /
			     max_t(unsigned int, cpumask_weight(cpus), 1);
	struct hwbp_recent *recent = NULL;

	if (is_large && share > recent_size)
		recent = recent_alloc(name, cpus,
				      rounddown_pow_of_two(min_t(size_t, share, RECENT_LARGE)));
	recent = recent ?: recent_alloc(name, cpus, recent_size);
	return recent ? recent_publish(recent) : NULL;
}

struct hwbp_recent *hwbp_recent_alloc_shared(size_t size)
{
	struct hwbp_recent *recent = recent_alloc("", cpu_possible_mask, size);
	unsigned int cpu;

	if (!recent)
		return NULL;
	recent->tails = kcalloc(nr_cpu_ids, sizeof(*recent->tails), HWBP_GFP);
	if (!recent->tails) {
		hwbp_recent_put(recent);
		return NULL;
	}
	recent_size = clamp_t(size_t, size, RECENT_MIN, RECENT_MAX);
	hwbp_recent_rewind(recent, recent->tails, true);
	for_each_possible_cpu(cpu)
		recent->rings[cpu].drops = true;
	return recent_publish(recent);
}

void hwbp_recent_drop(struct hwbp_recent_ring *ring, u64 time)
{
	WRITE_ONCE(ring->head.hits, ring->head.hits + 1);
	WRITE_ONCE(ring->dropped_at, time);
	WRITE_ONCE(ring->dropped.hits, ring->head.hits);
	/* Pairs with recent_dropped(). */
	smp_store_release(&ring->dropped.position, ring->head.position);
}

static unsigned long recent_head(const struct hwbp_recent_ring *ring)
{
	/* Pairs with hwbp_recent_commit(). */
	return smp_load_acquire(&ring->head.position);
}

/* How many hits were dropped at @mark, if no entry has come since to tell of them. */
static u32 recent_dropped(const struct hwbp_recent_ring *ring, const struct hwbp_recent_mark *mark)
{
	/* Pairs with hwbp_recent_drop(). */
	const unsigned long position = smp_load_acquire(&ring->dropped.position);
	const u32 hits = READ_ONCE(ring->dropped.hits);

	if (!ring->drops || position != READ_ONCE(mark->position))
		return 0;
	/* If the head has not moved, @hits is not that of a later place. */
	smp_rmb();
	return position == recent_head(ring) ? hits - READ_ONCE(mark->hits) : 0;
}

/* @position if what has just been read there was whole. If not, the oldest that is. */
static unsigned long recent_whole_from(const struct hwbp_recent_ring *ring, unsigned long position)
{
	const unsigned long held = ring->mask + 1 - HWBP_RECENT_SEGMENT;
	unsigned long head, oldest;

	if (ring->drops)
		return position;
	/* Pairs with the barrier in hwbp_ring_begin(), between a new head and the next entry. */
	smp_rmb();
	head = recent_head(ring);
	oldest = round_down(head, HWBP_RECENT_SEGMENT) - held;
	return head - position > head - oldest ? oldest : position;
}

/* The same before reading at @mark. A position of 32 bits could have come round again. */
static unsigned long recent_held_from(const struct hwbp_recent_ring *ring,
				      const struct hwbp_recent_mark *mark)
{
	if (!ring->drops && READ_ONCE(ring->head.hits) - mark->hits > ring->mask)
		return recent_whole_from(ring, recent_head(ring) - 2 * (ring->mask + 1));
	return recent_whole_from(ring, mark->position);
}

/* The newest segment goes first, and no task comes between, so that the writer cannot get to it. */
static void recent_copy_ring(struct hwbp_recent_ring *to, const struct hwbp_recent_ring *from)
{
	unsigned long start, segment, end;

	preempt_disable();
	start = recent_held_from(from, &from->start);
	end = recent_head(from);
	to->head = (struct hwbp_recent_mark) { end, READ_ONCE(from->head.hits) };
	to->start = to->head;
	for (segment = round_down(end, HWBP_RECENT_SEGMENT); end != start;
	     end = segment, segment -= HWBP_RECENT_SEGMENT) {
		if (end - segment > end - start)
			segment = start;
		memcpy(to->data + (segment & to->mask), from->data + (segment & from->mask),
		       end - segment);
		if (recent_whole_from(from, segment) != segment)
			break;
		to->start.position = segment;
	}
	preempt_enable();
}

struct hwbp_recent *hwbp_recent_copy(const struct hwbp_recent *recent)
{
	struct hwbp_recent *copy = recent_alloc(recent->name, &recent->cpus, recent->size);
	unsigned int cpu;

	if (!copy)
		return NULL;
	copy->ended = true;
	copy->is_copy = true;
	for_each_cpu_and(cpu, &recent->cpus, cpu_possible_mask) {
		recent_copy_ring(&copy->rings[cpu], &recent->rings[cpu]);
		cond_resched();
	}
	return recent_publish(copy);
}

void hwbp_recent_divert(struct hwbp_recent *recent, bool diverts)
{
	unsigned int cpu;

	guard(mutex)(&hwbp_rings_mutex);
	recent->diverters += diverts ? 1 : -1;
	for_each_possible_cpu(cpu)
		WRITE_ONCE(recent->rings[cpu].is_private, recent->diverters);
}

void hwbp_recent_rewind(const struct hwbp_recent *recent, struct hwbp_recent_cursor *cursors,
			bool counts_losses)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu)
		cursors[cpu] = (struct hwbp_recent_cursor) {
			recent->rings[cpu].start, counts_losses
		};
}

void hwbp_recent_skip_old(const struct hwbp_recent *recent, struct hwbp_recent_cursor *cursors)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		const struct hwbp_recent_ring *ring = &recent->rings[cpu];
		const unsigned long head = recent_head(ring);
		const unsigned long from = round_down(head - 2 * HWBP_RECENT_SEGMENT,
						      HWBP_RECENT_SEGMENT);

		if (head - from < head - cursors[cpu].at.position)
			cursors[cpu] = (struct hwbp_recent_cursor) {
				{ from, READ_ONCE(ring->head.hits) }
			};
	}
}

bool hwbp_recent_has_news(const struct hwbp_recent *recent,
			  const struct hwbp_recent_cursor *cursors)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu)
		if (READ_ONCE(cursors[cpu].at.position) != recent_head(&recent->rings[cpu]) ||
		    recent_dropped(&recent->rings[cpu], &cursors[cpu].at))
			return true;
	return false;
}

/*
 * Copy the next entry's first @words, or all of it for 0. Returns false if there is none. It calls
 * nothing, since a watch on memcpy() would then write as fast as this reads.
 */
static bool recent_read(const struct hwbp_recent_ring *ring, struct hwbp_recent_cursor *cursor,
			u64 *room, unsigned int words)
{
	const struct hwbp_entry *copy = (const struct hwbp_entry *)room;
	unsigned long position;

	WRITE_ONCE(cursor->at.position, recent_held_from(ring, &cursor->at));
	do {
		const u64 *from;
		unsigned int i, count;

		position = cursor->at.position;
		if (position == recent_head(ring))
			return false;
		from = (const u64 *)(ring->data + (position & ring->mask));
		room[0] = READ_ONCE(from[0]);
		count = words ?: min_t(size_t, copy->size, HWBP_ENTRY_MAX) / sizeof(u64);
		for (i = 1; i < count; i++)
			room[i] = READ_ONCE(from[i]);
		WRITE_ONCE(cursor->at.position, recent_whole_from(ring, position));
	} while (cursor->at.position != position);
	return true;
}

static void recent_step(const struct hwbp_recent_ring *ring, struct hwbp_recent_cursor *cursor,
			const struct hwbp_entry *entry)
{
	WRITE_ONCE(cursor->at.hits, entry->hits + (entry->type == HWBP_ENTRY_HIT));
	cursor->counts_losses = true;
	/* Pairs with hwbp_ring_make_room(). */
	smp_store_release(&cursor->at.position,
			  hwbp_recent_after(ring, cursor->at.position, entry->size));
}

/* What comes next in @ring, with @words of any entry. Returns false if nothing does. */
static bool recent_peek(const struct hwbp_recent_ring *ring, struct hwbp_recent_cursor *cursor,
			struct hwbp_ring_item *item, u64 *room, unsigned int words)
{
	const struct hwbp_entry *entry = (const struct hwbp_entry *)room;

	if (!recent_read(ring, cursor, room, words)) {
		*item = (struct hwbp_ring_item) { .lost = recent_dropped(ring, &cursor->at) };
		item->time = READ_ONCE(ring->dropped_at);
		return item->lost;
	}
	*item = (struct hwbp_ring_item) {
		.time = entry->body[0],
		.lost = cursor->counts_losses ? entry->hits - cursor->at.hits : 0,
		.entry = entry,
	};
	return true;
}

int hwbp_recent_take(const struct hwbp_recent *recent, struct hwbp_recent_cursor *cursors,
		     u64 horizon, struct hwbp_ring_item *item, u64 *room)
{
	struct hwbp_recent_cursor *cursor;
	int cpu, oldest = -ENOENT;

	for_each_possible_cpu(cpu) {
		if (recent->rings[cpu].data &&
		    recent_peek(&recent->rings[cpu], &cursors[cpu], item, room, 2) &&
		    item->time <= horizon) {
			horizon = item->time;
			oldest = cpu;
		}
	}
	if (oldest < 0 || !recent_peek(&recent->rings[oldest], &cursors[oldest], item, room, 0))
		return -ENOENT;
	cursor = &cursors[oldest];
	if (item->entry)
		recent_step(&recent->rings[oldest], cursor, item->entry);
	else
		WRITE_ONCE(cursor->at.hits, cursor->at.hits + item->lost);
	return oldest;
}

static void recent_keep_frames(const struct hwbp_recent_ring *ring, struct hwbp_recent_mark from,
			       const struct hwbp_departure *departure)
{
	static u64 room[HWBP_ENTRY_MAX / sizeof(u64)];
	const struct hwbp_entry *entry = (const struct hwbp_entry *)room;
	struct hwbp_recent_cursor cursor = { from };
	const unsigned long end = recent_head(ring);

	lockdep_assert_held(&hwbp_rings_mutex);
	cursor.at.position = recent_held_from(ring, &from);
	while ((long)(end - cursor.at.position) > 0 && recent_read(ring, &cursor, room, 0)) {
		if (entry->type == HWBP_ENTRY_HIT)
			hwbp_frames_keep((const struct hwbp_hit *)entry->body, departure);
		recent_step(ring, &cursor, entry);
		cond_resched();
	}
}

static struct hwbp_recent_mark recent_first_unread(const struct hwbp_recent *recent,
						   unsigned int cpu)
{
	if (recent->tails)
		return recent->tails[cpu].at;
	/* A watch's reader may be behind the last reset. */
	return recent->is_copy ? recent->rings[cpu].start : (struct hwbp_recent_mark) {};
}

void hwbp_recent_keep_frames(const struct hwbp_departure *departure)
{
	const struct hwbp_recent *recent;
	unsigned int cpu;

	guard(mutex)(&hwbp_rings_mutex);
	list_for_each_entry(recent, &recents, node)
		for_each_cpu_and(cpu, &recent->cpus, cpu_possible_mask)
			recent_keep_frames(&recent->rings[cpu], recent_first_unread(recent, cpu),
					   departure);
}
