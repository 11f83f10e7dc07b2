// SPDX-License-Identifier: GPL-2.0
/* What only ranges need: the proof of the mask, and telling one call of memset() from the next. */
#include <linux/mm.h>
#include "kernel/locks.h"
#include "trap.h"

#define PROBE_ORDER	4

static u8 probe_block[BIT(PROBE_ORDER)] __aligned(BIT(PROBE_ORDER));

/* The handler makes it return true. */
asm("	.pushsection .text\n"
"	.balign	4\n"
"	.global	hwbp_mask_probe\n"
"hwbp_mask_probe:\n"
"	strb	wzr, [x0]\n"
"	mov	x0, #0\n"
"	ret\n"
"	.popsection\n");

/* The store is to a byte that only the mask takes in. */
bool hwbp_arch_mask_works(struct perf_event *event)
{
	struct arch_hw_breakpoint_ctrl ctrl = counter_arch_bp(event)->ctrl;
	unsigned int slot;
	bool works;

	if (!hwbp_slots_of(event))
		return false;
	slot = __ffs(hwbp_slots_of(event));
	ctrl.len = ARM_BREAKPOINT_LEN_8;
	scoped_guard(hwbp_exceptions) {
		hwbp_write_wvr(slot, (unsigned long)probe_block);
		hwbp_write_wcr(slot, encode_ctrl_reg(ctrl) | PROBE_ORDER << HWBP_CTRL_MASK_SHIFT |
				     HWBP_CTRL_ENABLE);
		isb();
	}
	works = hwbp_mask_probe(probe_block + HWBP_WATCH_GRANULE);
	guard(hwbp_exceptions)();
	hwbp_slots_write(event, BIT(slot));
	return works;
}

enum hwbp_access hwbp_arch_cover_access(enum hwbp_access watched)
{
	return hwbp_trapped_access(watched);
}

/* They are leaves. Those for any length keep their destination in x0 from start to end. */
static struct routine {
	const char *name;
	bool does_a_page;
	const void *exported;	/* Linux 5.10 gives modules KVM's copy, which has no name */
	unsigned long start, size;
} routines[] __read_mostly = {
	{ "__memset" }, { "__pi_memset_generic" },
	{ "__memcpy" }, { "__pi_memcpy_generic" }, { "__memmove" },
	{ "__arch_copy_from_user" }, { "__arch_copy_to_user" },
	{ "__memset", .exported = memset }, { "__memcpy", .exported = memcpy },
	{ "clear_page", true }, { "copy_page", true },
};

void hwbp_ranges_prepare(void)
{
	static bool done;
	struct routine *routine;

	lockdep_assert_held(&hwbp_commands_mutex);
	for (routine = routines; !done && routine < routines + ARRAY_SIZE(routines); routine++) {
		routine->start = hwbp_kernel_symbol(routine->name);
		routine->size = routine->start ? hwbp_symbol_size(routine->start) : 0;
		if (routine->exported && !hwbp_symbol_size((unsigned long)routine->exported))
			routine->start = (unsigned long)routine->exported;
	}
	done = true;
}

bool hwbp_arch_bulk_call(unsigned long pc, unsigned long addr, const struct pt_regs *regs,
			 struct hwbp_bulk_call *call)
{
	const struct routine *routine;

	for (routine = routines; routine < routines + ARRAY_SIZE(routines); routine++) {
		if (pc - routine->start >= routine->size)
			continue;
		call->sp = regs->sp;
		call->return_to = regs->regs[HWBP_REG_LR];
		call->destination = routine->does_a_page ? addr & PAGE_MASK : regs->regs[0];
		return true;
	}
	return false;
}
