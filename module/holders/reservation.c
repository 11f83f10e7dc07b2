// SPDX-License-Identifier: GPL-2.0
#include <linux/pid.h>
#include "record/hit_text.h"
#include "holders.h"

const char *hwbp_slot_type_name(enum hwbp_slot_type type)
{
	if (type == HWBP_SLOT_CODE)
		return "code";
	return IS_ENABLED(CONFIG_HAVE_MIXED_BREAKPOINTS_REGS) ? "shared" : "data";
}

void hwbp_name_thread(struct hwbp_task_name *name, const struct task_struct *task)
{
	name->pid = task->pid;
	/* task_lock() may sleep on PREEMPT_RT. A rename can garble the copy, and no more. */
	strscpy_pad(name->comm, task->comm, sizeof(name->comm));
}

void hwbp_name_process(struct hwbp_task_name *name, const struct task_struct *task)
{
	scoped_guard(rcu)
		hwbp_name_thread(name, pid_alive(task) ? READ_ONCE(task->group_leader) : task);
	name->pid = task->tgid;
}

static void put_comm(struct hwbp_textbuf *out, const char *comm)
{
	char text[HWBP_COMM_TEXT_SIZE];

	hwbp_comm_text(text, sizeof(text), comm);
	hwbp_put(out, "%s", text);
}

/* Write @prefix and "symbol+0x8[module]", or nothing if @addr has no name. */
static bool put_symbol(struct hwbp_textbuf *out, const char *prefix, unsigned long addr)
{
	char name[KSYM_SYMBOL_LEN];
	struct hwbp_symbol symbol;

	if (!hwbp_symbol_at(addr, name, &symbol))
		return false;
	hwbp_put(out, "%s%s", prefix, name);
	if (addr != symbol.addr)
		hwbp_put(out, "+0x%lx", addr - symbol.addr);
	hwbp_put(out, "%s%s", symbol.tag, *symbol.tag ? "]" : "");
	return true;
}

void hwbp_put_address(struct hwbp_textbuf *out, unsigned long addr)
{
	if (!put_symbol(out, "", addr))
		hwbp_put(out, "0x%lx", addr);
}

const char *hwbp_any_access_name(enum hwbp_access access)
{
	return access >= HWBP_ACCESS_R && access <= HWBP_ACCESS_X ? hwbp_access_name(access) : "?";
}

void hwbp_put_span_keys(struct hwbp_textbuf *out, const struct hwbp_span *span, bool per_cpu)
{
	if (per_cpu) {
		hwbp_put(out, " address=per-cpu");
	} else {
		hwbp_put(out, " address=0x%lx", span->addr);
		/* Else a module's data would be named after its last function. */
		if (IS_ENABLED(CONFIG_KALLSYMS_ALL) || span->access == HWBP_ACCESS_X)
			put_symbol(out, " symbol=", span->addr);
	}
	hwbp_put(out, " length=%lu access=%s", span->size, hwbp_any_access_name(span->access));
}

static void put_task_keys(struct hwbp_textbuf *out, const char *key,
			  const struct hwbp_task_name *name)
{
	if (!name->pid)
		return;
	hwbp_put(out, " %s=%d %s_comm=", key, name->pid, key);
	put_comm(out, name->comm);
}

void hwbp_put_holder_keys(struct hwbp_textbuf *out, const struct hwbp_holder *holder)
{
	static const char *const kinds[] = {
		[HWBP_HOLDER_WATCH] = "watch",
		[HWBP_HOLDER_STEP] = "step",
		[HWBP_HOLDER_KERNEL] = "kernel",
		[HWBP_HOLDER_PERF_CPU] = "perf-cpu",
		[HWBP_HOLDER_PERF_TASK] = "perf-task",
		[HWBP_HOLDER_PTRACE] = "ptrace",
		[HWBP_HOLDER_UNATTRIBUTED] = "unattributed",
	};

	hwbp_put(out, " kind=%s", kinds[holder->kind]);
	if (holder->kind == HWBP_HOLDER_WATCH)
		hwbp_put(out, " name=%s", holder->name);
	if (holder->kind == HWBP_HOLDER_KERNEL) {
		hwbp_put(out, " handler=");
		hwbp_put_address(out, holder->handler);
	}
	put_task_keys(out, "owner", &holder->owner);
	put_task_keys(out, "target", &holder->target);
}

static const char *const target_states[] = {
	[HWBP_TARGET_STOPPED] = "stopped",
	[HWBP_TARGET_EXITED] = "exited",
};

void hwbp_put_state_keys(struct hwbp_textbuf *out, const struct hwbp_holder *holder)
{
	hwbp_put(out, " enabled=%s", holder->enabled ? "yes" : "no");
	if (holder->target_state != HWBP_TARGET_LIVE)
		hwbp_put(out, " target_state=%s", target_states[holder->target_state]);
	if (holder->inherited)
		hwbp_put(out, " inherited=yes");
	if (holder->detached)
		hwbp_put(out, " detached=yes");
	if (holder->sharers)
		hwbp_put(out, " sharers=%u", holder->sharers);
}

void hwbp_put_task(struct hwbp_textbuf *out, const struct hwbp_task_name *name)
{
	hwbp_put(out, "pid %d (", name->pid);
	put_comm(out, name->comm);
	hwbp_put(out, ")");
}

void hwbp_put_span(struct hwbp_textbuf *out, const struct hwbp_span *span)
{
	hwbp_put_address(out, span->addr);
	hwbp_put(out, "/%lu:%s", span->size, hwbp_any_access_name(span->access));
}

void hwbp_put_reservation(struct hwbp_textbuf *out, const struct hwbp_reservation *res)
{
	const struct hwbp_holder *holder = &res->holder;

	switch (holder->kind) {
	case HWBP_HOLDER_STEP:
		hwbp_put(out, "hwbp's step slot");
		return;
	case HWBP_HOLDER_UNATTRIBUTED:
		hwbp_put(out, "an unattributed %s event",
			 res->scope.task == HWBP_NO_TASK ? "CPU-wide" : "per-task");
		return;
	case HWBP_HOLDER_WATCH:
		hwbp_put(out, "hwbp's watch %s", holder->name);
		if (holder->sharers)
			hwbp_put(out, " and %u more", holder->sharers);
		break;
	case HWBP_HOLDER_KERNEL:
		hwbp_put(out, "the kernel's ");
		hwbp_put_address(out, holder->handler);
		break;
	case HWBP_HOLDER_PERF_CPU:
	case HWBP_HOLDER_PERF_TASK:
		hwbp_put(out, "a perf event of %s",
			 holder->owner.pid ? "" : "a task that has gone");
		break;
	case HWBP_HOLDER_PTRACE:
		hwbp_put(out, "ptrace by %s", holder->owner.pid ? "" : "a debugger that has gone");
		break;
	}
	if (holder->owner.pid)
		hwbp_put_task(out, &holder->owner);
	if (holder->target.pid) {
		hwbp_put(out, " on ");
		if (holder->target_state != HWBP_TARGET_LIVE)
			hwbp_put(out, "%s ", target_states[holder->target_state]);
		hwbp_put_task(out, &holder->target);
	}
	hwbp_put(out, ": ");
	hwbp_put_span(out, &res->span);
	if (holder->inherited)
		hwbp_put(out, ", inherited");
	if (holder->detached && !holder->target.pid)
		hwbp_put(out, ", dead since its CPU went offline");
	else if (!holder->enabled)
		hwbp_put(out, ", disabled");
}
