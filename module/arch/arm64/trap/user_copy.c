// SPDX-License-Identifier: GPL-2.0
/*
 * A MOPS copy to or from user space is one instruction with two sides. If the user's side sets off
 * a debugger's watchpoint first, the kernel calls no handler, and steps the instruction with all
 * watchpoints off: ours too. So we look at each exception before the kernel does. Where ftrace
 * cannot arrange that, perf/hook.c counts a gap.
 */
#include "kernel/compat/uaccess.h"
#include "kernel/symbol.h"
#include "tap.h"
#include "trap.h"

#define REGS_ARGUMENT	2

static void user_copy_on_watchpoint(struct pt_regs *regs)
{
	struct hwbp_decoded decoded;
	const struct hwbp_insn *insn;

	if (user_mode(regs) || read_sysreg(far_el1) & BIT(55))
		return;
	insn = hwbp_trap_decode(this_cpu_ptr(hwbp_traps), regs->pc);
	if (insn->form != HWBP_FORM_MOPS)
		return;

	/* As if our side had trapped: the copy may fault, and so is deferred. */
	hwbp_bindings_follow();
	hwbp_decoded_init(&decoded, insn, regs);
	hwbp_observe_defer(&decoded, regs, true);
}

static struct hwbp_tap user_copy_tap = {
	.called = user_copy_on_watchpoint,
	.argument = REGS_ARGUMENT,
};

void hwbp_user_copies_hook(void)
{
	if (!hwbp_uaccess_has_mops())
		return;
	hwbp_tap_attach(&user_copy_tap, hwbp_kernel_symbol_once("do_watchpoint") ?:
					hwbp_kernel_symbol_once("watchpoint_handler"));
	WRITE_ONCE(hwbp_user_traps_are_seen, user_copy_tap.is_attached);
}

void hwbp_user_copies_exit(void)
{
	hwbp_tap_detach(&user_copy_tap);
}
