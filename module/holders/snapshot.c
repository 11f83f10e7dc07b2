// SPDX-License-Identifier: GPL-2.0
#include <linux/sort.h>
#include "kernel/compat/bp_counters.h"
#include "kernel/locks.h"
#include "holders.h"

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
			 unsigned long task)
{
	size_t count = 0, i;

	for (i = 0; i < snapshot->count; i++) {
		if (snapshot->list[i].type == type)
			snapshot->scopes[count++] = snapshot->list[i].scope;
	}
	hwbp_loads_compute(snapshot->scopes, count, task, snapshot->loads, nr_cpu_ids);
}

/* What is needed to compare the walk with the kernel. There is one for each CPU. */
struct comparison {
	struct hwbp_bp_counts counts[HWBP_SLOT_TYPES];
	unsigned int bound[HWBP_SLOT_TYPES];	/* known per-task reservations on just that CPU */
	unsigned int own;			/* known reservations of the current task */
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
			struct hwbp_bp_counts *counts = &cmp[cpu].counts[type];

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

/* The probe's breakpoints are never enabled. Their handler only marks them as ours. */
static void hwbp_probe_handler(struct perf_event *event, struct perf_sample_data *data,
			       struct pt_regs *regs)
{
	WARN_ON_ONCE(1);
}

/* Returns how many breakpoints perf admits on @cpu, for @task or CPU-wide, or an errno. */
static int count_admitted(enum hwbp_slot_type type, unsigned int cpu, struct task_struct *task)
{
	struct perf_event *events[HWBP_SLOTS_MAX];
	struct perf_event_attr attr;
	int count, err = 0, i;

	hw_breakpoint_init(&attr);
	attr.bp_addr = PAGE_SIZE;
	attr.bp_len = HW_BREAKPOINT_LEN_4;
	attr.bp_type = type == HWBP_SLOT_DATA ? HW_BREAKPOINT_W : HW_BREAKPOINT_X;
	attr.disabled = 1;
	for (count = 0; count < hwbp_arch_slot_count(type); count++) {
		events[count] = perf_event_create_kernel_counter(&attr, cpu, task,
								 hwbp_probe_handler, NULL);
		err = PTR_ERR_OR_ZERO(events[count]);
		if (err)
			break;
	}
	for (i = 0; i < count; i++)
		unregister_hw_breakpoint(events[i]);
	return err && err != -ENOSPC ? err : count;
}

/*
 * Count the reservations on a kernel that hides perf's counters. This takes all free slots for a
 * moment, in which other requests fail. @known is what the walk found for a CPU-wide request, and
 * @own for one by the current task. Returns 0 or an errno.
 */
static int probe_cpu(enum hwbp_slot_type type, unsigned int cpu, const struct hwbp_load *known,
		     int own, struct hwbp_bp_counts *counts)
{
	const int capacity = hwbp_arch_slot_count(type);
	int wide_room, task_room;

	lockdep_assert_held(&hwbp_commands_mutex);
	scoped_guard(hwbp_hotplug)
		wide_room = cpu_online(cpu) ? count_admitted(type, cpu, NULL) : -ENODEV;
	if (wide_room < 0 && wide_room != -ENODEV)
		return wide_room;
	*counts = (struct hwbp_bp_counts){ known->cpu_wide, known->per_task };
	if (wide_room == hwbp_load_room(known, capacity))
		return 0;

	/*
	 * A task's breakpoint meets only the CPU-wide ones and the task's own, which tells the two
	 * kinds apart. It can also be bound to an offline CPU. It may take the hotplug lock.
	 */
	task_room = count_admitted(type, cpu, current);
	if (task_room < 0)
		return task_room;
	counts->cpu_wide = max(capacity - task_room - own, 0);
	if (wide_room >= 0)
		counts->busiest = max(capacity - wide_room - (int)counts->cpu_wide, 0);
	return 0;
}

static int probe_cpus(struct hwbp_snapshot *snapshot, struct comparison *cmp)
{
	enum hwbp_slot_type type;
	unsigned int cpu;
	int err;

	for (type = 0; type < HWBP_SLOT_TYPES && hwbp_arch_slot_count(type); type++) {
		hwbp_snapshot_loads(snapshot, type, (unsigned long)current);
		for_each_possible_cpu(cpu)
			cmp[cpu].own = snapshot->loads[cpu].per_task;
		hwbp_snapshot_loads(snapshot, type, HWBP_NO_TASK);
		for_each_possible_cpu(cpu) {
			if (fatal_signal_pending(current))
				return -EINTR;
			err = probe_cpu(type, cpu, &snapshot->loads[cpu], cmp[cpu].own,
					&cmp[cpu].counts[type]);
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

	hwbp_snapshot_loads(snapshot, type, HWBP_NO_TASK);
	for (i = 0; i < walked; i++) {
		const struct hwbp_scope *scope = &snapshot->list[i].scope;

		if (snapshot->list[i].type != type || scope->task == HWBP_NO_TASK)
			continue;
		if (scope->cpu == HWBP_ANY_CPU)
			unbound++;
		else
			cmp[scope->cpu].bound[type]++;
	}
	for_each_possible_cpu(cpu) {
		const struct hwbp_bp_counts *counts = &cmp[cpu].counts[type];
		const struct hwbp_load *known = &snapshot->loads[cpu];
		int hidden = counts->all_tasks - unbound - cmp[cpu].bound[type];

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
	struct comparison *cmp = kvcalloc(nr_cpu_ids, sizeof(*cmp), HWBP_GFP);
	struct hwbp_snapshot *snapshot;
	int err = -ENOMEM;

	snapshot = kvzalloc(struct_size(snapshot, loads, nr_cpu_ids), HWBP_GFP);
	if (snapshot && cmp) {
		snapshot->check = check;
		err = gather_and_check(snapshot, cmp);
	}
	kvfree(cmp);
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
	kvfree(snapshot);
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
				   unsigned int cpu,
				   const struct hwbp_reservation *holders[HWBP_SLOTS_MAX])
{
	const struct hwbp_load *load = &snapshot->loads[cpu];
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
