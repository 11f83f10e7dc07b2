/* SPDX-License-Identifier: GPL-2.0 */
/* One watch, through its life. */
#ifndef HWBP_WATCH_WATCH_H
#define HWBP_WATCH_WATCH_H

#include "hit/unseen.h"
#include "kernel/locks.h"
#include "source/source.h"

/* Who may remove a watch, and whether reading `control` recreates it. */
enum hwbp_owner_type {
	HWBP_OWNER_USER,	/* until `del` */
	HWBP_OWNER_FILE,	/* until `del`, or until its owner, an open file, is closed */
	HWBP_OWNER_API,	/* until the driver drops it; `del` is refused */
};

enum hwbp_state {
	HWBP_STATE_PENDING,	/* its module is not there */
	HWBP_STATE_UNARMED,	/* it has no slots: it is disabled or done, or none was free */
	HWBP_STATE_ARMED,
};

/* What reading the counts has found since the last reset: see verdict.c. */
struct hwbp_findings {
	bool was_armed;
	bool kprobes;				/* one may have hidden an access */
	unsigned long on_stack;			/* an address that was seen to be */
	u64 unseen, polled;			/* changes, as readings and polls saw them */
	u64 hits, mismatches, blind_spots;	/* at the last reading */
};

/* kernel/locks.h says who takes which lock. */
struct hwbp_watch {
	/* Fixed when the watch is added. */
	struct hwbp_spec spec;
	enum hwbp_owner_type owner_type;
	const void *owner;
	struct hwbp_rule rule;
	struct hwbp_source *source;	/* its addresses mean nothing while the watch is pending */
	struct hwbp_binding *binding;	/* of the source's first object */

	/* Under the commands lock. */
	struct dentry *dir;
	unsigned int callers_missing;	/* a bit for each name in `caller` that was never found */
	bool callers_lost;		/* one was there, and there was no room for it */
	bool is_arming;			/* the command that is under way is to arm it */
	bool was_armed, was_disabled;	/* before that command */

	/* Changed under the commands and watches locks. */
	struct list_head node;
	enum hwbp_state state;
	bool disabled;

	/* Under the watches lock. */
	unsigned int hotplugs;
	u64 gaps, gap_ns;		/* of the whole watch: it had its target and no slots */
	u64 off_since;			/* 0 outside such a gap */
	u64 armed_ns, armed_since;	/* the same for the time that it had them */
	struct hwbp_findings findings;
};

/* In the order of adding. It changes under the commands and watches locks. */
extern struct list_head hwbp_watches;

#define hwbp_for_each_watch(watch) list_for_each_entry(watch, &hwbp_watches, node)

static inline bool hwbp_watch_is_pending(const struct hwbp_watch *watch)
{
	return watch->state == HWBP_STATE_PENDING;
}

static inline bool hwbp_watch_lacks_slots(const struct hwbp_watch *watch)
{
	return watch->state == HWBP_STATE_UNARMED && !watch->disabled;
}

static inline bool hwbp_watch_is_done(const struct hwbp_watch *watch)
{
	return watch->spec.limit && (u64)atomic64_read(&watch->rule.kept) >= watch->spec.limit;
}

static inline unsigned int hwbp_watch_nr_slots(const struct hwbp_watch *watch)
{
	if (watch->state != HWBP_STATE_ARMED)
		return 0;
	return hwbp_source_nr_slots(watch->source, HWBP_ACCESS_RW) +
	       hwbp_source_nr_slots(watch->source, HWBP_ACCESS_X);
}

static inline bool hwbp_watch_covers(const struct hwbp_watch *watch, unsigned int cpu)
{
	return !watch->spec.has_cpus || cpumask_test_cpu(cpu, &watch->spec.cpus);
}

static inline bool hwbp_watch_covers_all(const struct hwbp_watch *watch)
{
	return !watch->spec.has_cpus || cpumask_subset(cpu_possible_mask, &watch->spec.cpus);
}

static inline bool hwbp_watch_names_functions(const struct hwbp_watch *watch)
{
	return watch->spec.ignore[0] || hwbp_spec_filters_callers(&watch->spec);
}

/* A trigger is on every CPU, whichever CPUs' accesses count. */
static inline bool hwbp_watch_binds_on(const struct hwbp_watch *watch,
				       const struct hwbp_binding *binding, unsigned int cpu)
{
	return binding->is_trigger || hwbp_watch_covers(watch, cpu);
}

#define hwbp_for_each_watch_binding(binding, watch) \
	hwbp_for_each_source_binding(binding, (watch)->source)

static inline struct hwbp_account *hwbp_account_of(const struct hwbp_binding *binding,
						   unsigned int cpu)
{
	return per_cpu_ptr(binding->cpus, cpu)->account;
}

/* That of the first object, whose sites are all the watch's. */
static inline struct hwbp_account *hwbp_watch_account(const struct hwbp_watch *watch,
						      unsigned int cpu)
{
	return hwbp_account_of(watch->binding, cpu);
}

/* These need the commands lock, and take the others. The watch starts out pending. */
struct hwbp_watch *hwbp_watch_alloc(const struct hwbp_spec *spec, enum hwbp_owner_type owner_type,
				    struct irq_work *limit_reached);
void hwbp_watch_free(struct hwbp_watch *watch);
int hwbp_watch_resolve(struct hwbp_watch *watch, struct hwbp_refusal *why);
int hwbp_watch_resolve_filters(struct hwbp_watch *watch, struct hwbp_refusal *why);
void hwbp_watch_unresolve(struct hwbp_watch *watch);

/* Its memory may have gone while it had no slots. */
int hwbp_watch_check_again(const struct hwbp_watch *watch, struct hwbp_refusal *why);

