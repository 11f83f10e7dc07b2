/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How a port hands a hit on. All of it runs in the handler, and may park the watch.
 *
 * A delivery may queue irq_work. Make it only when the access has retired, or when no interrupt can
 * come before it does. Otherwise defer.
 */
#ifndef HWBP_HIT_DELIVER_H
#define HWBP_HIT_DELIVER_H

#include "filter.h"
#include "throttle.h"
#include "trace.h"
#include "unseen.h"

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

/**
 * hwbp_deliver() - filter, record and count one hit
 * @account: that of the binding that was hit
 * @pass: how the CPU got past the instruction
 * @info: what the instruction did
 * @regs: from just before or just after the instruction at @info->pc
 *
 * A port asks the source's is_hit() before the access, and delivers only what that accepts.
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

/**
 * hwbp_deliver_deferred() - park a watch until the access has retired, and count a gap
 * @account: that of the binding that trapped
 * @info: what the instruction is about to do, or NULL if that is no hit
 * @regs: from just before the instruction
 */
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
