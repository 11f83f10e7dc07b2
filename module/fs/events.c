// SPDX-License-Identifier: GPL-2.0
/*
 * The rings of all CPUs as one stream of lines, in time order: the shared `events`, a watch's own,
 * and its `recent`, which is the same stream over a copy.
 */
#include <linux/poll.h>
#include <linux/sched/signal.h>
#include "kernel/alloc.h"
#include "kernel/locks.h"
#include "record/ring.h"
#include "files.h"

#define PAUSE_MAX_MS	100
#define TRICKLE_BYTES	SZ_32K
#define REST_FACTOR	3
#define REST_MAX	HZ
#define SELF_FED_MAX	64

/* An open file, and what is left of the line that it took last. */
struct events_reader {
	struct mutex mutex;	/* for the rest */
	size_t len, done;
	size_t backlog;		/* bytes read since it last caught up */
	unsigned long caught_up;	/* when, in jiffies */
	unsigned long pause;
	unsigned long rested;	/* when it last slept, or will have */
	bool losing;		/* it has met a loss since */
	int self_fed;		/* of the latest hits, how many more were on its task than not */
	char line[HWBP_EVENT_TEXT_SIZE];

	struct hwbp_recent *recent;
	bool diverts;
	u64 entry[HWBP_ENTRY_MAX / sizeof(u64)];
	struct hwbp_recent_cursor *cursors;	/* the shared stream's, or else: */
	struct hwbp_recent_cursor own_cursors[];
};

static void events_note_author(struct events_reader *reader, const struct hwbp_entry *entry)
{
	const struct hwbp_hit *hit = (const struct hwbp_hit *)entry->body;

	if (entry->type != HWBP_ENTRY_HIT)
		return;
	reader->self_fed = clamp(reader->self_fed + (hit->pid == current->pid ? 1 : -1),
				 -SELF_FED_MAX, SELF_FED_MAX);
}

/* Take the oldest item, unless an older one might still arrive. */
static bool events_take(struct events_reader *reader, u64 horizon)
{
	struct hwbp_ring_item item;
	int cpu = hwbp_recent_take(reader->recent, reader->cursors, horizon, &item, reader->entry);

	if (cpu < 0)
		return false;
	if (item.entry)
		events_note_author(reader, item.entry);
	reader->len = hwbp_item_text(reader->line, sizeof(reader->line), &item, cpu);
	reader->done = 0;
	reader->losing |= item.lost;
	return true;
}

/* A module that goes keeps the names of the shared stream's hits only until they are taken. */
static bool events_next_line(struct events_reader *reader, u64 horizon)
{
	if (!reader->recent->tails)
		return events_take(reader, horizon);
	guard(mutex)(&hwbp_rings_mutex);
	return events_take(reader, horizon);
}

static bool events_have_ended(const struct events_reader *reader)
{
	/* Pairs with hwbp_recent_end(). */
	return smp_load_acquire(&reader->recent->ended);
}

/*
 * Reading can cause the next hits, as under a watch on jiffies, and then there is always news. So
 * a reader that keeps catching up with a trickle pauses before it blocks, for longer each time.
 */
static void events_note_caught_up(struct events_reader *reader)
{
	unsigned long longest = msecs_to_jiffies(PAUSE_MAX_MS);
	bool again = time_before(jiffies, reader->caught_up + reader->pause + longest / 2);

	reader->pause = again && reader->backlog < TRICKLE_BYTES ?
			min(2 * reader->pause + 1, longest) : 0;
	reader->caught_up = jiffies;
	reader->backlog = 0;
}

/*
 * One that can never catch up would be busy for ever, and so would one that makes hits just as fast
 * as it reads them. Both are held to a quarter of a CPU.
 */
static long events_pause_left(struct events_reader *reader)
{
	long left = reader->caught_up + reader->pause - jiffies;
	long busy = jiffies - reader->rested;

	if ((reader->losing || reader->self_fed > 0) && busy > (long)msecs_to_jiffies(PAUSE_MAX_MS))
		left = REST_FACTOR * min_t(long, busy, REST_MAX / REST_FACTOR);
	else if (left <= 0 || left > reader->pause)
		return 0;
	reader->rested = jiffies + left;
	reader->losing = false;
	return left;
}

static void events_pause(struct events_reader *reader)
{
	long left;

	if (mutex_lock_interruptible(&reader->mutex))
		return;
	left = events_pause_left(reader);
	mutex_unlock(&reader->mutex);
	if (left)
		schedule_timeout_interruptible(left);
}

