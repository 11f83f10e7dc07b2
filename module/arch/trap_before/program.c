// SPDX-License-Identifier: GPL-2.0
/* Writing and auditing a slot, on arm and arm64, whose installed.h have the same functions. */
#include "installed.h"
#include "program.h"

unsigned int hwbp_arch_slot_count(enum hwbp_slot_type type)
{
	return hwbp_slot_counts[type];
}

/* ctrl.len has a bit for each byte, and ctrl.type the bits of HWBP_ACCESS_RW. */
struct hwbp_span hwbp_arch_slot_read(enum hwbp_slot_type type, unsigned int slot)
{
	const u32 raw = hwbp_regs_are_readable() ? hwbp_read_ctrl(type, slot) : 0;
	const unsigned int order = HWBP_HAS_MASKS && type == HWBP_SLOT_DATA ? raw >> 24 & 31 : 0;
	struct arch_hw_breakpoint_ctrl ctrl;

	decode_ctrl_reg(raw, &ctrl);
	if (!ctrl.enabled || !ctrl.len || raw & HWBP_CTRL_UNSEEN)
		return (struct hwbp_span) {};
	return (struct hwbp_span) {
		hwbp_read_value(type, slot) + __ffs(ctrl.len),
		order ? BIT(order) : hweight8(ctrl.len),
		type == HWBP_SLOT_CODE ? HWBP_ACCESS_X : ctrl.type
	};
}

unsigned long hwbp_slots_like(struct perf_event *event, unsigned long addr)
{
	enum hwbp_slot_type type = hwbp_type_of(event);
	unsigned long there = hwbp_slots_within(type, addr, addr), slots = 0;
	u32 ctrl = encode_ctrl_reg(counter_arch_bp(event)->ctrl);
	unsigned int slot;

	hwbp_for_each_slot(slot, there)
		if (hwbp_ctrls_are_alike(hwbp_read_ctrl(type, slot), ctrl))
			slots |= BIT(slot);
	return slots;
}

void hwbp_arch_program(struct perf_event *event, unsigned long addr, unsigned int len,
		       enum hwbp_access access)
{
	struct arch_hw_breakpoint *info = counter_arch_bp(event);
	struct arch_hw_breakpoint_ctrl ctrl = info->ctrl;
	unsigned long value, slots;

	hwbp_ctrl_order(ctrl) = 0;
	if (!len) {
		value = hwbp_parking_of(event);
	} else if (HWBP_HAS_MASKS && unlikely(len > HWBP_COVER_GRANULE)) {
		value = addr;
		ctrl.len = ARM_BREAKPOINT_LEN_8;
		hwbp_ctrl_order(ctrl) = __ffs(len);
	} else {
		value = round_down(addr, hwbp_granule_of(event));
		ctrl.len = (BIT(len) - 1) << (addr - value);
	}
	if (len)
		ctrl.type = access & HWBP_ACCESS_RW;
	if (info->address == value && !memcmp(&info->ctrl, &ctrl, sizeof(ctrl)))
		return;
	slots = hwbp_slots_of(event);
	info->address = value;
	info->ctrl = ctrl;
	if (slots)
		hwbp_slots_write(event, slots);
}

enum hwbp_health hwbp_arch_audit(struct hwbp_cpu_binding *binding)
{
	enum hwbp_health health = HWBP_HEALTH_GOOD;
	unsigned int i, slot;

	hwbp_step_abandon();
	if (hwbp_step_slot_is(HWBP_STEP_SLOT_DEAF) || !hwbp_debug_is_on())
		return HWBP_HEALTH_DEAD;
	for (i = 0; i < binding->nr_events; i++) {
		struct perf_event *event = binding->events[i];
		unsigned long slots = hwbp_slots_like(event, counter_arch_bp(event)->address);

		if (!slots)
			return HWBP_HEALTH_DEAD;
		hwbp_for_each_slot(slot, slots)
			if (hwbp_slot_mend(event, slot))
				health = HWBP_HEALTH_REPAIRED;
	}
	isb();
	return health;
}
