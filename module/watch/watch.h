/* SPDX-License-Identifier: GPL-2.0 */
/* One watch, through its life. */
#ifndef HWBP_WATCH_WATCH_H
#define HWBP_WATCH_WATCH_H

#include "hit/unseen.h"
#include "kernel/cpus.h"
#include "source/source.h"
#include "watches.h"

/* watch.c has the transitions. */
enum hwbp_state {
	HWBP_STATE_PENDING = 1,		/* its module is not there */
	HWBP_STATE_PENDING_DISABLED,
	HWBP_STATE_DISABLED,
	HWBP_STATE_UNARMED,		/* it has its target and no slots: done, or none was free */
	HWBP_STATE_ARMED,
};

/* What reading the counts has found since the last reset: see verdict.c. */
struct hwbp_findings {
	bool was_armed;
	bool kprobes;				/* one may have hidden an access */
	unsigned long on_stack;			/* an address that was seen to be */
	u64 unseen;
	u64 hits, mismatches, blind_spots;	/* at the last reading */
};

/* kernel/locks.h says who takes which lock. */
struct hwbp_watch {
	/* Fixed when the watch is added. */
	struct hwbp_spec spec;
	enum hwbp_tenure tenure;
	const void *owner;
	struct hwbp_rule rule;
	struct hwbp_source *source;	/* its addresses mean nothing while the watch is pending */
	struct hwbp_binding *binding;	/* of the source's first object */

	/* Under the commands lock. */
	struct dentry *dir;
	unsigned int callers_missing;	/* a bit for each name in `caller` that was never found */
	bool callers_lost;		/* one was there, and there was no room for it */
	enum hwbp_state state_before;	/* the command that is under way */
	const struct hwbp_binding *asked;	/* the last whose slots perf was asked for */

	/* Changed under the commands and watches locks. */
	struct list_head node;
	enum hwbp_state state;

	/* Under the watches lock. */
	unsigned int hotplugs;
	u64 gaps, gap_ns;		/* of the whole watch: it had its target and no slots */
	u64 off_since;			/* 0 outside such a gap */
	u64 armed_ns, armed_since;	/* the same for the time that it had them */
	struct hwbp_findings findings;
};

static inline bool hwbp_watch_is_pending(const struct hwbp_watch *watch)
{
	return watch->state == HWBP_STATE_PENDING || watch->state == HWBP_STATE_PENDING_DISABLED;
}

static inline bool hwbp_watch_is_disabled(const struct hwbp_watch *watch)
{
	return watch->state == HWBP_STATE_DISABLED || watch->state == HWBP_STATE_PENDING_DISABLED;
}

static inline bool hwbp_watch_is_done(const struct hwbp_watch *watch)
{
	return watch->rule.limit && (u64)atomic64_read(&watch->rule.kept) >= watch->rule.limit;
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

static inline bool hwbp_watch_has_triggers(const struct hwbp_watch *watch)
{
	return hwbp_source_nr_triggers(&watch->spec);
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
struct hwbp_watch *hwbp_watch_alloc(const struct hwbp_spec *spec, struct irq_work *limit_reached);
void hwbp_watch_free(struct hwbp_watch *watch);
int hwbp_watch_resolve(struct hwbp_watch *watch, struct hwbp_refusal *why);
int hwbp_watch_resolve_filters(struct hwbp_watch *watch, struct hwbp_refusal *why);
void hwbp_watch_unresolve(struct hwbp_watch *watch);
void hwbp_watch_enable(struct hwbp_watch *watch);
void hwbp_watch_disable(struct hwbp_watch *watch);
void hwbp_watch_reset(struct hwbp_watch *watch);

/**
 * hwbp_watch_arm() - get the slots that a watch lacks, on all its CPUs or on some
 * @watch: is left alone if it is to have none
 * @why: gets the refusal
 *
 * Context: With the commands lock. Takes the others.
 * Return: 0 or an errno.
 */
int hwbp_watch_arm(struct hwbp_watch *watch, struct hwbp_refusal *why);
void hwbp_watch_disarm(struct hwbp_watch *watch);

/* Arm a watch that is queued, at the cost of any turn that began before @before. It may fail. */
void hwbp_watch_take_turn(struct hwbp_watch *watch, u64 before);

/* Its memory may have gone while it had no slots. */
int hwbp_watch_check_again(const struct hwbp_watch *watch, struct hwbp_refusal *why);

/* For room.c: one try, with the slots that are planned or joined. Returns 0 or an errno. */
int hwbp_watch_take_slots(struct hwbp_watch *watch);

/* At the end of a change: open or close the gap of the watch as a whole, as its state demands. */
void hwbp_watch_update_gap(struct hwbp_watch *watch);

/* In a hotplug callback, with the watches lock. */
void hwbp_watch_cpu_up(struct hwbp_watch *watch, unsigned int cpu);
void hwbp_watch_cpu_down(struct hwbp_watch *watch, unsigned int cpu);

#endif
