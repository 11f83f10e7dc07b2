// SPDX-License-Identifier: GPL-2.0
/*
 * perf's list of breakpoints is private, so they are found by two other ways:
 *
 *  - from the task that opened an event. This also reaches events that are in no context any more,
 *    and inherited ones, whose contexts move from task to task at a context switch;
 *  - from the contexts of CPUs and tasks, for the kernel's events and those whose opener has gone.
 *
 * Interrupts are off only while one event is copied, and nothing is allocated under perf's locks.
 */
#include <linux/bsearch.h>
#include <linux/fdtable.h>
#include <linux/idr.h>
#include <linux/pid_namespace.h>
#include <linux/rculist.h>
#include <linux/sched/task.h>
#include <linux/sort.h>
#include "kernel/compat/core.h"
#include "kernel/pmu_hook.h"
#include "slot/slot.h"
#include "holders.h"

/* perf's TASK_TOMBSTONE, as the owner of an event that the kernel made. */
#define KERNEL_OWNER	((struct task_struct *)-1L)

struct walk {
	struct hwbp_reservation *found;
	size_t room, count;
	bool has_orphans;
};

/* The CPUs' contexts, which are never freed. Set on first use, to the same value by anyone. */
static struct perf_event_context __percpu *cpu_contexts;

/* The only way to them is through an event. */
static int locate_cpu_contexts(void)
{
	struct perf_event *anchor;
	unsigned long base;

	if (READ_ONCE(cpu_contexts))
		return 0;
	anchor = hwbp_dummy_event_create();
	if (IS_ERR(anchor))
		return PTR_ERR(anchor);
	base = (unsigned long)anchor->ctx - per_cpu_offset(anchor->cpu);
	WRITE_ONCE(cpu_contexts, (struct perf_event_context __percpu *)base);
	perf_event_release_kernel(anchor);
	return 0;
}

static enum hwbp_target_state target_state(struct task_struct *task)
{
	if (READ_ONCE(task->flags) & PF_EXITING)
		return HWBP_TARGET_EXITED;
	return task_is_stopped_or_traced(task) ? HWBP_TARGET_STOPPED : HWBP_TARGET_LIVE;
}

/*
 * Copy @event as if user space had opened it. The caller keeps it from being freed, and it keeps
 * its target. Returns NULL if there is no room.
 */
static struct hwbp_reservation *copy_event(struct walk *walk, const struct perf_event *event)
{
	/* perf counts a breakpoint against this task, wherever its context has moved since. */
	struct task_struct *target = event->hw.target;
	struct hwbp_reservation *res;

	if (walk->count++ >= walk->room)
		return NULL;
	res = &walk->found[walk->count - 1];
	res->event_id = event->id;
	res->span.addr = event->attr.bp_addr;
	res->span.size = event->attr.bp_len;
	res->span.access = hwbp_access_of(event);
	res->type = hwbp_slot_type_of(res->span.access);
	res->scope.task = (unsigned long)target;
	res->scope.cpu = event->cpu;
	res->holder.kind = target ? HWBP_HOLDER_PERF_TASK : HWBP_HOLDER_PERF_CPU;
	res->holder.enabled = READ_ONCE(event->state) >= PERF_EVENT_STATE_INACTIVE;
	res->holder.inherited = event->parent;
	res->holder.detached = !(READ_ONCE(event->attach_state) & PERF_ATTACH_CONTEXT);
	if (target) {
		hwbp_name_thread(&res->holder.target, target);
		res->holder.target_process = target->tgid;
		res->holder.target_state = target_state(target);
	}
	return res;
}

static void copy_owned_event(struct walk *walk, const struct perf_event *event,
			     const struct task_struct *owner)
{
	struct hwbp_reservation *res = copy_event(walk, event);

	if (res)
		hwbp_name_process(&res->holder.owner, owner);
}

/* An event leaves each of these two lists, under its mutex, before it is freed. */
static void visit_opened_events(struct walk *walk, struct task_struct *task)
{
	struct perf_event *event, *child;

	if (list_empty(&task->perf_event_list))
		return;
	guard(mutex)(&task->perf_event_mutex);
	list_for_each_entry(event, &task->perf_event_list, owner_entry) {
		if (event->attr.type != PERF_TYPE_BREAKPOINT)
			continue;
		copy_owned_event(walk, event, task);
		scoped_guard(mutex, &event->child_mutex)
			list_for_each_entry(child, &event->child_list, child_list)
				copy_owned_event(walk, child, task);
		cond_resched();
	}
}

