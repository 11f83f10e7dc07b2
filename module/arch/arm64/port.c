// SPDX-License-Identifier: GPL-2.0
/* How a watch maps to arm64's debug registers. */
#include <linux/hash.h>

#include "hit/account.h"
#include "kernel/percpu.h"
#include "attribute.h"
#include "guard.h"
#include "kprobes.h"
#include "memory.h"
#include "neighbours.h"
#include "trap.h"
#include "unwind.h"

#ifdef CONFIG_STACKPROTECTOR
#define HWBP_TASK_CANARY	offsetof(struct task_struct, stack_canary)
#else
#define HWBP_TASK_CANARY	0
#endif

int hwbp_arch_check(const struct hwbp_spec *spec, unsigned long addr, struct hwbp_refusal *why)
{
	if (spec->access == HWBP_ACCESS_X && spec->len && spec->len != HWBP_INSN_SIZE &&
	    spec->len != sizeof(long))
		return hwbp_refuse(why, -EINVAL, spec->column.len, "leave the length out",
				   "a breakpoint covers one instruction, of 4 bytes");
	return 0;
}

/* perf silently cuts short, or refuses, a range that crosses a doubleword. */
unsigned int hwbp_arch_split(unsigned long addr, unsigned int len, enum hwbp_access access,
			     struct hwbp_piece pieces[HWBP_ARCH_PIECES_MAX])
{
	unsigned int offset, count = 0;

	if (access == HWBP_ACCESS_X) {
		pieces[0] = (struct hwbp_piece) { 0, HWBP_INSN_SIZE, access };
		return 1;
	}

	for (offset = 0; offset < len; offset += pieces[count++].len) {
		unsigned int room = HWBP_WATCH_GRANULE - (addr + offset) % HWBP_WATCH_GRANULE;

		pieces[count] = (struct hwbp_piece) {
			offset, min(room, len - offset), hwbp_trapped_access(access)
		};
	}
	return count;
}

perf_overflow_handler_t hwbp_arch_handler(enum hwbp_access access)
{
	return access == HWBP_ACCESS_X ? hwbp_breakpoint_handler : hwbp_watchpoint_handler;
}

void hwbp_arch_bind(struct hwbp_cpu_binding *binding)
{
	const struct hwbp_binding *shared = binding->shared;
	const enum hwbp_rearm rearm = binding->account->rule->rearm;
	const struct hwbp_span first = {
		hwbp_binding_addr(shared, smp_processor_id()), shared->len
	};

	raw_cpu_inc(hwbp_installed->changes);
	/* Exception entry changes some of the kernel's per-CPU state, and changes it back. */
	binding->port.may_emulate = rearm == HWBP_REARM_AUTO && !hwbp_covers_kernel_percpu(&first);
	binding->port.is_plain = binding->port.may_emulate && !binding->is_trigger;
}

bool hwbp_arch_find_prologue(unsigned long function, bool canary, struct hwbp_prologue *prologue)
{
	struct hwbp_insn store = { .rn = HWBP_REG_SP };
	struct hwbp_quiet quiet;
	unsigned long end;

	hwbp_arch_quiet_begin(&quiet);
	if (canary) {
		end = hwbp_canary_store(function, hwbp_memory_fetch, HWBP_TASK_CANARY, &store);
		end += end ? HWBP_INSN_SIZE : 0;
	} else {
		end = hwbp_prologue_end(function, hwbp_memory_fetch);
	}
	hwbp_arch_quiet_end(&quiet);

	prologue->end = end;
	prologue->from_fp = store.rn == HWBP_REG_FP;
	prologue->offset = store.offset;
	return end - function < prologue->function_size;
}

u64 hwbp_arch_signature(const struct pt_regs *regs)
{
	u64 signature = regs->pc ^ ror64(regs->sp, 32);
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(regs->regs); i++)
		signature = ror64(signature, 29) * GOLDEN_RATIO_64 + regs->regs[i];
	return signature;
}

bool hwbp_arch_is_interruptible(const struct pt_regs *regs)
{
	return interrupts_enabled(regs);
}

static bool port_step_fires(void)
{
	return hwbp_step_try(&this_cpu_ptr(hwbp_traps)->step, HWBP_STEP_SINGLE);
}

void hwbp_arch_prepare(bool for_range)
{
	if (for_range)
		hwbp_ranges_prepare();
	hwbp_step_slots_get();
	hwbp_kprobes_hook();
}

void hwbp_arch_cpu_up(unsigned int cpu)
{
	struct hwbp_trap *trap = per_cpu_ptr(hwbp_traps, cpu);

	trap->zero_block_size = hwbp_zero_block_size(read_sysreg(dczid_el0));
	trap->cache_line_size = hwbp_cache_line_size(read_sysreg(ctr_el0));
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

	hwbp_debug_regs_init();
	hwbp_kprobes_init();

	ret = hwbp_neighbours_init() ?: hwbp_unwind_init();
	if (ret)
		return ret;
	ret = hwbp_traps_init();
	if (ret)
		goto err_unwind;
	ret = hwbp_installed_init();
	if (ret)
		goto err_traps;
	ret = hwbp_step_slot_init(hwbp_step_parking(), hwbp_step_handler, port_step_fires);
	if (ret)
		goto err_installed;
	return 0;

err_installed:
	hwbp_installed_exit();
err_traps:
	hwbp_traps_exit();
err_unwind:
	hwbp_unwind_exit();
	return ret;
}

void hwbp_arch_exit(void)
{
	hwbp_kprobes_exit();
	hwbp_step_slot_exit();
	hwbp_installed_exit();
	hwbp_traps_exit();
	hwbp_unwind_exit();
}
