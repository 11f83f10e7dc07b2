/* SPDX-License-Identifier: GPL-2.0 */
#include <asm/ptrace.h>

#define HAVE_PTRACE_SLOTS	1

static inline int ptrace_set_slots(pid_t pid, bool code, unsigned int count)
{
	if (code) {
		errno = EOPNOTSUPP;
		return -1;
	}

	/* A request can only add a watchpoint. Their handles count from 1. */
	for (unsigned long handle = 1; handle < count; handle++)
		ptrace(PPC_PTRACE_DELHWDEBUG, pid, NULL, handle);

	for (unsigned int i = 0; i < count; i++) {
		struct ppc_hw_breakpoint watchpoint = {
			.version = 1,
			.trigger_type = PPC_BREAKPOINT_TRIGGER_RW,
			.addr_mode = PPC_BREAKPOINT_MODE_RANGE_INCLUSIVE,
			.addr = slot_address(i),
			.addr2 = slot_address(i) + 4,
		};

		if (ptrace(PPC_PTRACE_SETHWDEBUG, pid, NULL, &watchpoint) < 0)
			return -1;
	}
	return 0;
}
