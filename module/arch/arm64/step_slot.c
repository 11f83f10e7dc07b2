// SPDX-License-Identifier: GPL-2.0
/*
 * Getting the step slot from perf, and proving it. With nodebugmon, an OS lock or an external
 * debugger the registration succeeds and nothing fires, and a step would mask interrupts for good.
 */
#include <linux/cpu.h>
#include <linux/sched/clock.h>

#include "../../hotplug.h"
#include "step_slot.h"
#include "trap.h"

#define PROOF_ROUNDS	16

/* The quickest round of any proof. Written under the hotplug lock. */
static u64 trap_ns;

static void step_slot_handler(struct perf_event *event, struct perf_sample_data *data,
			      struct pt_regs *regs)
{
	hwbp_step_arrive(&this_cpu_ptr(hwbp_traps)->step, regs);
}

static struct hwbp_claim step_claim = {
	.use = HWBP_CLAIM_STEP,
	.name = "step",
	.handler = step_slot_handler,
	.len = HWBP_INSN_SIZE,
	.access = HWBP_ACCESS_X,
};

static void step_slot_prove(void *unused)
{
	struct hwbp_trap *trap = this_cpu_ptr(hwbp_traps);
	unsigned int round;

	for (round = 0; round < PROOF_ROUNDS; round++) {
		u64 start = local_clock(), ns;

		trap->deaf = !hwbp_step_try(&trap->step);
		if (trap->deaf)
			return;
		ns = max_t(u64, local_clock() - start, 1);
		if (!trap_ns || ns < trap_ns)
			WRITE_ONCE(trap_ns, ns);
	}
	trap->step.has_slot = true;
}

/* Without a step slot, whatever cannot be emulated is deferred. */
static void step_slot_get(unsigned int cpu)
{
	struct perf_event *event;

	if (per_cpu_ptr(hwbp_traps, cpu)->step.has_slot)
		return;

	event = hwbp_claim_fill(&step_claim, cpu);
	if (IS_ERR(event))
		return;
	perf_event_enable(event);
	smp_call_function_single(cpu, step_slot_prove, NULL, true);
}

/* DC ZVA clears blocks of this many words. */
static unsigned int step_slot_zva_size(void)
{
	return sizeof(u32) << (read_sysreg(dczid_el0) & GENMASK(3, 0));
}

void hwbp_arch_cpu_up(unsigned int cpu)
{
	struct hwbp_trap *trap = per_cpu_ptr(hwbp_traps, cpu);

	trap->zva_size = step_slot_zva_size();
	trap->deaf = false;
	step_slot_get(cpu);
}

/* This runs on @cpu, and so not during a step. */
void hwbp_arch_cpu_down(unsigned int cpu)
{
	WRITE_ONCE(per_cpu_ptr(hwbp_traps, cpu)->step.has_slot, false);
	hwbp_claim_drop(&step_claim, cpu);
}

void hwbp_arch_prepare(void)
{
	unsigned int cpu;

	cpus_read_lock();
	for_each_cpu(cpu, hwbp_cpus())
		step_slot_get(cpu);
	cpus_read_unlock();
}

u64 hwbp_arch_trap_ns(void)
{
	return READ_ONCE(trap_ns);
}

const char *hwbp_step_slot_trouble(void)
{
	const char *trouble = NULL;
	unsigned int cpu;

	cpus_read_lock();
	for_each_cpu(cpu, hwbp_cpus()) {
		const struct hwbp_trap *trap = per_cpu_ptr(hwbp_traps, cpu);

		if (trap->deaf)
			trouble = "no breakpoint fires: nodebugmon, an OS lock or a debugger";
		else if (!trap->step.has_slot && !trouble)
			trouble = "no spare breakpoint slot: free one, then write 1 here";
	}
	cpus_read_unlock();
	return trouble;
}

int hwbp_step_slot_init(void)
{
	step_claim.addr = hwbp_step_parking();
	return hwbp_claim_open(&step_claim, false);
}

void hwbp_step_slot_exit(void)
{
	hwbp_claim_close(&step_claim);
}
