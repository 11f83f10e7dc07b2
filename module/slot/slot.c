// SPDX-License-Identifier: GPL-2.0
/* Reserving slots from perf. */
#include <linux/idr.h>
#include <linux/module.h>
#include <linux/smp.h>
#include "kernel/alloc.h"
#include "kernel/arch.h"
#include "kernel/locks.h"
#include "slot.h"

static DEFINE_IDA(slot_numbers);

static void slot_attr(const struct hwbp_slot *slot, unsigned long addr,
		      struct perf_event_attr *attr)
{
	/* This gives a period of 1 and no exclusions. A callback that perf skips is a hang. */
	hw_breakpoint_init(attr);
	attr->bp_addr = addr;
	attr->bp_len = slot->first.size;
	attr->bp_type = slot->first.access;
	attr->disabled = 1;
}

int hwbp_slot_open(struct hwbp_slot *slot, bool all_cpus)
{
	struct perf_event * __percpu *events;
	struct perf_event_attr attr;
	int number = ida_alloc(&slot_numbers, HWBP_GFP);

	if (number < 0)
		return number;
	slot->number = number;
	slot->cpus_generation = READ_ONCE(hwbp_cpus_generation);
	slot_attr(slot, slot->first.addr, &attr);

	/*
	 * A wide breakpoint has one address, and fails for want of a slot on any CPU, wanted or
	 * not. Where that will not do, start with its array empty.
	 */
	if (!all_cpus || slot->percpu)
		events = alloc_percpu_gfp(struct perf_event *, HWBP_GFP_PERCPU);
	else
		events = register_wide_hw_breakpoint(&attr, slot->handler, slot);
	if (IS_ERR_OR_NULL((void __force *)events)) {
		ida_free(&slot_numbers, number);
		return PTR_ERR((void __force *)events) ?: -ENOMEM;
	}
	slot->events = events;
	return 0;
}

void hwbp_slot_settle(struct hwbp_slot *slot)
{
	bool stale = slot->cpus_generation != READ_ONCE(hwbp_cpus_generation);
	unsigned int cpu;

	/* The event of a CPU that has been offline is dead for good, but keeps its slot. */
	for_each_possible_cpu(cpu)
		if (stale || !cpumask_test_cpu(cpu, &hwbp_cpus))
			hwbp_slot_drop(slot, cpu);
}

struct perf_event *hwbp_slot_fill(struct hwbp_slot *slot, unsigned int cpu)
{
	struct perf_event **entry = per_cpu_ptr(slot->events, cpu);
	unsigned long addr = slot->first.addr;
	struct perf_event_attr attr;
	struct perf_event *event;

	if (*entry)
		return *entry;
	if (slot->percpu)
		addr = (unsigned long)per_cpu_ptr((void __percpu *)addr, cpu);
	slot_attr(slot, addr, &attr);
	event = perf_event_create_kernel_counter(&attr, cpu, NULL, slot->handler, slot);
	if (!IS_ERR(event))
		*entry = event;
	return event;
}

static int event_enable(void *event)
{
	perf_event_enable(event);
	return 0;
}

static int event_disable(void *event)
{
	perf_event_disable(event);
	return 0;
}

/*
 * perf switches another CPU's event by IPI, and an enable renumbers all of that CPU's slots. The
 * kernel does not survive that in the middle of its search for a hit's slot. A task on that CPU
 * never runs there.
 */
void hwbp_event_switch(struct perf_event *event, bool on)
{
	int (*change)(void *event) = on ? event_enable : event_disable;

	if (!HWBP_ARCH_SEARCH_IS_OPEN || smp_call_on_cpu(event->cpu, change, event, false))
		change(event);
}

void hwbp_slot_drop(struct hwbp_slot *slot, unsigned int cpu)
{
	struct perf_event **entry = per_cpu_ptr(slot->events, cpu);

	unregister_hw_breakpoint(*entry);
	*entry = NULL;
}

void hwbp_slot_close(struct hwbp_slot *slot)
{
	if (!slot->events)
		return;
	unregister_wide_hw_breakpoint(slot->events);
	ida_free(&slot_numbers, slot->number);
	slot->events = NULL;
}

bool hwbp_is_own_handler(perf_overflow_handler_t handler)
{
	return within_module((unsigned long)handler, THIS_MODULE);
}

const struct hwbp_slot *hwbp_slot_of(const struct perf_event *event)
{
	const struct hwbp_slot *slot = event->overflow_handler_context;

	lockdep_assert_held(&event->ctx->lock);
	/* The events with which the slot diagnostics look around have no context. */
	return hwbp_is_own_handler(event->overflow_handler) ? slot : NULL;
}
