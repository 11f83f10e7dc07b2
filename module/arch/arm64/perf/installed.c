// SPDX-License-Identifier: GPL-2.0
/*
 * Which event has which register. perf installs all of a CPU's breakpoints again whenever it
 * enables one, under new numbers, and from a copy that has no room for a mask. So we note each
 * number, and put the mask back.
 *
 * What was installed before we came is installed again when our first event is enabled, unless
 * it is in the group of another PMU's event.
 */
#include "kernel/pmu_hook.h"
#include "installed.h"

struct hwbp_installed __percpu *hwbp_installed __ro_after_init;
const struct hwbp_handlers *hwbp_handlers __ro_after_init;

static __always_inline u32 installed_ctrl(const struct perf_event *event)
{
	const struct arch_hw_breakpoint_ctrl ctrl = event->hw.info.ctrl;
	const struct hwbp_slot *slot = event->overflow_handler_context;
	const bool in_user = event->overflow_handler == hwbp_handlers->watch[HWBP_SLOT_DATA] &&
			     slot->in_user;

	return encode_ctrl_reg(ctrl) | hwbp_ctrl_order(ctrl) << HWBP_CTRL_MASK_SHIFT |
	       (in_user ? HWBP_CTRL_EL0 : 0);
}

static bool installed_others_are_near(const struct hwbp_installed *installed)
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

/*
 * The kernel takes a masked watchpoint for its first 8 bytes, and gives an exception beyond those
 * to the nearest watchpoint of all. If that is perf's, perf gains a hit, and the kernel steps the
 * access with ours turned off. So while another user's could be the nearest, hide them all: the
 * kernel passes over an event whose type has no R or W. Every exception then comes to us.
 */
static void installed_hide(struct hwbp_installed *installed)
{
	const unsigned long ours = installed->ours[HWBP_SLOT_DATA];
	const unsigned long foreign = installed->foreign[HWBP_SLOT_DATA];
	unsigned int slot;

	installed->hidden = installed_others_are_near(installed) ? foreign : 0;
	hwbp_for_each_slot(slot, ours | foreign) {
		struct perf_event *event = installed->events[HWBP_SLOT_DATA][slot];
		u32 type = counter_arch_bp(event)->ctrl.type;

		/* A read for which the kernel finds no handler would trap for ever. */
		if (installed->hidden)
			type = type << HWBP_TYPE_SHIFT | (ours & BIT(slot) ? HWBP_ACCESS_RW : 0);
		WRITE_ONCE(event->attr.bp_type, type);
	}
}

static void installed_review(struct perf_event *event)
{
	struct hwbp_installed *installed = this_cpu_ptr(hwbp_installed);

	installed->masked &= ~hwbp_slots_of(event);
	if (hwbp_ctrl_order(counter_arch_bp(event)->ctrl))
		installed->masked |= hwbp_slots_of(event);
	if (installed->foreign[HWBP_SLOT_DATA])
		installed_hide(installed);
	else if (installed->ours[HWBP_SLOT_DATA] & hwbp_slots_of(event))
		WRITE_ONCE(event->attr.bp_type, counter_arch_bp(event)->ctrl.type);
}

void hwbp_slots_write(struct perf_event *event, unsigned long slots)
{
	const struct arch_hw_breakpoint *info = counter_arch_bp(event);
	const enum hwbp_slot_type type = hwbp_type_of(event);
	const unsigned int slot = __ffs(slots);

	hwbp_write_value(type, slot, info->address);
	hwbp_write_ctrl(type, slot, (installed_ctrl(event) & ~HWBP_CTRL_ENABLE) |
				    (hwbp_read_ctrl(type, slot) & HWBP_CTRL_ENABLE));
	if (type == HWBP_SLOT_DATA) {
		raw_cpu_inc(hwbp_installed->changes);
		if (unlikely(hwbp_ctrl_order(info->ctrl) || raw_cpu_read(hwbp_installed->masked) ||
			     info->ctrl.type != event->attr.bp_type))
			installed_review(event);
	}
	isb();
}

/* Returns the register of @event as a set, which is empty if perf has yet to install it. */
static __always_inline unsigned long installed_shift(struct perf_event *event, unsigned long addr,
						     enum hwbp_slot_type type, unsigned long value)
{
	const unsigned long slots = hwbp_slots_of(event);