/* Under RCU. */
static void identify_kernel_holder(struct hwbp_reservation *res, const struct perf_event *event)
{
	struct hwbp_holder *holder = &res->holder;
	const struct hwbp_slot *slot = hwbp_slot_of(event);
	struct task_struct *target = event->hw.target;
	struct task_struct *tracer;

	if (slot && slot->use == HWBP_SLOT_FOR_STEP) {
		/* Where it points, and whether it is on, changes with each hit. */
		holder->kind = HWBP_HOLDER_STEP;
		holder->enabled = false;
		res->span.addr = 0;
	} else if (slot) {
		holder->kind = HWBP_HOLDER_WATCH;
		holder->percpu_slot = slot->percpu ? slot : NULL;
		holder->sharers = READ_ONCE(slot->sharers);
		strscpy_pad(holder->name, slot->name, sizeof(holder->name));
	} else if (target && hwbp_arch_is_ptrace_event(event, target)) {
		holder->kind = HWBP_HOLDER_PTRACE;
		tracer = pid_alive(target) ? ptrace_parent(target) : NULL;
		if (tracer)
			hwbp_name_process(&holder->owner, tracer);
	} else {
		holder->kind = HWBP_HOLDER_KERNEL;
		holder->handler = (unsigned long)event->overflow_handler;
	}
}

/* Under RCU, which keeps the context, its events and their parents, but not their targets. */
static void visit_context(struct walk *walk, struct perf_event_context *ctx)
{
	struct perf_event *event;

	list_for_each_entry_rcu(event, &ctx->event_list, event_entry) {
		const struct perf_event *opened = event->parent ?: event;
		const struct task_struct *owner = READ_ONCE(opened->owner);
		struct hwbp_reservation *res = NULL;

		if (event->attr.type != PERF_TYPE_BREAKPOINT || (owner && owner != KERNEL_OWNER))
			continue;
		raw_spin_lock_irq(&ctx->lock);
		if (READ_ONCE(event->ctx) == ctx && (event->attach_state & PERF_ATTACH_CONTEXT))
			res = copy_event(walk, event);
		if (res && owner) {
			identify_kernel_holder(res, event);
		} else if (res) {
			res->file_event = opened;
			walk->has_orphans = true;
		}
		raw_spin_unlock_irq(&ctx->lock);
	}
}

static void visit_task_contexts(struct walk *walk, struct task_struct *task)
{
	int i;

	guard(rcu)();
	for (i = 0; i < HWBP_TASK_CONTEXTS; i++) {
		struct perf_event_context *ctx = hwbp_task_context(task, i);

		if (ctx)
			visit_context(walk, ctx);
	}
}

static int compare_file_event(const void *event, const void *res)
{
	const void *other = ((const struct hwbp_reservation *)res)->file_event;

	return (event > other) - (event < other);
}

static int compare_file_events(const void *a, const void *b)
{
	return compare_file_event(((const struct hwbp_reservation *)a)->file_event, b);
}

struct adoption {
	struct walk *walk;
	const struct task_struct *task;
};

static int adopt_from_file(const void *data, struct file *file, unsigned int fd)
{
	const struct adoption *adoption = data;
	const struct walk *walk = adoption->walk;
	const void *event = READ_ONCE(file->private_data);
	struct hwbp_reservation *res;

	if (!event)
		return 0;
	res = bsearch(event, walk->found, walk->count, sizeof(*res), compare_file_event);
	if (!res || res->holder.owner.pid)
		return 0;
	while (res > walk->found && res[-1].file_event == event)
		res--;
	for (; res < walk->found + walk->count && res->file_event == event; res++)
		hwbp_name_process(&res->holder.owner, adoption->task);
	return 0;
}

/* An event whose opener has gone belongs to the first process that has its file open. */
static void visit_files(struct walk *walk, struct task_struct *task)
{
	const struct adoption adoption = { walk, task };
	bool seen_in_leader;

	scoped_guard(rcu)
		seen_in_leader = pid_alive(task) && !thread_group_leader(task) &&
				 READ_ONCE(task->group_leader->files) == READ_ONCE(task->files);
	if (seen_in_leader)
		return;
	task_lock(task);
	iterate_fd(task->files, 0, adopt_from_file, &adoption);
	task_unlock(task);
}

/* By pid, because a walk of the task list cannot sleep and then go on. */
static void visit_tasks(struct walk *walk, void (*visit)(struct walk *, struct task_struct *))
{
	int nr;

	for (nr = 1; ; nr++) {
		struct task_struct *task;
		struct pid *pid;

		rcu_read_lock();
		pid = idr_get_next(&init_pid_ns.idr, &nr);
		task = get_pid_task(pid, PIDTYPE_PID);
		rcu_read_unlock();
		if (!pid)
			return;
		if (task) {
			visit(walk, task);
			put_task_struct(task);
		}
		cond_resched();
	}
}

long hwbp_walk_reservations(struct hwbp_reservation *found, size_t room)
{
	struct walk walk = { .found = found, .room = room };
	int err = locate_cpu_contexts();
	unsigned int cpu;

	if (err)
		return err;
	/* In this order, an event whose opener exits meanwhile is found twice, not missed. */
	visit_tasks(&walk, visit_opened_events);
	for_each_possible_cpu(cpu) {
		guard(rcu)();
		visit_context(&walk, per_cpu_ptr(cpu_contexts, cpu));
	}
	visit_tasks(&walk, visit_task_contexts);
	if (walk.has_orphans && walk.count <= room) {
		sort(found, walk.count, sizeof(*found), compare_file_events, NULL);
		visit_tasks(&walk, visit_files);
	}
	return walk.count;
}
