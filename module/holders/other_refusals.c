// SPDX-License-Identifier: GPL-2.0
/*
 * When perf refuses another user a breakpoint, a work item takes the snapshot. A tool that
 * is refused usually closes its other events at once, and they are often the very cause, so the
 * refused task waits for that work on its way back to user space.
 */
#include <linux/capability.h>
#include <linux/completion.h>
#include <linux/delay.h>
#include <linux/moduleparam.h>
#include <linux/ratelimit.h>
#include <linux/task_work.h>
#include <linux/user_namespace.h>
#include <linux/workqueue.h>
#include "kernel/pmu_hook.h"
#include "kernel/symbol.h"
#include "record/error_log.h"
#include "slot/slot.h"
#include "holders.h"

#define PENDING_MAX	8
#define WAIT_MAX	(5 * HZ)

static bool other_refusals = true;
module_param(other_refusals, bool, 0400);
MODULE_PARM_DESC(other_refusals, "explain in error_log why other tools got no slot (default: 1)");

/*
 * To explain a refusal is to go through all tasks, and any user can provoke one. So only a few are
 * explained, and the rest are counted. Unprivileged users cannot use up root's budget.
 */
struct budget {
	unsigned int count, seconds;
	enum hwbp_log log;
	struct ratelimit_state limit;
	atomic_t skipped;
	struct delayed_work log_skipped;
};

static struct budget root_budget = { 10, 1, HWBP_LOG_QUIETLY };
static struct budget user_budget = { 5, 60, HWBP_LOG_UNPRIVILEGED };

/* Whoever raises @users from 0 fills in the rest, which is then only read. */
struct incident {
	atomic_t users;			/* the work item, and the task while it may wait */
	struct work_struct work;
	struct callback_head wait;
	struct completion logged;

	struct budget *budget;
	struct hwbp_span span;
	struct hwbp_scope scope;
	struct hwbp_task_name asker, target;
	perf_overflow_handler_t handler;
};

static struct incident incidents[PENDING_MAX];
static bool tasks_have_waited;

/* Set at load. */
static int (*add_task_work)(struct task_struct *task, struct callback_head *work,
			    enum task_work_notify_mode mode);
static bool logging;

struct log_entry {
	struct hwbp_refusal why;
	char command[64];
	char preface[512];
};

static void put_interface(struct hwbp_textbuf *out, perf_overflow_handler_t handler)
{
	char name[32];

	snprintf(name, sizeof(name), "%ps", handler);
	if (strstarts(name, "perf_event_output_"))
		hwbp_put(out, "perf");
	else if (strstarts(name, "ptrace_"))
		hwbp_put(out, "ptrace");
	else
		hwbp_put_address(out, (unsigned long)handler);
}

static void put_preface(struct hwbp_textbuf *out, const struct incident *incident)
{
	hwbp_put_task(out, &incident->asker);
	hwbp_put(out, " was refused ");
	hwbp_put_span(out, &incident->span);
	if (incident->target.pid) {
		hwbp_put(out, " for ");
		hwbp_put_task(out, &incident->target);
	}
	if (incident->scope.cpu != HWBP_ANY_CPU)
		hwbp_put(out, " on CPU %d", incident->scope.cpu);
	hwbp_put(out, ", through ");
	put_interface(out, incident->handler);
}

static void log_incident(const struct incident *incident, struct log_entry *entry)
{
	const int cpu = incident->scope.cpu;
	const struct hwbp_need request = {
		.span = incident->span,
		.needed = 1,
		.cpus = cpu == HWBP_ANY_CPU ? cpu_possible_mask : cpumask_of(cpu),
		.task = incident->scope.task,
		.asker = incident->asker.pid,
		.preface = entry->preface,
	};
	struct hwbp_textbuf out = { .buf = entry->preface, .size = sizeof(entry->preface) };

	put_preface(&out, incident);
	snprintf(entry->command, sizeof(entry->command), "mem:0x%lx/%lu:%s", request.span.addr,
		 request.span.size, hwbp_any_access_name(request.span.access));
	hwbp_need_explain(&request, NULL, &entry->why);
	hwbp_error_log(incident->budget->log, entry->command, &entry->why);
}

