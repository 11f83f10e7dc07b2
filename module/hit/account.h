/* SPDX-License-Identifier: GPL-2.0 */
/* A watch as the hit path knows it: one rule, and an account on each CPU. */
#ifndef HWBP_HIT_ACCOUNT_H
#define HWBP_HIT_ACCOUNT_H

#include "kernel/text_set.h"
#include "record/ring.h"
#include "slot/binding.h"

/* Those of all the filters. A stack that reaches one of the @roots is whole. */
struct hwbp_function_filters {
	struct hwbp_text_set ignore, caller, ignore_caller, roots;
};

/* What is to be done with a watch's hits. The handler writes only the last four. */
struct hwbp_rule {
	const struct hwbp_spec *spec;

	/* It traps rightful accesses too, so the default rate gives it half of a CPU. */
	bool is_heavy;

	struct hwbp_function_filters __rcu *functions;	/* freed after an IPI to every CPU */
	struct hwbp_recent *recent;		/* NULL for record=count */
	s32 offset;				/* in a range or object, or HWBP_NO_OBJECT */
	struct irq_work *limit_reached;		/* queued by the last hit that is kept */
	struct hwbp_shadow *shadow;		/* for `poll` */
	unsigned long lock;			/* for `unlocked`, unless it is in the object */
	const struct hwbp_binding *lock_trigger;	/* or NULL */

	unsigned int lock_takings;		/* written by the holder of @lock */
	u32 storm_ends;				/* see hit/throttle.c */
	atomic_t triggers_off;			/* on all CPUs together */

	/* Counted only under @limit, for which CPUs must share a cache line. */
	atomic64_t kept ____cacheline_aligned_in_smp;
};

/* Nothing but u64s, which are added up as an array. */
struct hwbp_counts {
	u64 passed[HWBP_PASSES];
	u64 filtered, lost;
	u64 folded;		/* kept hits that have no event of their own */
	u64 gaps, gap_ns;
	u64 lock_doubts;	/* hits that were filtered, and may have lacked the lock */
	u64 mismatches;		/* hits that found other bytes than were last known */
	u64 blind_spots;	/* times when the bytes could change and the last known did not */
};

/*
 * The hit that a deferred re-arm waits to see retired. The CPU that its task moves to reads this
 * too, and may clear @task.
 */
struct hwbp_deferral {
	const struct task_struct *task;		/* only compared; NULL once it cannot repeat */
	unsigned long sleeps;			/* of that task */
	u64 signature;
	enum hwbp_context context;
	bool interruptible;
};

/* The call of memset() or the like that the last kept hit on a range was a part of. */
struct hwbp_fold {
	struct hwbp_bulk_call call;
	unsigned long first_addr;
	u64 last_at;
	int site;		/* its number, or negative */
};

/* What a CPU knows of a spinlock that has a trigger: see hit/lock.c. */
struct hwbp_hold {
	enum { HWBP_HOLD_UNWATCHED, HWBP_HOLD_MAYBE, HWBP_HOLD_NO, HWBP_HOLD_YES } state;
	enum hwbp_context context;	/* that has taken it */
	unsigned int takings;		/* the rule's, when it became HWBP_HOLD_MAYBE */
};

/* What a batch of tokens is charged to: the binding's bucket and the CPU's budget, or less. */
enum hwbp_payer { HWBP_PAYER_BOTH, HWBP_PAYER_BUDGET, HWBP_PAYER_NONE };

/* See hit/throttle.c. It is all zeros until the binding first comes to its CPU. */
struct hwbp_bucket {
	u32 rate;		/* tokens a second, or HWBP_RATE_OFF */
	u32 cost_ns;		/* of a hit; 0 unless @rate follows it */
	s64 burst_ns;		/* for how long it can save up tokens */
	s64 empty_at;
	s64 strained_until;	/* when it will be half full */
	u64 recording_since;	/* 0 unless the last hit of a batch is being recorded */
	u64 runtime, ticked;	/* a task's run time as last seen, and when that last changed */
	u64 gaps, filtered;	/* those counts at the start of the batch */
	u32 batch;		/* its size */
	u16 in_interrupt;	/* a bit for each of the latest batches that ended in one */
	enum hwbp_payer payer;
};

/**
 * struct hwbp_account - a watch's counts and gaps from one binding on one CPU. It knows no address
 * @counts: since the last reset
 * @rule: the watch's
 * @count_only: a hit needs nothing but counting
 * @filters: enum hwbp_filters
 * @tokens: hits until the throttle looks at the clock again
 * @off: why the watch is off on this CPU, if it is
 * @sites: NULL for record=count
 * @recent: this CPU's part of the rule's
 * @binding: which is parked while the watch is off
 * @last_known: what the watched bytes held; CPUs that watch the same bytes share it
 * @off_since: the start of the open gap
 * @off_until: the end of a throttle
 * @audited: when the registers were last seen to be right
 * @bucket: where @tokens come from
 * @deferral: see hit/deferred_rearm.c
 * @fold: see hit/deliver.c
 * @hold: of the trigger on a lock
 *
 * It has the same owner as @binding: see struct hwbp_cpu_binding.
 */
struct hwbp_account {
	struct hwbp_counts counts;
	struct hwbp_rule *rule;
	bool count_only;
	u8 filters;
	s32 tokens;
	enum hwbp_off off;
	struct hwbp_sites *sites;
	struct hwbp_recent_ring *recent;
	struct hwbp_cpu_binding *binding;
	struct hwbp_last_known *last_known;

	u64 off_since, off_until;
	u64 audited;
	struct hwbp_bucket bucket;
	struct hwbp_deferral deferral;
	struct hwbp_fold fold;
	struct hwbp_hold hold;
};

static inline u64 hwbp_counts_hits(const struct hwbp_counts *counts)
{
	u64 hits = 0;
	int pass;

	for (pass = 0; pass < HWBP_PASSES; pass++)
		hits += counts->passed[pass];
	return hits;
}

#endif
