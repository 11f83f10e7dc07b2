// SPDX-License-Identifier: GPL-2.0
/*
 * Other users' slots whose exceptions come to us, as they are hidden or have a proxy. We decode the
 * access, and hand each of them just the hits that are its own.
 */
#include "hit/deliver.h"
#include "perf.h"

DEFINE_PER_CPU(struct hwbp_guard_counts, hwbp_guard_counts);

static void (*kernel_bp_event)(struct perf_event *event, void *regs) __ro_after_init;

unsigned long hwbp_others_hit(const struct hwbp_decoded *decoded)
{
	const struct hwbp_installed *installed = this_cpu_ptr(hwbp_installed);
	unsigned long hit = 0;
	unsigned int slot;

	hwbp_for_each_slot(slot, hwbp_others_served(installed))
		if (hwbp_decoded_sets_off(decoded, installed->events[HWBP_SLOT_DATA][slot]))
			hit |= BIT(slot);
	return hit;
}

unsigned long hwbp_others_trapping(unsigned long slots, enum hwbp_access access)
{
	const struct hwbp_installed *installed = this_cpu_ptr(hwbp_installed);
	unsigned int slot;

	hwbp_for_each_slot(slot, slots)
		if (!(installed->events[HWBP_SLOT_DATA][slot]->hw.info.ctrl.type & access))
			slots &= ~BIT(slot);
	return slots;
}

static void others_hand_hit(enum hwbp_slot_type type, unsigned long slots, struct pt_regs *regs)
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

void hwbp_others_report(enum hwbp_slot_type type, unsigned long slots, struct pt_regs *regs)
{
	if (slots & raw_cpu_read(hwbp_installed->guarded[type]))
		__this_cpu_inc(hwbp_guard_counts.hits);
	others_hand_hit(type, slots, regs);
}

void hwbp_others_yield(enum hwbp_slot_type type, unsigned long slots, struct pt_regs *regs)
{
	const unsigned long guarded = raw_cpu_read(hwbp_installed->guarded[type]);
	struct hwbp_cpu_binding *binding;

	if (slots & guarded) {
		__this_cpu_inc(hwbp_guard_counts.unguarded);
		others_hand_hit(type, slots, regs);
		hwbp_step_begin_kernel(type, guarded, regs);
	} else if (slots) {
		/* With no mask nobody is hidden, and the kernel serves the next exception. */
		hwbp_for_each_binding(binding)
			if (binding->live && binding->shared->masked)
				hwbp_deliver_deferred(binding->account, NULL, regs);
	}
}

int hwbp_others_init(void)
{
	kernel_bp_event = hwbp_needed_function("perf_bp_event");
	return kernel_bp_event ? 0 : -ENOENT;
}
