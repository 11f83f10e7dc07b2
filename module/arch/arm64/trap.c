// SPDX-License-Identifier: GPL-2.0
/* What the arm64 handlers share. */
#include "trap.h"

struct hwbp_trap __percpu *hwbp_traps __read_mostly;

unsigned long hwbp_intent_slots(const struct hwbp_intent *intent)
{
	unsigned long slots = 0;
	unsigned int i;

	for (i = 0; i < intent->nr_spans; i++) {
		const struct hwbp_span *span = &intent->spans[i];

		if (span->size && span->addr & BIT(55))
			slots |= hwbp_watchpoints_near(this_cpu_ptr(hwbp_installed), span->addr,
						       span->size);
	}
	return slots;
}

/* As the kernel will find them, when it goes on through the registers. It sees no mask. */
void hwbp_trap_expect_echoes(struct hwbp_trap *trap, struct perf_event *event,
			     enum hwbp_access access, const struct pt_regs *regs)
{
	const struct hwbp_installed *installed = this_cpu_ptr(hwbp_installed);
	const enum hwbp_slot_type type = hwbp_type_of(event);
	const unsigned long trigger = counter_arch_bp(event)->trigger;
	const unsigned long addr = hwbp_arch_untag(trigger);
	const unsigned long granule = round_down(addr, hwbp_granule_of(event));
	unsigned int slot;

	trap->echo = (struct hwbp_echo) { .trigger = trigger, .pc = regs->pc };
	hwbp_for_each_slot(slot, (installed->ours[type] | installed->guarded[type]) &
				 -(hwbp_slots_of(event) << 1))
		if (installed->events[type][slot]->attr.bp_type & access &&
		    hwbp_read_value(type, slot) == granule &&
		    hwbp_read_ctrl(type, slot) & HWBP_CTRL_BYTE(addr - granule))
			trap->echo.left++;
}

int hwbp_traps_init(void)
{
	unsigned int cpu, i;

	hwbp_traps = alloc_percpu(struct hwbp_trap);
	if (!hwbp_traps)
		return -ENOMEM;

	for_each_possible_cpu(cpu)
		for (i = 0; i < BIT(HWBP_DECODED_BITS); i++)
			hwbp_insn_decode(0, &per_cpu_ptr(hwbp_traps, cpu)->decoded[i]);
	return 0;
}

void hwbp_traps_exit(void)
{
	free_percpu(hwbp_traps);
}
