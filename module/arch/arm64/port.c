// SPDX-License-Identifier: GPL-2.0
/*
 * How a watch maps to arm64's debug registers, and the order of loading. Each folder of the port
 * uses only those below it:
 *
 *	trap/	the handlers
 *	perf/	all that changes perf's own structures
 *	pass/	getting past a hit: emulation, the step, and what the access did
 *	cpu/	registers, the MMU, stacks
 *	insn/	what an instruction means; pure code
 */
#include "kernel/places.h"
#include "kernel/tracepoints.h"
#include "cpu/memory.h"
#include "trap/trap.h"

#ifdef CONFIG_STACKPROTECTOR
#define HWBP_TASK_CANARY	offsetof(struct task_struct, stack_canary)
#else
#define HWBP_TASK_CANARY	0
#endif

static const struct hwbp_handlers port_handlers = {
	.watch[HWBP_SLOT_CODE] = hwbp_breakpoint_handler,
	.watch[HWBP_SLOT_DATA] = hwbp_watchpoint_handler,
	.proxy[HWBP_SLOT_CODE] = hwbp_breakpoint_proxy_handler,
	.proxy[HWBP_SLOT_DATA] = hwbp_watchpoint_proxy_handler,
	.step = hwbp_step_handler,
};

perf_overflow_handler_t hwbp_arch_handler(enum hwbp_access access)
{
	return access == HWBP_ACCESS_X ? hwbp_breakpoint_handler : hwbp_watchpoint_handler;
}

void hwbp_arch_bind(struct hwbp_cpu_binding *binding)
{
	const struct hwbp_binding *shared = binding->shared;
	const enum hwbp_rearm rearm = binding->account->rule->spec->rearm;
	const struct hwbp_span first = {
		hwbp_binding_addr(shared, smp_processor_id()), shared->len
	};

	raw_cpu_inc(hwbp_installed->changes);
	/* Exception entry changes some of the kernel's per-CPU state, and changes it back. */
	binding->port.may_emulate = rearm == HWBP_REARM_AUTO && !hwbp_covers_kernel_percpu(&first);
	binding->port.is_plain = binding->port.may_emulate && !binding->is_trigger &&
				 !shared->in_user;
}

bool hwbp_arch_find_prologue(unsigned long function, bool canary, struct hwbp_prologue *prologue)
{
	struct hwbp_insn store = { .rn = HWBP_REG_SP };
	struct hwbp_irqflags irqflags;
	unsigned long end;

	hwbp_exceptions_off(&irqflags);
	if (canary) {
		end = hwbp_canary_store(function, hwbp_memory_fetch, HWBP_TASK_CANARY, &store);
		end += end ? HWBP_INSN_SIZE : 0;
	} else {
		end = hwbp_prologue_end(function, hwbp_memory_fetch);
	}
	hwbp_exceptions_restore(&irqflags);
	prologue->end = end;
	prologue->from_fp = store.rn == HWBP_REG_FP;
	prologue->offset = store.offset;
	return end - function < prologue->function_size;
}

static bool port_step_fires(void)
{
	return hwbp_step_try(HWBP_STEP_SINGLE);
}

void hwbp_arch_prepare(bool for_range, bool for_user)
{
	if (for_range)
		hwbp_ranges_prepare();
	hwbp_step_slots_get();
	hwbp_taps_attach(for_user);
}

void hwbp_arch_cpu_up(unsigned int cpu)
{
	hwbp_step_slot_get(cpu);
	hwbp_guard_cpu_up(cpu);
}

void hwbp_arch_cpu_down(unsigned int cpu)
{
	hwbp_guard_cpu_down(cpu);
	hwbp_step_slot_put(cpu);
}

int hwbp_arch_init(void)
{
	int ret;

	hwbp_slot_counts[HWBP_SLOT_CODE] = get_num_brps();
	hwbp_slot_counts[HWBP_SLOT_DATA] = get_num_wrps();
	hwbp_taps_init();
	ret = hwbp_others_init() ?: hwbp_unwind_init() ?: hwbp_traps_init() ?:
	      hwbp_perf_hook(&port_handlers);
	if (!ret) {
		ret = hwbp_step_slot_init(hwbp_step_parking(), hwbp_step_handler, port_step_fires);
		if (ret)
			hwbp_perf_unhook();
	}
	if (ret)
		free_percpu(hwbp_traps);
	return ret;
}

void hwbp_arch_exit(void)
{
	hwbp_taps_exit();
	hwbp_step_slot_exit();
	hwbp_perf_unhook();
	free_percpu(hwbp_traps);
}
