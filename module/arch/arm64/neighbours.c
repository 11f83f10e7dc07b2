// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel knows nothing of masks. It takes a masked watchpoint for its first 8 bytes, and gives
 * an exception beyond those to the nearest watchpoint of all. If that is perf's, perf gains a hit,
 * and the kernel steps the access with ours turned off.
 *
 * So while another user's watchpoint could be the nearest, we hide them all: the kernel passes over
 * an event whose type has no R or W. Every exception then comes to us. We decode the access, and
 * hand the others just the hits that are theirs. We do the same for those that have a proxy, which
 * need no hiding.
 */
#include "hit/deliver.h"
#include "kernel/symbol.h"
#include "guard.h"
#include "neighbours.h"
#include "proxy.h"
#include "trap.h"

static void (*kernel_bp_event)(struct perf_event *event, void *regs) __ro_after_init;

static bool neighbours_are_near(const struct hwbp_installed *installed)
{
	struct perf_event *const *events = installed->events[HWBP_SLOT_DATA];
	unsigned int own, other;

	hwbp_for_each_slot(own, installed->masked) {
		const struct hwbp_span block = hwbp_selected_by(events[own]);

		hwbp_for_each_slot(other, installed->foreign[HWBP_SLOT_DATA])
			if (counter_arch_bp(events[other])->address - block.addr < 2 * block.size)
				return true;
	}
	return false;
}

void hwbp_neighbours_review(struct hwbp_installed *installed)
{
	const unsigned long ours = installed->ours[HWBP_SLOT_DATA];
	const unsigned long foreign = installed->foreign[HWBP_SLOT_DATA];
	unsigned int slot;

	installed->hidden = neighbours_are_near(installed) ? foreign : 0;
	hwbp_for_each_slot(slot, ours | foreign) {
		struct perf_event *event = installed->events[HWBP_SLOT_DATA][slot];
		u32 type = counter_arch_bp(event)->ctrl.type;

		/* A read for which the kernel finds no handler would trap for ever. */
		if (installed->hidden)
			type = type << HWBP_TYPE_SHIFT | (ours & BIT(slot) ? HWBP_ACCESS_RW : 0);
		WRITE_ONCE(event->attr.bp_type, type);
	}
}

unsigned long hwbp_neighbours_touched(const struct hwbp_intent *intent)
{
	const struct hwbp_installed *installed = this_cpu_ptr(hwbp_installed);
	unsigned long touched = 0;
	unsigned int slot;

	hwbp_for_each_slot(slot, hwbp_neighbours_served())
		if (hwbp_intent_sets_off(intent, installed->events[HWBP_SLOT_DATA][slot]))
			touched |= BIT(slot);
	return touched;
}

unsigned long hwbp_neighbours_trapping(unsigned long slots, enum hwbp_access access)
{
	const struct hwbp_installed *installed = this_cpu_ptr(hwbp_installed);
	unsigned int slot;

	hwbp_for_each_slot(slot, slots)
		if (!(installed->events[HWBP_SLOT_DATA][slot]->hw.info.ctrl.type & access))
			slots &= ~BIT(slot);
	return slots;
}

static void neighbours_hand_hit(enum hwbp_slot_type type, unsigned long slots, struct pt_regs *regs)
{
	const struct hwbp_installed *installed = this_cpu_ptr(hwbp_installed);
	unsigned int slot;

	hwbp_for_each_slot(slot, slots) {
		struct perf_event *event = hwbp_behind_proxy(installed->events[type][slot]);

		/* An earlier handler may have taken it away. */
		if (!event)
			continue;
		counter_arch_bp(event)->trigger = hwbp_selected_by(event).addr;
		kernel_bp_event(event, regs);
	}
}

void hwbp_neighbours_tell(enum hwbp_slot_type type, unsigned long slots, struct pt_regs *regs)
{
	if (slots & raw_cpu_read(hwbp_installed->guarded[type]))
		__this_cpu_inc(hwbp_guard_counts.hits);
	neighbours_hand_hit(type, slots, regs);
}

void hwbp_neighbours_yield(enum hwbp_slot_type type, unsigned long slots, struct pt_regs *regs)
{
	struct hwbp_cpu_binding *binding;

	if (slots & raw_cpu_read(hwbp_installed->guarded[type])) {
		__this_cpu_inc(hwbp_guard_counts.unguarded);
		neighbours_hand_hit(type, slots, regs);
		hwbp_step_begin_kernel(&this_cpu_ptr(hwbp_traps)->step, type, regs);
	} else if (slots) {
		/* With no mask they are revealed, and the kernel serves the next exception. */
		hwbp_for_each_binding(binding)
			if (binding->live && binding->shared->masked)
				hwbp_deliver_deferred(binding->account, NULL, regs);
	}
}

int hwbp_neighbours_init(void)
{
	kernel_bp_event = hwbp_needed_function("perf_bp_event");
	return kernel_bp_event ? 0 : -ENOENT;
}