static ssize_t events_copy(struct events_reader *reader, char __user *buf, size_t count)
{
	u64 horizon = events_have_ended(reader) ? U64_MAX : hwbp_rings_horizon();
	size_t copied = 0;

	WRITE_ONCE(hwbp_last_reader, current);
	while (copied < count) {
		size_t len;

		if (reader->done == reader->len && !events_next_line(reader, horizon)) {
			if (reader->backlog)
				events_note_caught_up(reader);
			break;
		}
		len = min(reader->len - reader->done, count - copied);
		if (copy_to_user(buf + copied, reader->line + reader->done, len))
			return copied ?: -EFAULT;
		reader->done += len;
		reader->backlog += len;
		copied += len;
		if (signal_pending(current))
			break;
		cond_resched();
	}
	return copied;
}

static ssize_t events_read(struct file *file, char __user *buf, size_t count, loff_t *ppos)
{
	struct events_reader *reader = file->private_data;
	ssize_t ret;

	if (!(file->f_flags & O_NONBLOCK) && !events_have_ended(reader))
		events_pause(reader);
	while (count) {
		const bool ended = events_have_ended(reader);

		if (mutex_lock_interruptible(&reader->mutex))
			return -ERESTARTSYS;
		ret = events_copy(reader, buf, count);
		mutex_unlock(&reader->mutex);
		if (ret || ended)
			return ret;
		if (file->f_flags & O_NONBLOCK)
			return -EAGAIN;
		if (signal_pending(current) ||
		    wait_event_interruptible(hwbp_readers, events_have_ended(reader) ||
					     hwbp_recent_has_news(reader->recent, reader->cursors)))
			return -ERESTARTSYS;
		WRITE_ONCE(reader->rested, jiffies);
		cond_resched();
	}
	return 0;
}

static __poll_t events_poll(struct file *file, struct poll_table_struct *wait)
{
	const struct events_reader *reader = file->private_data;
	bool ended;

	poll_wait(file, &hwbp_readers, wait);
	/* Pairs with hwbp_wake(). */
	smp_mb();
	ended = events_have_ended(reader);
	if (READ_ONCE(reader->done) < READ_ONCE(reader->len) ||
	    hwbp_recent_has_news(reader->recent, reader->cursors))
		return EPOLLIN | EPOLLRDNORM;
	return ended ? EPOLLHUP : 0;
}

/* It takes over a reference to @recent. A reader of a copy is not told of what that lacks. */
static int events_open_reader(struct inode *inode, struct file *file, struct hwbp_recent *recent)
{
	struct events_reader *reader;

	reader = kvzalloc(struct_size(reader, own_cursors, nr_cpu_ids), HWBP_GFP);
	if (!reader) {
		hwbp_recent_put(recent);
		return -ENOMEM;
	}
	mutex_init(&reader->mutex);
	reader->caught_up = jiffies - HZ;
	reader->rested = jiffies;
	reader->recent = recent;
	reader->cursors = recent->tails ?: reader->own_cursors;
	if (!recent->tails) {
		scoped_guard(hwbp_watches)
			hwbp_recent_rewind(recent, reader->cursors, !recent->is_copy);
		reader->diverts = !recent->is_copy && (file->f_flags & O_EXCL);
	}
	if (reader->diverts)
		hwbp_recent_divert(recent, true);
	file->private_data = reader;
	return stream_open(inode, file);
}

static int events_open(struct inode *inode, struct file *file)
{
	struct hwbp_recent *recent = inode->i_private ?: hwbp_shared_events;

	kref_get(&recent->ref);
	return events_open_reader(inode, file, recent);
}

static int events_open_recent(struct inode *inode, struct file *file)
{
	struct hwbp_recent *copy;

	scoped_guard(hwbp_watches)
		copy = hwbp_recent_copy(inode->i_private);
	return copy ? events_open_reader(inode, file, copy) : -ENOMEM;
}

static int events_release(struct inode *inode, struct file *file)
{
	struct events_reader *reader = file->private_data;

	if (reader->diverts)
		hwbp_recent_divert(reader->recent, false);
	hwbp_recent_put(reader->recent);
	kvfree(reader);
	return 0;
}

#define DEFINE_EVENTS_FOPS(name, opener)	\
const struct file_operations name = {		\
	.owner = THIS_MODULE,			\
	.open = opener,				\
	.read = events_read,			\
	.poll = events_poll,			\
	.release = events_release,		\
}

DEFINE_EVENTS_FOPS(hwbp_events_fops, events_open);
DEFINE_EVENTS_FOPS(hwbp_recent_fops, events_open_recent);
