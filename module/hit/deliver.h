/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How a port hands a hit on. All of it runs in the handler, and may park the watch.
 *
 * A delivery may queue irq_work. Make it only when the access has retired, or when no interrupt can
 * come before it does. Otherwise defer.
 */
#ifndef HWBP_HIT_DELIVER_H
#define HWBP_HIT_DELIVER_H

#include <linux/tracepoint-defs.h>
#include "gap.h"
#include "unseen.h"

/* The `action` option. */

/* In the handler, for a kept hit. @regs is as for hwbp_deliver(), and @story may be NULL. */
void hwbp_action_run(enum hwbp_action action, const struct hwbp_hit *hit,
		     const struct hwbp_story *story, const struct pt_regs *regs);

int hwbp_action_init(void);
void hwbp_action_exit(void);

/* The trace event hwbp:hit. */
#ifdef CONFIG_EVENT_TRACING

DECLARE_TRACEPOINT(hit);

/* A static branch. */
static __always_inline bool hwbp_trace_enabled(void)
{
	return tracepoint_enabled(hit);
}

/*
 * In the handler, for each kept hit. @origin has the accessing instruction as its pc, and the
 * kernel's unwinder finds exactly that instruction's callers from it. @story may be NULL.
 */
void hwbp_trace_hit(const struct hwbp_hit *hit, const struct hwbp_story *story,
		    struct pt_regs *origin);

/* Before any watch is armed. The kernel itself takes the event away with the module. */
int hwbp_trace_init(void);

#else /* !CONFIG_EVENT_TRACING */

static inline bool hwbp_trace_enabled(void)
{
	return false;
}

static inline void hwbp_trace_hit(const struct hwbp_hit *hit, const struct hwbp_story *story,
				  struct pt_regs *origin)
{
}

static inline int hwbp_trace_init(void)
{
	return 0;
}

#endif /* CONFIG_EVENT_TRACING */

/* The options that filter hits. In the handler; true means keep the hit. */
enum hwbp_filters {
	HWBP_FILTER_PID = 1,
	HWBP_FILTER_COMM = 2,
	HWBP_FILTER_IGNORE = 4,
	HWBP_FILTER_IF = 8,
	HWBP_FILTER_SOURCE = 16,	/* see hwbp_deliver_by_source() */
	HWBP_FILTER_CALLERS = 32,
	HWBP_FILTER_LOCK = 64,
};

static inline u8 hwbp_filter_wanted(const struct hwbp_spec *spec)
{
	return (spec->has_pid ? HWBP_FILTER_PID : 0) | (spec->has_comm ? HWBP_FILTER_COMM : 0) |
	       (spec->ignore[0] ? HWBP_FILTER_IGNORE : 0) |
	       (spec->lock.kind ? HWBP_FILTER_LOCK : 0) |
	       (hwbp_spec_filters_callers(spec) ? HWBP_FILTER_CALLERS : 0) |
	       (spec->condition.test != HWBP_TEST_NONE ? HWBP_FILTER_IF : 0);
}

/* Names mostly differ early, where a call of strncmp() would cost more than the comparison. */
static __always_inline bool hwbp_filter_comm(const struct hwbp_spec *spec)
{
	const char *comm = current->comm;
	unsigned int i;

	for (i = 0; i < TASK_COMM_LEN - 1 && comm[i] == spec->comm[i]; i++)
		if (!comm[i])
			return true;
	return i == TASK_COMM_LEN - 1;
}

/* pid and comm. They come first, and cost less than a call. */
static __always_inline bool hwbp_filter_task(const struct hwbp_account *account)
{
	const struct hwbp_spec *spec = account->rule->spec;

	if (account->filters & HWBP_FILTER_PID && current->pid != spec->pid &&
	    current->tgid != spec->pid)
		return false;
	return !(account->filters & HWBP_FILTER_COMM) || hwbp_filter_comm(spec);
}

