/* SPDX-License-Identifier: GPL-2.0 */
#include <asm/ptrace.h>

#define HAVE_PTRACE_SLOTS	1

/* Each slot is an address and a control word, numbered up from 1 for code and down for data. */
static inline int ptrace_set_slots(pid_t pid, bool code, unsigned int count)
{
	/* Four bytes, in user mode, enabled; a watchpoint is for loads and stores. */
	unsigned long ctrl = 0xf << 5 | (code ? 0 : 3 << 3) | 2 << 1 | 1;
	const long sign = code ? 1 : -1;

	for (long i = 0; i < (long)count; i++) {
		unsigned long addr = slot_address(i);

		if (ptrace(PTRACE_SETHBPREGS, pid, sign * (2 * i + 1), &addr) ||
		    ptrace(PTRACE_SETHBPREGS, pid, sign * (2 * i + 2), &ctrl))
			return -1;
	}
	return 0;
}
