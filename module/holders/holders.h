/* SPDX-License-Identifier: GPL-2.0 */
/* Who holds the slots. It may sleep unless it says otherwise. */
#ifndef HWBP_HOLDERS_H
#define HWBP_HOLDERS_H

#include <linux/perf_event.h>
#include <linux/sched.h>
#include "kernel/alloc.h"
#include "slot/port_ops.h"
#include "syntax/refusal.h"
#include "admission.h"

/* A copy of what one perf event has reserved, and the words for it. */
#define hwbp_put(out, ...)	hwbp_textbuf_printf(out, __VA_ARGS__)

enum hwbp_holder_kind {
	HWBP_HOLDER_WATCH, HWBP_HOLDER_STEP, HWBP_HOLDER_KERNEL, HWBP_HOLDER_PERF_CPU,
	HWBP_HOLDER_PERF_TASK, HWBP_HOLDER_PTRACE, HWBP_HOLDER_UNATTRIBUTED,
};

enum hwbp_target_state { HWBP_TARGET_LIVE, HWBP_TARGET_STOPPED, HWBP_TARGET_EXITED };

struct hwbp_task_name {
	pid_t pid;			/* in the initial namespace; 0 for no task */
	char comm[TASK_COMM_LEN];
};

/*
 * What is the same for all the per-CPU events of one request. It is compared with memcmp(), so it
 * starts zeroed. Its pointers are never followed.
 */
struct hwbp_holder {
	enum hwbp_holder_kind kind;
	char name[HWBP_NAME_SIZE];	/* of a watch */
	unsigned int sharers;		/* other watches in its slot */
	const void *percpu_slot;	/* of a watch that has another address on each CPU */
	unsigned long handler;		/* of another user in the kernel */
	struct hwbp_task_name owner;	/* the process that has the event, or the tracer */
	struct hwbp_task_name target;	/* a thread */
	pid_t target_process;
	enum hwbp_target_state target_state;
	bool enabled;
	bool inherited;
	bool detached;			/* by its CPU going offline, or its target's exit */
};

struct hwbp_reservation {
	enum hwbp_slot_type type;
	struct hwbp_scope scope;
	struct hwbp_span span;
	struct hwbp_holder holder;
	u64 event_id;			/* 0 if unattributed */
	const void *file_event;		/* that a file of an unknown owner refers to, or NULL */
	unsigned int line;		/* its number in the listing */
};

static inline enum hwbp_slot_type hwbp_slot_type_of(enum hwbp_access access)
{
	if (IS_ENABLED(CONFIG_HAVE_MIXED_BREAKPOINTS_REGS) || (access & HWBP_ACCESS_RW))
		return HWBP_SLOT_DATA;
	return HWBP_SLOT_CODE;
}

/* "data", "code", or "shared" where one set of registers serves both */
const char *hwbp_slot_type_name(enum hwbp_slot_type type);

/* Also "?": perf reserves a slot, or refuses to, before it validates the request. */
const char *hwbp_any_access_name(enum hwbp_access access);

/* These two take a task that cannot be freed meanwhile, and do not sleep. */
void hwbp_name_thread(struct hwbp_task_name *name, const struct task_struct *task);
void hwbp_name_process(struct hwbp_task_name *name, const struct task_struct *task);

/* The next three write " key=value" pairs. */
void hwbp_put_span_keys(struct hwbp_textbuf *out, const struct hwbp_span *span, bool per_cpu);
void hwbp_put_holder_keys(struct hwbp_textbuf *out, const struct hwbp_holder *holder);
void hwbp_put_state_keys(struct hwbp_textbuf *out, const struct hwbp_holder *holder);

/* The rest write prose: "pid 7 (sh)", "probe_hit[module]", "jiffies/8:w" and a whole phrase. */
void hwbp_put_task(struct hwbp_textbuf *out, const struct hwbp_task_name *name);
void hwbp_put_address(struct hwbp_textbuf *out, unsigned long addr);
void hwbp_put_span(struct hwbp_textbuf *out, const struct hwbp_span *span);
void hwbp_put_reservation(struct hwbp_textbuf *out, const struct hwbp_reservation *res);