/* The rest. @regs is as for hwbp_deliver(). */
bool hwbp_filter_hit(struct hwbp_account *account, const struct hwbp_hit_info *info,
		     const struct pt_regs *regs);

/* lock.c, for `unlocked`. The last is for a hit of the trigger on the lock. */
extern const struct hwbp_binding_calls hwbp_lock_calls;
bool hwbp_lock_needs_trigger(const struct hwbp_lock_name *lock);
bool hwbp_lock_is_held(struct hwbp_account *account, const struct hwbp_hit_info *info);
void hwbp_lock_note_store(struct hwbp_account *account, const struct hwbp_hit_info *info);

/* If not, hwbp_deliver_count() will do, and the port can spare itself the values. */
static inline bool hwbp_wants_info(const struct hwbp_account *account)
{
	return !account->count_only || hwbp_trace_enabled();
}

static inline void hwbp_deliver_count(struct hwbp_account *account, enum hwbp_pass pass)
{
	account->counts.passed[pass]++;
	hwbp_throttle_charge(account);
}

/* For a hit that has passed any filters, and for a trigger, a finding or `poll`. */
void hwbp_deliver_kept(struct hwbp_account *account, enum hwbp_pass pass,
		       const struct hwbp_hit_info *info, const struct pt_regs *regs);
void hwbp_deliver_by_source(struct hwbp_account *account, enum hwbp_pass pass,
			    const struct hwbp_hit_info *info, const struct pt_regs *regs);

static __always_inline void hwbp_deliver_filtered(struct hwbp_account *account, enum hwbp_pass pass,
						  const struct hwbp_hit_info *info,
						  const struct pt_regs *regs)
{
	if (hwbp_filter_task(account) && hwbp_filter_hit(account, info, regs))
		return hwbp_deliver_kept(account, pass, info, regs);
	account->counts.filtered++;
	hwbp_deliver_count(account, pass);
}

/*
 * Filter, record and count one hit. @regs is from just before or just after the instruction. A port
 * asks the source's is_hit() before the access, and delivers only what that accepts.
 */
static __always_inline void hwbp_deliver(struct hwbp_account *account, enum hwbp_pass pass,
					 const struct hwbp_hit_info *info,
					 const struct pt_regs *regs)
{
	if (unlikely(account->filters & HWBP_FILTER_SOURCE))
		hwbp_deliver_by_source(account, pass, info, regs);
	else if (account->filters)
		hwbp_deliver_filtered(account, pass, info, regs);
	else if (hwbp_wants_info(account))
		hwbp_deliver_kept(account, pass, info, regs);
	else
		hwbp_deliver_count(account, pass);
}

/* The same before an access, with hwbp_rearm_defer(). @info is NULL if it is no hit. */
void hwbp_deliver_deferred(struct hwbp_account *account, const struct hwbp_hit_info *info,
			   const struct pt_regs *regs);

/* Fill in the place of @info: what is watched of @span, as far as a value goes. They overlap. */
static inline void hwbp_hit_locate(struct hwbp_hit_info *info,
				   const struct hwbp_cpu_binding *binding, unsigned long pc,
				   const struct hwbp_span *span)
{
	info->pc = pc;
	info->addr = max(span->addr, binding->addr);
	info->size = min3(span->addr + span->size - info->addr,
			  binding->addr + binding->len - info->addr, (ulong)HWBP_VALUE_MAX);
	info->span_addr = span->addr;
	info->span_size = span->size;
	info->access = span->access;
}

/* Take @size bytes from @offset in the little-endian @words. */
static inline void hwbp_value_extract(struct hwbp_value *value, const u64 *words,
				      unsigned int offset, unsigned int size)
{
	*value = (struct hwbp_value) {};
	if (likely(offset % 8 + size <= 8))
		value->word[0] = words[offset / 8] >> offset % 8 * 8 & ~0ULL >> (8 - size) * 8;
	else
		memcpy(value->word, (const u8 *)words + offset, size);
}

#endif
