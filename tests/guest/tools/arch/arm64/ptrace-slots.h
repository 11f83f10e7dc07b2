/* SPDX-License-Identifier: GPL-2.0 */
#include <asm/ptrace.h>
#include <elf.h>
#include <sys/uio.h>

#define HAVE_PTRACE_SLOTS	1

static inline int ptrace_set_slots(pid_t pid, bool code, unsigned int count)
{
	/* Four bytes, in user mode, enabled; a watchpoint is for loads and stores. */
	const unsigned int ctrl = 0xf << 5 | (code ? 0 : 3 << 3) | 2 << 1 | 1;
	struct user_hwdebug_state state = {};
	struct iovec iov = {
		.iov_base = &state,
		.iov_len = offsetof(struct user_hwdebug_state, dbg_regs) +
			   count * sizeof(state.dbg_regs[0]),
	};

	for (unsigned int i = 0; i < count; i++) {
		state.dbg_regs[i].addr = slot_address(i);
		state.dbg_regs[i].ctrl = ctrl;
	}
	return (int)ptrace(PTRACE_SETREGSET, pid, code ? NT_ARM_HW_BREAK : NT_ARM_HW_WATCH, &iov);
}
