/* SPDX-License-Identifier: GPL-2.0 */
/* A slot: one debug register on each of a set of CPUs, reserved from perf. */
#ifndef HWBP_SLOT_SLOT_H
#define HWBP_SLOT_SLOT_H

#include <linux/hw_breakpoint.h>
#include "syntax/spec.h"

enum hwbp_slot_use { HWBP_SLOT_FOR_WATCH, HWBP_SLOT_FOR_STEP };

/**
 * struct hwbp_slot - a reservation, and the context of its perf events
 * @bindings: one that it serves, for the handler; NULL for the step slot
 * @use: what it is for
 * @name: what the `slots` file calls it
 * @sharers: how many more bindings it serves
 * @handler: the port's
 * @first: what perf is asked for. hwbp_arch_program() may point it elsewhere
 * @percpu: @first has a per-CPU pointer
 * @in_user: it is to be pointed at user space
 * @events: changes only in a hotplug callback, or under the commands and hotplug locks
 * @number: that no other open slot has
 * @cpus_generation: when it was opened
 */
struct hwbp_slot {
	struct hwbp_cpu_binding __percpu *bindings;
	enum hwbp_slot_use use;
	char name[HWBP_NAME_SIZE];
	unsigned int sharers;
	perf_overflow_handler_t handler;
	struct hwbp_span first;
	bool percpu, in_user;

	struct perf_event * __percpu *events;
	unsigned int number;
	unsigned int cpus_generation;
};

/*
 * Opening takes the hotplug lock itself, so CPUs may come and go before the caller has it. Then
 * the caller settles the slot, and fills it on each CPU that it wants: mostly a no-op. All events
 * start disabled.
 */
int hwbp_slot_open(struct hwbp_slot *slot, bool all_cpus);
void hwbp_slot_settle(struct hwbp_slot *slot);
struct perf_event *hwbp_slot_fill(struct hwbp_slot *slot, unsigned int cpu);
void hwbp_slot_drop(struct hwbp_slot *slot, unsigned int cpu);
void hwbp_slot_close(struct hwbp_slot *slot);

/* Enable or disable a slot's event. Its CPU must stay online. */
void hwbp_event_switch(struct perf_event *event, bool on);

/*
 * Is @event one of hwbp's? It must be on its context's list, with the context's lock held, and
 * the slot may be used only as long. Any context.
 */
const struct hwbp_slot *hwbp_slot_of(const struct perf_event *event);
bool hwbp_is_own_handler(perf_overflow_handler_t handler);

/* While a watch comes or goes, its events exist and have no register. */
static inline bool hwbp_event_is_installed(const struct perf_event *event)
{
	return event->state == PERF_EVENT_STATE_ACTIVE;
}

#endif