	if (addr)
		event->attr.bp_addr = addr;
	else
		value = hwbp_parking_of(event);
	counter_arch_bp(event)->address = value;
	if (slots)
		hwbp_write_value(type, __ffs(slots), value);
	return slots;
}

void hwbp_arch_shift(struct hwbp_cpu_binding *binding)
{
	const unsigned long addr = binding->addr, first = round_down(addr, HWBP_WATCH_GRANULE);
	unsigned long value = first, own = 0;
	struct hwbp_installed *installed;
	unsigned int i;

	binding->live = addr;
	if (binding->access == HWBP_ACCESS_X) {
		installed_shift(binding->events[0], addr, HWBP_SLOT_CODE, addr);
		isb();
		return;
	}
	for (i = 0; i < binding->nr_pieces; i++, value += HWBP_WATCH_GRANULE)
		own |= installed_shift(binding->events[i], addr ? max(addr, value) : 0,
				       HWBP_SLOT_DATA, value);
	isb();
	/* One look at the registers now spares the first hit a search. */
	installed = this_cpu_ptr(hwbp_installed);
	installed->changes++;
	if (addr && binding->port.is_plain && !installed->masked &&
	    __hwbp_watchpoints_within(first, value - 1) == own)
		binding->port.alone_at = installed->changes;
}

bool hwbp_slot_restore_mask(struct perf_event *event, unsigned int slot)
{
	const u32 ctrl = hwbp_read_wcr(slot);
	const u32 wrong = (ctrl ^ installed_ctrl(event)) & (HWBP_CTRL_MASK | HWBP_CTRL_EL0);

	if (wrong)
		hwbp_write_wcr(slot, ctrl ^ wrong);
	return wrong;
}

bool hwbp_slot_mend(struct perf_event *event, unsigned int slot)
{
	enum hwbp_slot_type type = hwbp_type_of(event);
	bool was_off = hwbp_set_enabled(type, slot, true);

	if (type == HWBP_SLOT_CODE || hwbp_slots_of(event) != BIT(slot))
		return was_off;
	return hwbp_slot_restore_mask(event, slot) || was_off;
}

static void installed_note(struct perf_event *event, enum hwbp_slot_type type, unsigned int slot)
{
	struct hwbp_installed *installed = this_cpu_ptr(hwbp_installed);

	installed->changes++;
	installed->events[type][slot] = event;
	event->pmu_private = (void *)BIT(slot);
	if (event->overflow_handler == hwbp_handlers->watch[type])
		installed->ours[type] |= BIT(slot);
	else if (event->overflow_handler == hwbp_handlers->proxy[type])
		installed->guarded[type] |= BIT(slot);
	else if (event->overflow_handler != hwbp_handlers->step)
		installed->foreign[type] |= BIT(slot);
	if (type == HWBP_SLOT_DATA) {
		hwbp_slot_restore_mask(event, slot);
		installed_review(event);
	}
}

static void installed_forget(struct perf_event *event, enum hwbp_slot_type type)
{
	struct hwbp_installed *installed = this_cpu_ptr(hwbp_installed);
	unsigned long slots = hwbp_slots_of(event);

	event->pmu_private = NULL;
	/* The number may be from an earlier load of hwbp. */
	if (!slots || installed->events[type][__ffs(slots)] != event)
		return;
	installed->events[type][__ffs(slots)] = NULL;
	installed->ours[type] &= ~slots;
	installed->foreign[type] &= ~slots;
	installed->guarded[type] &= ~slots;
	if (type == HWBP_SLOT_DATA) {
		WRITE_ONCE(event->attr.bp_type, counter_arch_bp(event)->ctrl.type);
		installed->masked &= ~slots;
		installed_hide(installed);
	}
}

int hwbp_installed_add(struct perf_event *event, int flags)
{
	const enum hwbp_slot_type type = hwbp_type_of(event);
	unsigned long slots = hwbp_slots_within(type, 0, ULONG_MAX);
	int ret = hwbp_pmu_real.add(event, flags);

	isb();
	slots = hwbp_slots_within(type, 0, ULONG_MAX) & ~slots;
	if (slots)
		installed_note(event, type, __ffs(slots));
	isb();
	return ret;
}

void hwbp_installed_del(struct perf_event *event, int flags)
{
	installed_forget(event, hwbp_type_of(event));
	hwbp_pmu_real.del(event, flags);
	isb();
}
