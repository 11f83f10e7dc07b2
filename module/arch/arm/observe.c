// SPDX-License-Identifier: GPL-2.0
/*
 * Values come from the registers wherever those tell, since that holds for a device too and
 * whatever other CPUs do. The rest is read from RAM just before and after.
 */
#include "hit/deliver.h"
#include "parts.h"

static void observe_start(struct hwbp_hit_info *info, const struct hwbp_cpu_binding *binding,
			  unsigned long pc, const struct hwbp_span *span)
{
	*info = (struct hwbp_hit_info) {};
	hwbp_hit_locate(info, binding, pc, span);
	info->has_old = hwbp_arch_peek(info->addr, info->size, &info->old);
}

static void observe_complete(struct hwbp_hit_info *info, const union hwbp_data *old,
			     const union hwbp_data *new)
{
	unsigned int offset = info->addr - info->span_addr;

	if (old) {
		hwbp_value_extract(&info->old, old->doublewords, offset, info->size);
		info->has_old = true;
	}
	if (info->access == HWBP_ACCESS_R) {
		info->new = info->old;
		info->has_new = info->has_old;
	} else if (new) {
		hwbp_value_extract(&info->new, new->doublewords, offset, info->size);
		info->has_new = true;
	}
}

void hwbp_observe_defer(struct hwbp_cpu_binding *binding, const struct hwbp_span *span,
			const union hwbp_data *new, const struct pt_regs *regs)
{
	struct hwbp_hit_info info;

	observe_start(&info, binding, regs->ARM_pc, span);
	observe_complete(&info, NULL, new);
	hwbp_deliver_deferred(binding->account, &info, regs);
}

void hwbp_observe_before(struct hwbp_observation *observation, unsigned long pc,
			 const struct hwbp_span *span)
{
	struct hwbp_cpu_binding *binding;

	observation->count = 0;
	hwbp_for_each_binding(binding) {
		struct hwbp_observed *hit = &observation->hits[observation->count];

		if (!hwbp_span_touches(span, binding))
			continue;
		hit->binding = binding;
		hit->detailed = hwbp_wants_info(binding->account);
		hwbp_access_begin(binding);
		if (hit->detailed)
			observe_start(&hit->info, binding, pc, span);
		if (++observation->count == ARRAY_SIZE(observation->hits))
			break;
	}
}

void hwbp_observe_after(struct hwbp_observation *observation, enum hwbp_pass pass,
			unsigned int access, const union hwbp_data *old, const union hwbp_data *new,
			const struct pt_regs *regs)
{
	unsigned int i;

	for (i = 0; i < observation->count; i++) {
		struct hwbp_observed *hit = &observation->hits[i];
		struct hwbp_hit_info *info = &hit->info;

		if (!(access & hit->binding->access)) {
			hwbp_access_cancel(hit->binding);
			hwbp_throttle_charge(hit->binding->account);
		} else if (!hit->detailed) {
			hwbp_deliver_count(hit->binding->account, pass);
		} else {
			info->access = access;
			observe_complete(info, old, new);
			if (!info->has_new)
				info->has_new = hwbp_arch_peek(info->addr, info->size, &info->new);
			hwbp_access_end(hit->binding, info);
			hwbp_deliver(hit->binding->account, pass, info, regs);
		}
	}
}

void hwbp_observe_cancel(const struct hwbp_observation *observation)
{
	unsigned int i;

	for (i = 0; i < observation->count; i++)
		hwbp_access_cancel(observation->hits[i].binding);
}
