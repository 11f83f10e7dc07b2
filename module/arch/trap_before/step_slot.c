// SPDX-License-Identifier: GPL-2.0
/*
 * Getting the step slot from perf, and proving it. With nodebugmon, an OS lock or an external
 * debugger the registration succeeds and nothing fires, and a step would mask interrupts for good.
 */
#include <linux/sched/clock.h>
#include "kernel/locks.h"
#include "program.h"

#define PROOF_ROUNDS	16

DEFINE_PER_CPU(enum hwbp_step_slot_state, hwbp_step_slot_state);

static bool (*slot_fires)(void);

/* The quickest round of its proof. A board may mix big cores with little ones. */
static DEFINE_PER_CPU(u32, trap_ns);

static struct hwbp_slot step_slot = {
	.use = HWBP_SLOT_FOR_STEP,
	.name = "step",
	.first = { .size = HW_BREAKPOINT_LEN_4, .access = HWBP_ACCESS_X },
};

static void slot_prove(void *unused)
{
	u64 quickest = NSEC_PER_MSEC;
	unsigned int round;

	for (round = 0; round < PROOF_ROUNDS; round++) {
		u64 start = local_clock();

		if (!slot_fires()) {
			this_cpu_write(hwbp_step_slot_state, HWBP_STEP_SLOT_DEAF);
			return;
		}
		quickest = min(quickest, local_clock() - start);
	}
	this_cpu_write(trap_ns, quickest ?: 1);
	this_cpu_write(hwbp_step_slot_state, HWBP_STEP_SLOT_READY);
}

/* Without a step slot, whatever cannot be emulated is deferred. */
void hwbp_step_slot_get(unsigned int cpu)
{
	struct perf_event *event;

	if (per_cpu(hwbp_step_slot_state, cpu) == HWBP_STEP_SLOT_READY)
		return;
	event = hwbp_slot_fill(&step_slot, cpu);
	if (IS_ERR(event))
		return;
	hwbp_event_switch(event, true);
	smp_call_function_single(cpu, slot_prove, NULL, true);
}

/* This runs on @cpu, and so not during a step. */
void hwbp_step_slot_put(unsigned int cpu)
{
	WRITE_ONCE(per_cpu(hwbp_step_slot_state, cpu), HWBP_STEP_SLOT_NONE);
	hwbp_slot_drop(&step_slot, cpu);
}

void hwbp_step_slots_get(void)
{
	unsigned int cpu;

	guard(hwbp_hotplug)();
	for_each_cpu(cpu, &hwbp_cpus)
		hwbp_step_slot_get(cpu);
}

u32 hwbp_arch_trap_ns(void)
{
	return this_cpu_read(trap_ns);
}

const char *hwbp_step_slot_trouble(void)
{
	const char *trouble = NULL;
	unsigned int cpu;

	guard(hwbp_hotplug)();
	for_each_cpu(cpu, &hwbp_cpus) {
		enum hwbp_step_slot_state state = per_cpu(hwbp_step_slot_state, cpu);

		if (state == HWBP_STEP_SLOT_DEAF)
			trouble = "no breakpoint fires: nodebugmon, an OS lock or a debugger";
		else if (state == HWBP_STEP_SLOT_NONE && !trouble)
			trouble = "no spare breakpoint slot: free one, then write 1 here";
	}
	return trouble;
}

int hwbp_step_slot_init(unsigned long parking, perf_overflow_handler_t handler, bool (*fires)(void))
{
	slot_fires = fires;
	step_slot.first.addr = parking;
	step_slot.handler = handler;
	return hwbp_slot_open(&step_slot, false);
}

void hwbp_step_slot_exit(void)
{
	hwbp_slot_close(&step_slot);
}
