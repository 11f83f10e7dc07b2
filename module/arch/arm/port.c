// SPDX-License-Identifier: GPL-2.0
/* How a watch maps to the debug registers of 32-bit ARM. */
#include <asm/thread_notify.h>
#include "parts.h"

int hwbp_arch_check(const struct hwbp_spec *spec, unsigned long addr, struct hwbp_refusal *why)
{
	unsigned int len = spec->len ?: HWBP_VALUE_MAX;
	const struct hwbp_span span = { addr, len, spec->access };
	const struct hwbp_span writes = { addr, len, HWBP_ACCESS_W };
	const char *remedy = "watch something else", *use;

	use = hwbp_abort_path_uses(&span);
	if (!use)
		return 0;
	if (spec->access == HWBP_ACCESS_X)
		remedy = "break on a function that calls it";
	else if (!hwbp_abort_path_uses(&writes))
		remedy = "watch only the writes, with :w";
	return hwbp_refuse(why, -EINVAL, spec->column.target, remedy,
			   "0x%lx %s on the way to the handler, where a hit would repeat for ever",
			   addr, use);
}

/*
 * perf takes only an aligned power of two. For any other part of a granule ask for all of it, from
 * its start: hwbp_arch_program() then selects the bytes.
 */
unsigned int hwbp_arch_split(const struct hwbp_span *span,
			     struct hwbp_span pieces[HWBP_ARCH_PIECES_MAX])
{
	unsigned long addr, size, end = span->addr + span->size;
	unsigned int count = 0;

	for (addr = span->addr; addr != end; addr += size) {
		const unsigned long before = addr & (hwbp_watch_granule - 1);

		size = min(hwbp_watch_granule - before, end - addr);
		pieces[count++] = is_power_of_2(size) && IS_ALIGNED(before, size) ?
			(struct hwbp_span) { addr, size, span->access } :
			(struct hwbp_span) { addr - before, hwbp_watch_granule, span->access };
	}
	return count;
}

perf_overflow_handler_t hwbp_arch_handler(enum hwbp_access access)
{
	return hwbp_detour_handler;
}

void hwbp_arch_cpu_up(unsigned int cpu)
{
	hwbp_abort_path_survey(cpu);
	hwbp_step_slot_get(cpu);
}

void hwbp_arch_cpu_down(unsigned int cpu)
{
	hwbp_step_slot_put(cpu);
}

void hwbp_arch_prepare(bool for_range, bool for_user)
{
	hwbp_step_slots_get();
}

int hwbp_arch_init(void)
{
	int ret = hwbp_abort_path_init() ?: hwbp_unwind_init();

	if (ret)
		return ret;
	hwbp_traps = alloc_percpu(struct hwbp_trap);
	if (!hwbp_traps)
		return -ENOMEM;
	ret = hwbp_debug_regs_init();
	if (ret)
		goto err_traps;
	ret = hwbp_step_slot_init(HWBP_STEP_PARKING, hwbp_detour_handler, hwbp_step_rest) ?:
	      thread_register_notifier(&hwbp_reuse_notifier);
	if (!ret)
		return 0;
	hwbp_step_slot_exit();
	hwbp_debug_regs_exit();
err_traps:
	free_percpu(hwbp_traps);
	return ret;
}

void hwbp_arch_exit(void)
{
	thread_unregister_notifier(&hwbp_reuse_notifier);
	hwbp_step_slot_exit();
	hwbp_debug_regs_exit();
	free_percpu(hwbp_traps);
}
