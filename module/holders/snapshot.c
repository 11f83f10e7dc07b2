// SPDX-License-Identifier: GPL-2.0
#include <linux/sort.h>

#include "kernel/alloc.h"
#include "probe.h"
#include "snapshot.h"
#include "walk.h"

/* Stands for the unknown target of unattributed per-task events. No task has this address. */
#define UNKNOWN_TASK	1UL

/* What the last walk found, so that the next one seldom has to be repeated. Only a hint. */
static size_t last_count;

const char *hwbp_check_name(enum hwbp_check check)
{
	static const char *const names[] = {
		[HWBP_CHECK_NONE] = "no",
		[HWBP_CHECK_COUNTERS] = "counters",
		[HWBP_CHECK_PROBE] = "probe",
	};

	return names[check];
}

static int compare_place(const struct hwbp_reservation *res, enum hwbp_slot_type type,
			 const struct hwbp_scope *scope)
{
	return (int)res->type - (int)type ?: hwbp_scope_compare(&res->scope, scope);
}

static int compare_reservations(const void *first, const void *second)
{
	const struct hwbp_reservation *a = first, *b = second;

	return compare_place(a, b->type, &b->scope) ?:
	       (a->event_id > b->event_id) - (a->event_id < b->event_id);
}

static void sort_snapshot(struct hwbp_snapshot *snapshot)
{
	sort(snapshot->list, snapshot->count, sizeof(*snapshot->list), compare_reservations, NULL);
}

static void drop_duplicates(struct hwbp_snapshot *snapshot)
{
	size_t kept = 0, i;

	for (i = 0; i < snapshot->count; i++) {
		if (!kept || snapshot->list[i].event_id != snapshot->list[kept - 1].event_id)
			snapshot->list[kept++] = snapshot->list[i];
	}
	snapshot->count = kept;
}

static int gather(struct hwbp_snapshot *snapshot)
{
	/* No CPU has more unattributed reservations of a type than this, of both kinds. */
	const size_t spare = 2 * nr_cpu_ids * (hwbp_arch_slot_count(HWBP_SLOT_DATA) +
					       hwbp_arch_slot_count(HWBP_SLOT_CODE));
	long count = READ_ONCE(last_count);
	size_t room;

	do {
		room = min_t(size_t, count + count / 4 + 4 * nr_cpu_ids + 32, HWBP_SNAPSHOT_MAX);
		kvfree(snapshot->list);
		snapshot->list = kvcalloc(room + spare, sizeof(*snapshot->list), HWBP_GFP);
		if (!snapshot->list)
			return -ENOMEM;
		count = hwbp_walk_reservations(snapshot->list, room);
		if (count < 0)
			return count;
	} while (count > room && room < HWBP_SNAPSHOT_MAX);

	WRITE_ONCE(last_count, count);
	snapshot->truncated = count > room;
	snapshot->count = min_t(size_t, count, room);
	snapshot->scopes = kvmalloc_array(room + spare, sizeof(*snapshot->scopes), HWBP_GFP);
	if (!snapshot->scopes)
		return -ENOMEM;

	sort_snapshot(snapshot);
	drop_duplicates(snapshot);
	return 0;
}

void hwbp_snapshot_loads(struct hwbp_snapshot *snapshot, enum hwbp_slot_type type,
			 unsigned long task, struct hwbp_load *loads)
{
	size_t count = 0, i;

	for (i = 0; i < snapshot->count; i++) {
		if (snapshot->list[i].type == type)
			snapshot->scopes[count++] = snapshot->list[i].scope;
	}
	hwbp_loads_compute(snapshot->scopes, count, task, loads, nr_cpu_ids);
}

/* What is needed to compare the walk with the kernel. Each array has one entry for each CPU. */
struct comparison {
	struct hwbp_bp_counts *counts[HWBP_SLOT_TYPES];
	struct hwbp_load *known, *own;
	unsigned int *bound;		/* known per-task reservations on just that CPU */
};

/*
 * The counters are read before and after the walk, and the lower figure is kept, so that an event
 * that comes or goes meanwhile is not taken for a hidden one.
 */
static bool read_counters(struct comparison *cmp, bool again)
{
	enum hwbp_slot_type type;
	struct hwbp_bp_counts now;
	unsigned int cpu;

	for (type = 0; type < HWBP_SLOT_TYPES && hwbp_arch_slot_count(type); type++) {
		for_each_possible_cpu(cpu) {
			struct hwbp_bp_counts *counts = &cmp->counts[type][cpu];

			if (!hwbp_bp_counts_read(type == HWBP_SLOT_DATA ? TYPE_DATA : TYPE_INST,
						 hwbp_arch_slot_count(type), cpu, &now))
				return false;
			if (!again)
				*counts = now;
			counts->cpu_wide = min(counts->cpu_wide, now.cpu_wide);
			counts->busiest = min(counts->busiest, now.busiest);
			counts->all_tasks = min(counts->all_tasks, now.all_tasks);
		}
	}
	return true;
}

static int probe_cpus(struct hwbp_snapshot *snapshot, struct comparison *cmp)
{
	enum hwbp_slot_type type;
	unsigned int cpu;
	int err;

	for (type = 0; type < HWBP_SLOT_TYPES && hwbp_arch_slot_count(type); type++) {
		hwbp_snapshot_loads(snapshot, type, HWBP_NO_TASK, cmp->known);
		hwbp_snapshot_loads(snapshot, type, (unsigned long)current, cmp->own);
		for_each_possible_cpu(cpu) {
			if (fatal_signal_pending(current))
				return -EINTR;
			err = hwbp_probe_counts(type, cpu, &cmp->known[cpu], &cmp->own[cpu],
						&cmp->counts[type][cpu]);
			if (err)
				return err;
		}
	}
	return 0;
}

