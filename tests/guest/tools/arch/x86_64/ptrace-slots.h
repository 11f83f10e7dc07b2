/* SPDX-License-Identifier: GPL-2.0 */
#include <sys/user.h>

#define HAVE_PTRACE_SLOTS	1

#define DEBUG_REGISTERS		4
#define DR(n)			(offsetof(struct user, u_debugreg) + (n) * sizeof(long))

/* Data and code share the registers, so each is told by its address. */
static inline int ptrace_set_slot(pid_t pid, bool code, unsigned long address)
{
	/* Four bytes for loads and stores, or an instruction. */
	const unsigned long control = code ? 0 : 0xf;

	for (unsigned int n = 0; n < DEBUG_REGISTERS; n++) {
		const unsigned long held = ptrace(PTRACE_PEEKUSER, pid, DR(n), NULL);
		const unsigned long dr7 = ptrace(PTRACE_PEEKUSER, pid, DR(7), NULL);

		if (held == address)
			return 0;
		if (held)
			continue;
		if (ptrace(PTRACE_POKEUSER, pid, DR(n), address))
			return -1;
		return (int)ptrace(PTRACE_POKEUSER, pid, DR(7),
				   dr7 | control << (16 + 4 * n) | 1UL << 2 * n);
	}
	errno = ENOSPC;
	return -1;
}

static inline int ptrace_set_slots(pid_t pid, bool code, unsigned int count)
{
	for (unsigned int i = 0; i < count; i++) {
		if (ptrace_set_slot(pid, code, slot_address(code ? DEBUG_REGISTERS + 1 + i : i)))
			return -1;
	}
	return 0;
}
