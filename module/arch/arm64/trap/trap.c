// SPDX-License-Identifier: GPL-2.0
/* What the arm64 handlers share. */
#include "trap.h"

struct hwbp_trap __percpu *hwbp_traps __read_mostly;

bool hwbp_trap_is_extra_call(struct hwbp_trap *trap, struct perf_event *event,
			     const struct pt_regs *regs)
{
	struct hwbp_extra_calls *extra = &trap->extra;
	bool is_extra = extra->left && extra->fault == counter_arch_bp(event)->trigger &&
			extra->pc == regs->pc;

	extra->left = is_extra ? extra->left - 1 : 0;
	return is_extra;
}

/* As the kernel will find them, when it goes on through the registers. It sees no mask. */
void hwbp_trap_expect_calls(struct hwbp_trap *trap, struct perf_event *event,
			    enum hwbp_access access, const struct pt_regs *regs)
{
	const struct hwbp_installed *installed = this_cpu_ptr(hwbp_installed);
	const enum hwbp_slot_type type = hwbp_type_of(event);
	const unsigned long fault = counter_arch_bp(event)->trigger;
	const unsigned long addr = hwbp_arch_untag(fault);
	const unsigned long granule = round_down(addr, hwbp_granule_of(event));
	unsigned int slot;

	trap->extra = (struct hwbp_extra_calls) { .fault = fault, .pc = regs->pc };
	hwbp_for_each_slot(slot, (installed->ours[type] | installed->guarded[type]) &
				 -(hwbp_slots_of(event) << 1))
		if (installed->events[type][slot]->attr.bp_type & access &&
		    hwbp_read_value(type, slot) == granule &&
		    hwbp_read_ctrl(type, slot) & HWBP_CTRL_BYTE(addr - granule))
			trap->extra.left++;
}

int hwbp_traps_init(void)
{
	unsigned int cpu, i;

	hwbp_traps = alloc_percpu(struct hwbp_trap);
	if (!hwbp_traps)
		return -ENOMEM;
	hwbp_installed = &hwbp_traps->installed;
	hwbp_steps = &hwbp_traps->step;
	for_each_possible_cpu(cpu)
		for (i = 0; i < BIT(HWBP_DECODED_BITS); i++)
			hwbp_insn_decode(0, &per_cpu_ptr(hwbp_traps, cpu)->insns[i]);
	return 0;
}