/* A watch's binding on one CPU. All of it needs the watches lock, and no hotplug but its own. */
struct hwbp_reading {
	struct hwbp_counts counts;	/* with the gap that is still open */
	u64 late_ns, beside;
	u32 rate;			/* 0 if it has never been there */
	enum hwbp_off off;
};

/*
 * Does nothing if it is on @cpu already. On failure it has no slot there, and a gap until
 * the next start or stop. -EPERM means HWBP_HEALTH_DEAD.
 */
int hwbp_start_on_cpu(struct hwbp_binding *shared, unsigned int cpu);
void hwbp_stop_on_cpu(struct hwbp_binding *shared, unsigned int cpu);

void hwbp_reset_on_cpu(struct hwbp_binding *shared, unsigned int cpu, bool only_limit);
void hwbp_read_on_cpu(struct hwbp_binding *shared, unsigned int cpu, struct hwbp_reading *reading);

/* A watch on all its CPUs. All but the last two need the commands lock, and take the others. */

/* One try, with the slots that are planned or joined. If perf refuses a binding, it says which. */
int hwbp_watch_take_slots(struct hwbp_watch *watch, const struct hwbp_binding **refused);

/* Try again to start an armed watch on the CPUs that lack it. */
void hwbp_watch_complete(struct hwbp_watch *watch);

void hwbp_watch_disarm(struct hwbp_watch *watch);

/* Enabling does not arm it. */
void hwbp_watch_set_disabled(struct hwbp_watch *watch, bool disabled);
void hwbp_watch_reset(struct hwbp_watch *watch);

/* At the end of a change: open or close the gap of the watch as a whole, as its state demands. */
void hwbp_watch_update_gap(struct hwbp_watch *watch);

/* Following CPUs as they come and go. */
int hwbp_hotplug_init(void);
void hwbp_hotplug_exit(void);

/* Arming a watch, also when slots are short. All of it needs the commands lock alone. */

/*
 * Get the slots that a watch lacks, on all its CPUs or on some. One that is to have none is left
 * alone. Others may be queued afterwards: see hwbp_turns_review().
 */
int hwbp_watch_arm(struct hwbp_watch *watch, struct hwbp_refusal *why);

/* Arm a watch that is queued, at the cost of any turn that began before @before. It may fail. */
void hwbp_watch_take_turn(struct hwbp_watch *watch, u64 before);

/* share=yes: is it waiting for its turn at the slots? */
static inline bool hwbp_watch_is_queued(const struct hwbp_watch *watch)
{
	return watch->spec.takes_turns && hwbp_watch_lacks_slots(watch) &&
	       !hwbp_watch_is_done(watch);
}

/* After an arming, and the update of its gap. Starts the turns if a watch is queued now. */
void hwbp_turns_review(void);

/* This one needs no lock. */
void hwbp_turns_exit(void);

/* A watch's counts from all CPUs, and whether they are exact. All of it needs the watches lock. */
enum hwbp_inexact {
	HWBP_INEXACT_NEVER_ARMED, HWBP_INEXACT_GAPS, HWBP_INEXACT_UNSEEN, HWBP_INEXACT_SKIPPED,
	HWBP_INEXACT_LATE, HWBP_INEXACT_KPROBES, HWBP_INEXACT_NO_CALLER, HWBP_INEXACT_SAMPLED,
	HWBP_INEXACT_LOCK_HOLDER, HWBP_INEXACT_REASONS,
};

/* Is every store to the bytes meant to be a hit? If not, a change means nothing. */
static inline bool hwbp_watch_compares(const struct hwbp_watch *watch)
{
	return watch->spec.access & HWBP_ACCESS_W && !watch->source->ops->hides_stores &&
	       !(watch->binding->percpu && READ_ONCE(watch->source->ended)) &&
	       !watch->spec.on_caller && watch->binding->len <= HWBP_COMPARED_MAX &&
	       (watch->binding->percpu || hwbp_watch_covers_all(watch));
}

/**
 * struct hwbp_verdict - one reading of a watch, whose parts agree with each other
 * @total: the sum of all CPUs' counts, with the worst of their states and the longest lag
 * @inexact: a bit for each enum hwbp_inexact that holds; 0 if the count is exact
 * @offered: the objects that the source has been offered
 * @bound: those of them that it has watched
 * @skipped: those that it has not, or not to their end
 * @coverage_percent: the share of @offered that is not @skipped, rounded down
 */
struct hwbp_verdict {
	struct hwbp_reading total;
	unsigned long inexact, offered, bound, skipped;
	unsigned int coverage_percent;
};

/* Add up a watch's counts, and judge them. @cpus is NULL, or gets an entry for each CPU. */
void hwbp_watch_read(struct hwbp_watch *watch, struct hwbp_verdict *verdict,
		     struct hwbp_reading *cpus);

/* The part of that which looks for unseen changes; @afresh, only from now on. */
void hwbp_watch_compare(struct hwbp_watch *watch, struct hwbp_reading *total,
			struct hwbp_reading *cpus, bool afresh);

/* When the watch has been armed or reset, and before it is disarmed. */
void hwbp_watch_follow_bytes(struct hwbp_watch *watch, bool follow);
void hwbp_watch_start_findings(struct hwbp_watch *watch);

/* poll.c. The first two need the commands lock alone, for a watch that has no slots. */
int hwbp_poll_start(struct hwbp_watch *watch, struct hwbp_refusal *why);
void hwbp_poll_stop(struct hwbp_watch *watch);
void hwbp_poll(struct hwbp_watch *watch, bool afresh);

#endif
