// SPDX-License-Identifier: GPL-2.0
/*
 * The writer takes no notice of readers, and uses the oldest segment again. So a reader copies what
 * it wants, and then looks at the head to learn whether that was still whole.
 */
#include <linux/log2.h>
#include <linux/mm.h>
#include <linux/slab.h>

#include "recent.h"

#define RECENT_KB_MIN	64U
#define RECENT_KB_MAX	1024U

static size_t recent_size __ro_after_init;
static LIST_HEAD(recents);

void hwbp_recent_set_size(unsigned int kb)
{
	recent_size = roundup_pow_of_two(clamp(kb, RECENT_KB_MIN, RECENT_KB_MAX)) * 1024;
}

static void recent_release(struct kref *ref)
{
	struct hwbp_recent *recent = container_of(ref, struct hwbp_recent, ref);
	unsigned int cpu;

	mutex_lock(&hwbp_rings_mutex);
	list_del(&recent->node);
	mutex_unlock(&hwbp_rings_mutex);
	for_each_possible_cpu(cpu)
		kvfree(recent->rings[cpu].data);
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

static bool recent_alloc_ring(struct hwbp_recent *recent, unsigned int cpu)
{
	struct hwbp_recent_ring *ring = &recent->rings[cpu];

	ring->mask = recent_size - 1;
	ring->data = kvmalloc_node(recent_size, GFP_KERNEL | __GFP_NOWARN, cpu_to_node(cpu));
	return ring->data;
}

static struct hwbp_recent *recent_alloc_empty(const char *name)
{
	struct hwbp_recent *recent = kvzalloc(struct_size(recent, rings, nr_cpu_ids), GFP_KERNEL);

	if (!recent)
		return NULL;
	kref_init(&recent->ref);
	INIT_LIST_HEAD(&recent->node);
	strscpy(recent->name, name, sizeof(recent->name));
	return recent;
}

static struct hwbp_recent *recent_publish(struct hwbp_recent *recent)
{
	mutex_lock(&hwbp_rings_mutex);
	list_add(&recent->node, &recents);
	mutex_unlock(&hwbp_rings_mutex);
	return recent;
}

struct hwbp_recent *hwbp_recent_alloc(const char *name, const struct cpumask *cpus)
{
	struct hwbp_recent *recent = recent_alloc_empty(name);
	unsigned int cpu;

	if (!recent)
		return NULL;
	for_each_cpu_and(cpu, cpus, cpu_possible_mask) {
		if (!recent_alloc_ring(recent, cpu)) {
			hwbp_recent_put(recent);
			return NULL;
		}
	}
	return recent_publish(recent);
}

static unsigned long recent_head(const struct hwbp_recent_ring *ring)
{
	/* Pairs with hwbp_recent_commit(). */
	return smp_load_acquire(&ring->head.position);
}

/* @position if what has just been read there was whole. If not, the oldest that is. */
static unsigned long recent_whole_from(const struct hwbp_recent_ring *ring, unsigned long position)
{
	const unsigned long held = ring->mask + 1 - HWBP_RECENT_SEGMENT;
	unsigned long head, oldest;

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
	if (READ_ONCE(ring->head.hits) - mark->hits > ring->mask)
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
	struct hwbp_recent *copy = recent_alloc_empty(recent->name);
	unsigned int cpu;

	if (!copy)
		return NULL;
	copy->ended = true;
	copy->is_copy = true;
	for_each_possible_cpu(cpu) {
		const struct hwbp_recent_ring *from = &recent->rings[cpu];
		struct hwbp_recent_ring *to = &copy->rings[cpu];

		if (!from->data)
			continue;
		if (!recent_alloc_ring(copy, cpu)) {
			hwbp_recent_put(copy);
			return NULL;
		}
		recent_copy_ring(to, from);
		cond_resched();
	}
	return recent_publish(copy);
}

void hwbp_recent_divert(struct hwbp_recent *recent, bool diverts)
{
	unsigned int cpu;

	mutex_lock(&hwbp_rings_mutex);
	recent->diverters += diverts ? 1 : -1;
	for_each_possible_cpu(cpu)
		WRITE_ONCE(recent->rings[cpu].is_private, recent->diverters);
	mutex_unlock(&hwbp_rings_mutex);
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
		const unsigned long from = round_down(head - HWBP_RECENT_SEGMENT,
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
		if (READ_ONCE(cursors[cpu].at.position) != recent_head(&recent->rings[cpu]))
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

static void recent_step(struct hwbp_recent_cursor *cursor, const struct hwbp_entry *entry)
{
	cursor->at.hits = entry->lost + (entry->type == HWBP_ENTRY_HIT);
	cursor->counts_losses = true;
	WRITE_ONCE(cursor->at.position, hwbp_recent_after(cursor->at.position, entry->size));
}

int hwbp_recent_take(const struct hwbp_recent *recent, struct hwbp_recent_cursor *cursors,
		     u64 horizon, struct hwbp_ring_item *item, u64 *room)
{
	const struct hwbp_entry *entry = (const struct hwbp_entry *)room;
	struct hwbp_recent_cursor *cursor;
	int cpu, oldest = -ENOENT;

	for_each_possible_cpu(cpu) {
		if (recent->rings[cpu].data &&
		    recent_read(&recent->rings[cpu], &cursors[cpu], room, 2) &&
		    entry->body[0] <= horizon) {
			horizon = entry->body[0];
			oldest = cpu;
		}
	}
	if (oldest < 0 || !recent_read(&recent->rings[oldest], &cursors[oldest], room, 0))
		return -ENOENT;

	cursor = &cursors[oldest];
	*item = (struct hwbp_ring_item) {
		.time = entry->body[0],
		.lost = cursor->counts_losses ? entry->lost - cursor->at.hits : 0,
		.entry = entry,
	};
	recent_step(cursor, entry);
	return oldest;
}

static void recent_visit_ring(const struct hwbp_recent_ring *ring, struct hwbp_recent_mark from,
			      hwbp_hit_visitor_t visit, void *data)
{
	static u64 room[HWBP_ENTRY_MAX / sizeof(u64)];
	const struct hwbp_entry *entry = (const struct hwbp_entry *)room;
	struct hwbp_recent_cursor cursor = { from };
	const unsigned long end = recent_head(ring);

	lockdep_assert_held(&hwbp_rings_mutex);
	cursor.at.position = recent_held_from(ring, &from);
	while ((long)(end - cursor.at.position) > 0 && recent_read(ring, &cursor, room, 0)) {
		if (entry->type == HWBP_ENTRY_HIT)
			visit((const struct hwbp_hit *)entry->body, data);
		recent_step(&cursor, entry);
		cond_resched();
	}
}

/* A reader may be behind the last reset. */
void hwbp_recent_visit_hits(hwbp_hit_visitor_t visit, void *data)
{
	const struct hwbp_recent_mark first = {};
	const struct hwbp_recent *recent;
	unsigned int cpu;

	mutex_lock(&hwbp_rings_mutex);
	list_for_each_entry(recent, &recents, node) {
		for_each_possible_cpu(cpu) {
			const struct hwbp_recent_ring *ring = &recent->rings[cpu];

			if (ring->data)
				recent_visit_ring(ring, recent->is_copy ? ring->start : first,
						  visit, data);
		}
	}
	mutex_unlock(&hwbp_rings_mutex);
}
