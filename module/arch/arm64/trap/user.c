// SPDX-License-Identifier: GPL-2.0
/*
 * Watchpoints on user space. LDTR and STTR match as EL0, so the process's own accesses trap too.
 * To step those would disturb its exclusives and its debugger, so the slot is parked instead, until
 * the source sees the task in the kernel again.
 */
#include "kernel/compat/uaccess.h"
#include "cpu/memory.h"
#include "trap.h"

/* For want of a better match, the kernel may also offer us a debugger's exception. */
void hwbp_user_park(void)
{
	struct hwbp_cpu_binding *binding;

	hwbp_for_each_binding(binding)
		if (binding->shared->in_user)
			hwbp_binding_point(binding->shared, 0);
}

/*
 * A step could fault with interrupts masked. Here a fault only fails the emulation, and the access
 * is deferred. A watchpoint fires after the checks of permission, so it may be made from EL1.
 */
bool hwbp_user_emulate(struct hwbp_observation *observation, struct hwbp_decoded *decoded,
		       struct pt_regs *regs)
{
	struct hwbp_insn plain = *decoded->insn;
	struct hwbp_decoded access = *decoded;
	bool done;

	if (plain.form == HWBP_FORM_UNPRIVILEGED)
		plain.form = HWBP_FORM_SINGLE;
	else if (!plain.emulable)
		return false;
	access.insn = &plain;
	pagefault_disable();
	uaccess_enable_privileged();
	done = hwbp_memory_at(access.spans->addr, access.spans->access) == HWBP_MEMORY_RAM &&
	       hwbp_observe_emulate(observation, &access, regs);
	uaccess_disable_privileged();
	pagefault_enable();
	decoded->asked = access.asked;
	return done;
}
