/* SPDX-License-Identifier: GPL-2.0 */
/* Noticing that watched bytes have changed with no hit to explain it. Exceptions off. */
#ifndef HWBP_HIT_UNSEEN_H
#define HWBP_HIT_UNSEEN_H

#include "account.h"

/**
 * struct hwbp_last_known - what a binding's bytes hold, if every change was a hit
 * @owner: who alone may touch @bytes and @generation, or NULL. Nobody ever waits for it
 * @bytes: as the last owner left them; of a range, a checksum
 * @stale: the memory may have changed since, with good reason
 * @bystanders: those who may be changing it now: accesses that are not the owner's, and gaps
 * @generation: of @binding, when all of @bytes were last read
 * @binding: whose bytes they are
 * @cpu: whose copy, if that is a per-CPU binding
 * @changed: between hwbp_last_known_look() and hwbp_last_known_settle()
 */
struct hwbp_last_known {
	const void *owner;
	struct hwbp_value bytes;
	int stale;
	atomic_t bystanders;
	int generation;
	const struct hwbp_binding *binding;
	unsigned int cpu;
	bool changed;
};

/* A range is read whole, with interrupts off, at each reading of its stats. */
#define HWBP_COMPARED_MAX	SZ_64K

/* From the one to the other, the bytes may change unseen. Only the second needs exceptions off. */
void hwbp_last_known_suspend(struct hwbp_last_known *known);
void hwbp_last_known_resume(struct hwbp_last_known *known);

/*
 * Where the trap comes before the access, the port calls hwbp_access_begin() before that runs or
 * its old value is read. Afterwards it ends or cancels the access, and only then delivers the hit.
 */
static __always_inline void hwbp_access_begin(struct hwbp_cpu_binding *binding)
{
	struct hwbp_last_known *known = binding->last_known;

	if (known && unlikely(cmpxchg_acquire(&known->owner, NULL, binding)))
		hwbp_last_known_suspend(known);
}

void hwbp_access_cancel(struct hwbp_cpu_binding *binding);	/* it changed nothing */
void __hwbp_access_end(struct hwbp_cpu_binding *binding, const struct hwbp_hit_info *info);

/* Inline for an access to just the watched bytes, of at most 8, that finds what was last known. */
static __always_inline void hwbp_access_end(struct hwbp_cpu_binding *binding,
					    const struct hwbp_hit_info *info)
{
	struct hwbp_last_known *known = binding->last_known;

	if (!known)
		return;
	if (unlikely(!info->has_old || !info->has_new || info->size != binding->len ||
		     info->size > sizeof(u64) || READ_ONCE(known->owner) != binding ||
		     known->bytes.word[0] != info->old.word[0] || READ_ONCE(known->stale)))
		return __hwbp_access_end(binding, info);
	known->bytes.word[0] = info->new.word[0];
	/* Pairs with the next owner's cmpxchg. */
	smp_store_release(&known->owner, NULL);
}

/*
 * Where the trap comes after the access, the last known bytes are the only old value that there
 * is. Fill in the values of the located @info, and take the new one for the last known.
 */
void hwbp_access_completed(struct hwbp_cpu_binding *binding, struct hwbp_hit_info *info);

/*
 * For a reader of the stats. If the look returns true, the reader has taken other bytes for the
 * last known. It then sends every CPU an IPI, which waits for the hits that are under way, and
 * settles, which may have exceptions on. That returns true if no hit explains the change.
 */
bool hwbp_last_known_look(struct hwbp_last_known *known);
bool hwbp_last_known_settle(struct hwbp_last_known *known);

/**
 * struct hwbp_shadow - two copies of the watched bytes, for `poll`: see watch/poll.c
 * @lock: for @known and @seen, with exceptions off
 * @known: what they would hold if only hits had changed them since the last poll
 * @seen: what the present poll has read, with the hits since
 * @since: when the last poll began. This and the rest are under the watches lock
 * @lapses: the watch's at that time
 * @thread: that polls
 */
struct hwbp_shadow {
	arch_spinlock_t lock;
	u8 *known, *seen;
	u64 since, lapses;
	struct task_struct *thread;
};

/* Read @size bytes from @offset of those at @base into @seen, and for a hit into @known too. */
bool hwbp_shadow_read(struct hwbp_shadow *shadow, unsigned long base, unsigned long offset,
		      unsigned long size, bool is_hit);

/* Whichever hit is the last to read some bytes finds what all of them have left. */
static inline void hwbp_shadow_note_hit(struct hwbp_shadow *shadow,
					const struct hwbp_cpu_binding *binding,
					const struct hwbp_hit_info *info)
{
	const unsigned long offset = info->addr - binding->addr;
	const unsigned long rest = info->span_addr + info->span_size - info->addr;

	if (info->access & HWBP_ACCESS_W && offset < binding->len)
		hwbp_shadow_read(shadow, binding->addr, offset, min(rest, binding->len - offset),
				 true);
}

static inline void hwbp_last_known_forget(struct hwbp_last_known *known)
{
	if (!READ_ONCE(known->stale))
		WRITE_ONCE(known->stale, true);
}

#endif