static void add_unattributed(struct hwbp_snapshot *snapshot, enum hwbp_slot_type type,
			     unsigned long task, unsigned int cpu, int count)
{
	while (count-- > 0) {
		struct hwbp_reservation *res = &snapshot->list[snapshot->count++];

		memset(res, 0, sizeof(*res));
		res->type = type;
		res->scope.task = task;
		res->scope.cpu = cpu;
		res->holder.kind = HWBP_HOLDER_UNATTRIBUTED;
	}
}

/* Add what the counts have beyond the walk, so that the rule gives the kernel's answer. */
static void reconcile(struct hwbp_snapshot *snapshot, struct comparison *cmp,
		      enum hwbp_slot_type type)
{
	const size_t walked = snapshot->count;
	unsigned int unbound = 0, cpu;
	size_t i;

	hwbp_snapshot_loads(snapshot, type, HWBP_NO_TASK, cmp->known);
	memset(cmp->bound, 0, nr_cpu_ids * sizeof(*cmp->bound));
	for (i = 0; i < walked; i++) {
		const struct hwbp_scope *scope = &snapshot->list[i].scope;

		if (snapshot->list[i].type != type || scope->task == HWBP_NO_TASK)
			continue;
		if (scope->cpu == HWBP_ANY_CPU)
			unbound++;
		else
			cmp->bound[scope->cpu]++;
	}

	for_each_possible_cpu(cpu) {
		const struct hwbp_bp_counts *counts = &cmp->counts[type][cpu];
		const struct hwbp_load *known = &cmp->known[cpu];
		int hidden = counts->all_tasks - unbound - cmp->bound[cpu];

		/* Which tasks have them is not known: show them as those of one task. */
		if (counts->busiest > known->per_task || hidden > (int)counts->busiest)
			hidden = counts->busiest;
		add_unattributed(snapshot, type, UNKNOWN_TASK, cpu, hidden);
		add_unattributed(snapshot, type, HWBP_NO_TASK, cpu,
				 counts->cpu_wide - known->cpu_wide);
	}
	if (snapshot->count > walked)
		sort_snapshot(snapshot);
}

static int gather_and_check(struct hwbp_snapshot *snapshot, struct comparison *cmp)
{
	enum hwbp_slot_type type;
	int err;

	if (snapshot->check == HWBP_CHECK_COUNTERS && !read_counters(cmp, false))
		snapshot->check = HWBP_CHECK_NONE;
	err = gather(snapshot);
	if (err)
		return err;
	if (snapshot->check == HWBP_CHECK_COUNTERS && !read_counters(cmp, true))
		snapshot->check = HWBP_CHECK_NONE;
	if (snapshot->check == HWBP_CHECK_PROBE)
		err = probe_cpus(snapshot, cmp);
	if (err || snapshot->check == HWBP_CHECK_NONE)
		return err;

	for (type = 0; type < HWBP_SLOT_TYPES; type++)
		reconcile(snapshot, cmp, type);
	return 0;
}

struct hwbp_snapshot *hwbp_snapshot_take(enum hwbp_check check)
{
	struct hwbp_snapshot *snapshot = kzalloc(sizeof(*snapshot), HWBP_GFP);
	struct hwbp_bp_counts *counts = kvcalloc(nr_cpu_ids, 2 * sizeof(*counts), HWBP_GFP);
	struct hwbp_load *loads = kvcalloc(nr_cpu_ids, 2 * sizeof(*loads), HWBP_GFP);
	unsigned int *bound = kvcalloc(nr_cpu_ids, sizeof(*bound), HWBP_GFP);
	int err = -ENOMEM;

	if (snapshot && counts && loads && bound) {
		struct comparison cmp = {
			.counts = { counts, counts + nr_cpu_ids },
			.known = loads,
			.own = loads + nr_cpu_ids,
			.bound = bound,
		};

		snapshot->check = check;
		err = gather_and_check(snapshot, &cmp);
	}
	kvfree(bound);
	kvfree(loads);
	kvfree(counts);
	if (!err)
		return snapshot;

	hwbp_snapshot_free(snapshot);
	return ERR_PTR(err);
}

void hwbp_snapshot_free(struct hwbp_snapshot *snapshot)
{
	if (IS_ERR_OR_NULL(snapshot))
		return;
	kvfree(snapshot->scopes);
	kvfree(snapshot->list);
	kfree(snapshot);
}

/* The index of the first reservation that is not before that place. */
static size_t lower_bound(const struct hwbp_snapshot *snapshot, enum hwbp_slot_type type,
			  const struct hwbp_scope *scope)
{
	size_t low = 0, high = snapshot->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (compare_place(&snapshot->list[middle], type, scope) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

unsigned int hwbp_snapshot_holders(const struct hwbp_snapshot *snapshot, enum hwbp_slot_type type,
				   unsigned int cpu, const struct hwbp_load *load,
				   const struct hwbp_reservation *holders[HWBP_SLOTS_MAX])
{
	const struct hwbp_scope scopes[] = {
		{ HWBP_NO_TASK, cpu }, { load->task, HWBP_ANY_CPU }, { load->task, cpu },
	};
	const size_t scope_count = load->per_task ? ARRAY_SIZE(scopes) : 1;
	unsigned int count = 0;
	size_t s, i;

	for (s = 0; s < scope_count; s++) {
		for (i = lower_bound(snapshot, type, &scopes[s]); i < snapshot->count; i++) {
			if (compare_place(&snapshot->list[i], type, &scopes[s]) ||
			    count == HWBP_SLOTS_MAX)
				break;
			holders[count++] = &snapshot->list[i];
		}
	}
	return count;
}