/* All reservations at one moment. */
#define HWBP_SNAPSHOT_MAX	65536	/* reservations of known holders */

/* How the reservations that were found were compared with what the kernel has. */
enum hwbp_check { HWBP_CHECK_NONE, HWBP_CHECK_COUNTERS, HWBP_CHECK_PROBE };

/* It belongs to whoever took it, and has no lock. */
struct hwbp_snapshot {
	struct hwbp_reservation *list;	/* by type, then by scope */
	size_t count;
	enum hwbp_check check;
	bool truncated;			/* at HWBP_SNAPSHOT_MAX */
	struct hwbp_scope *scopes;	/* scratch space for the admission rule */
	struct hwbp_load loads[];	/* one for each of nr_cpu_ids */
};

/*
 * Copy the breakpoints that can be reached into @found, which has @room zeroed entries. They come
 * in no order, and one may come twice. Returns how many there are, which can exceed @room, or an
 * errno. Sleeps, and must not be called under the hotplug lock.
 */
long hwbp_walk_reservations(struct hwbp_reservation *found, size_t room);

/* "no", "counters" or "probe" */
const char *hwbp_check_name(enum hwbp_check check);

/*
 * Or an ERR_PTR. It takes the hotplug lock. HWBP_CHECK_COUNTERS disturbs no one, and falls back to
 * no check. HWBP_CHECK_PROBE needs the commands lock, lest it make our own requests fail.
 */
struct hwbp_snapshot *hwbp_snapshot_take(enum hwbp_check check);
void hwbp_snapshot_free(struct hwbp_snapshot *snapshot);
DEFINE_FREE(hwbp_snapshot, struct hwbp_snapshot *, hwbp_snapshot_free(_T))

/* Fill in @snapshot->loads with what a request for @task would meet. */
void hwbp_snapshot_loads(struct hwbp_snapshot *snapshot, enum hwbp_slot_type type,
			 unsigned long task);

/* List the reservations that make up the load on @cpu, and return their number. */
unsigned int hwbp_snapshot_holders(const struct hwbp_snapshot *snapshot, enum hwbp_slot_type type,
				   unsigned int cpu,
				   const struct hwbp_reservation *holders[HWBP_SLOTS_MAX]);

/* The text of `slots`, for kvfree(), or an ERR_PTR. In the context of hwbp_snapshot_take(). */
char *hwbp_slots_listing(enum hwbp_check check);

/* Whether a request fits, why not, and what would make it fit. */

/* The slots that a watch or another tool asks perf for. */
struct hwbp_need {
	struct hwbp_span span;
	unsigned int needed;		/* slots on each CPU */
	unsigned int pointers;		/* those of them that follow a pointer */
	unsigned int objects;		/* of a watch, which has a slot or more for each */
	const struct cpumask *cpus;	/* not empty */
	unsigned long task;		/* as in struct hwbp_scope */
	bool is_watch;			/* so /LEN, cpus= and share= are remedies */
	pid_t asker;			/* the process that made it, if it is another tool's */
	const char *preface;		/* the first line of the cause, or NULL */
	unsigned int column;		/* for the caret */
};

struct hwbp_room {
	unsigned int slots;		/* on the fullest of the request's CPUs */
	enum hwbp_check check;
};

/*
 * Does @request fit, and why not? @room and @why may be NULL. @why is filled in as if perf had
 * refused the request, even after an error; if it fits, the holders are said to be unattributed or
 * gone. Sleeps, and takes the hotplug lock. Returns 0 or an errno.
 */
int hwbp_need_explain(const struct hwbp_need *request, struct hwbp_room *room,
		      struct hwbp_refusal *why);

/* As above. The slots for @access that are free on every online CPU, or 0 if that is not known. */
unsigned int hwbp_slots_free(enum hwbp_access access);

/* Logging the ENOSPC that other users get. Where that does not work, only the state says so. */
int hwbp_other_refusals_init(void);
void hwbp_other_refusals_exit(void);

/* One word: "logged", "off" or "unavailable". */
const char *hwbp_other_refusals_state(void);

#endif