static void log_skipped(struct work_struct *work)
{
	struct budget *budget = container_of(work, struct budget, log_skipped.work);
	struct hwbp_refusal *why __free(hwbp_memory) = kzalloc(sizeof(*why), HWBP_GFP);
	const int count = why ? atomic_xchg(&budget->skipped, 0) : 0;

	if (count) {
		hwbp_refuse(why, -ENOSPC, 0, "read `slots` to see who holds them",
			    "%d more requests of other tools were refused, too fast to log", count);
		hwbp_error_log(budget->log, "(various)", why);
	}
}

static void skip_incident(struct budget *budget)
{
	atomic_inc(&budget->skipped);
	schedule_delayed_work(&budget->log_skipped, budget->seconds * HZ);
}

static void init_budget(struct budget *budget)
{
	ratelimit_state_init(&budget->limit, budget->seconds * HZ, budget->count);
	ratelimit_set_flags(&budget->limit, RATELIMIT_MSG_ON_RELEASE);
	INIT_DELAYED_WORK(&budget->log_skipped, log_skipped);
}

static void put_incident(struct incident *incident)
{
	atomic_dec_return_release(&incident->users);
}

static void incident_work(struct work_struct *work)
{
	struct incident *incident = container_of(work, struct incident, work);
	struct log_entry *entry __free(hwbp_memory) = kzalloc(sizeof(*entry), HWBP_GFP);

	if (entry)
		log_incident(incident, entry);
	else
		skip_incident(incident->budget);
	complete(&incident->logged);
	put_incident(incident);
}

static void incident_wait(struct callback_head *head)
{
	struct incident *incident = container_of(head, struct incident, wait);

	wait_for_completion_killable_timeout(&incident->logged, WAIT_MAX);
	put_incident(incident);
}

static struct incident *get_incident(struct budget *budget)
{
	unsigned int i;

	if (!__ratelimit(&budget->limit))
		return NULL;
	for (i = 0; i < PENDING_MAX; i++) {
		if (!atomic_cmpxchg(&incidents[i].users, 0, 2))
			return &incidents[i];
	}
	return NULL;
}

static void other_refused(const struct perf_event *event)
{
	struct incident *incident;
	struct budget *budget;

	if (hwbp_is_own_handler(event->overflow_handler))
		return;
	budget = ns_capable_noaudit(&init_user_ns, CAP_SYS_ADMIN) ? &root_budget : &user_budget;
	incident = get_incident(budget);
	if (!incident) {
		skip_incident(budget);
		return;
	}
	incident->budget = budget;
	incident->span.addr = event->attr.bp_addr;
	incident->span.size = event->attr.bp_len;
	incident->span.access = event->attr.bp_type;
	incident->scope.task = (unsigned long)event->hw.target;
	incident->scope.cpu = event->cpu;
	incident->handler = event->overflow_handler;
	hwbp_name_process(&incident->asker, current);
	incident->target.pid = 0;
	if (event->hw.target)
		hwbp_name_thread(&incident->target, event->hw.target);
	reinit_completion(&incident->logged);
	if (add_task_work && !(current->flags & PF_KTHREAD) &&
	    !add_task_work(current, &incident->wait, TWA_RESUME))
		WRITE_ONCE(tasks_have_waited, true);
	else
		put_incident(incident);
	schedule_work(&incident->work);
}

const char *hwbp_other_refusals_state(void)
{
	if (!other_refusals)
		return "off";
	return logging ? "logged" : "unavailable";
}

int hwbp_other_refusals_init(void)
{
	unsigned int i;

	init_budget(&root_budget);
	init_budget(&user_budget);
	for (i = 0; i < PENDING_MAX; i++) {
		INIT_WORK(&incidents[i].work, incident_work);
		init_task_work(&incidents[i].wait, incident_wait);
		init_completion(&incidents[i].logged);
	}
	add_task_work = hwbp_kernel_function("task_work_add");
	logging = other_refusals && !hwbp_pmu_hook_start(other_refused);
	return 0;
}

void hwbp_other_refusals_exit(void)
{
	unsigned int i;

	if (logging)
		hwbp_pmu_hook_stop();
	for (i = 0; i < PENDING_MAX; i++) {
		while (atomic_read_acquire(&incidents[i].users))
			msleep(20);
		flush_work(&incidents[i].work);
	}
	cancel_delayed_work_sync(&root_budget.log_skipped);
	cancel_delayed_work_sync(&user_budget.log_skipped);
	/* A task can be preempted between its last put_incident() and leaving our text. */
	if (tasks_have_waited)
		hwbp_await_stragglers();
}
