/* SPDX-License-Identifier: GPL-2.0 */
/* How many slots a binding gets, and whose they are. All of it needs the commands lock. */
#ifndef HWBP_SLOT_PLAN_H
#define HWBP_SLOT_PLAN_H

#include "binding.h"

/* Make the zeroed @binding one of those of @source, which has them in @list. */
static inline void hwbp_binding_init(struct hwbp_binding *binding, struct hwbp_source *source,
				     struct list_head *list, const struct hwbp_binding_calls *calls)
{
	binding->source = source;
	binding->calls = calls;
	INIT_LIST_HEAD(&binding->sharers);
	list_add_tail(&binding->source_node, list);
}

/**
 * hwbp_binding_set() - give a binding its bytes, and plan as many slots as it can use
 * @binding: its slots are closed
 * @range: the bytes, and the access to trap
 * @percpu: the address is that of a per-CPU variable
 */
void hwbp_binding_set(struct hwbp_binding *binding, const struct hwbp_span *range, bool percpu);

/* The same for one that has no address yet, and will move to ranges that are aligned as @like. */
void hwbp_binding_set_parked(struct hwbp_binding *binding, const struct hwbp_span *like);

/* Plan at most @most, with masks if that is too few without. Then check its extent. */
void hwbp_binding_plan(struct hwbp_binding *binding, unsigned int most);

/**
 * hwbp_binding_open() - reserve the planned slots from perf; their events start disabled
 * @binding: has a plan
 * @name: what the slot diagnostics call them
 * @all_cpus: see hwbp_slot_open()
 *
 * Context: Without the watches lock.
 * Return: 0 or perf's errno.
 */
int hwbp_binding_open(struct hwbp_binding *binding, const char *name, bool all_cpus);

/* In place of opening: use the slots of @host. Both are fixed, and are on all CPUs. */
void hwbp_binding_join(struct hwbp_binding *binding, struct hwbp_binding *host);

/* Without the watches lock, and once it is off all CPUs. Any sharers keep the slots. */
void hwbp_binding_close(struct hwbp_binding *binding);

/* If it has sharers, the slots now go by this name. */
void hwbp_binding_name_slots(struct hwbp_binding *binding, const char *name);

/* With the watches lock. Do with a slot less, and return that, for the caller to close. */
struct hwbp_slot *hwbp_binding_squeeze(struct hwbp_binding *binding);

/* Its bytes, with those of its sharers. */
struct hwbp_span hwbp_binding_hull(const struct hwbp_binding *binding);

static inline bool hwbp_binding_has_sharers(const struct hwbp_binding *binding)
{
	return !list_empty(&binding->sharers);
}

#define hwbp_for_each_sharer(sharer, binding) \
	list_for_each_entry(sharer, &(binding)->sharers, sharers)

#endif
