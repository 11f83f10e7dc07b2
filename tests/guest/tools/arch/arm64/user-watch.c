// SPDX-License-Identifier: GPL-2.0
/*
 * user-watch store N	store 1 to N in the word at 0x10000000
 * user-watch ptrace N	do that in a child, and watch the word as gdb does
 * user-watch read N	read N bytes of standard input, a page at most, to that address
 * user-watch attach PID	watch the word of a process that will store 1, 2, 3... and exit
 *
 * The second and the last print how often the watchpoint stopped the child, and at how many stops
 * the child had an interrupt masked. They fail if a stop has the wrong address or value.
 */
#define _GNU_SOURCE
#include <elf.h>
#include <err.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include <asm/ptrace.h>

#define WORD		((uint32_t *)0x10000000)

/* DBGWCR: four bytes, stores, EL0. */
#define WATCH_STORES	(0xf << 5 | 2 << 3 | 2 << 1)
#define WATCH_ENABLE	1

static void store(unsigned int count)
{
	for (unsigned int value = 1; value <= count; value++)
		__atomic_store_n(WORD, value, __ATOMIC_RELAXED);
}

static void set_watchpoint(pid_t child, bool on)
{
	struct user_hwdebug_state state = {
		.dbg_regs[0].addr = (uintptr_t)WORD,
		.dbg_regs[0].ctrl = WATCH_STORES | (on ? WATCH_ENABLE : 0),
	};
	struct iovec iov = { &state, offsetof(struct user_hwdebug_state, dbg_regs[1]) };

	if (ptrace(PTRACE_SETREGSET, child, NT_ARM_HW_WATCH, &iov))
		err(1, "NT_ARM_HW_WATCH");
}

/* Returns false when the child has exited. */
static bool resume(pid_t child, int request)
{
	int status;

	if (ptrace(request, child, NULL, NULL) || waitpid(child, &status, 0) != child)
		err(1, "resuming the child");
	if (status && (!WIFSTOPPED(status) || WSTOPSIG(status) != SIGTRAP))
		errx(1, "the child has status %#x", status);
	return status;
}

static bool has_interrupt_masked(pid_t child)
{
	struct user_pt_regs regs;
	struct iovec iov = { &regs, sizeof(regs) };

	if (ptrace(PTRACE_GETREGSET, child, NT_PRSTATUS, &iov))
		err(1, "NT_PRSTATUS");
	return regs.pstate & (PSR_I_BIT | PSR_F_BIT);
}

static void expect_value(pid_t child, uint32_t expected)
{
	uint32_t value = ptrace(PTRACE_PEEKDATA, child, WORD, NULL);

	if (value != expected)
		errx(1, "the word is %u, not %u", value, expected);
}

static void trace(pid_t child)
{
	unsigned int stops = 0, masked = 0;
	siginfo_t info;

	if (waitpid(child, NULL, 0) != child ||
	    ptrace(PTRACE_SETOPTIONS, child, NULL, PTRACE_O_EXITKILL))
		err(1, "waiting for the child");
	set_watchpoint(child, true);
	while (resume(child, PTRACE_CONT)) {
		if (ptrace(PTRACE_GETSIGINFO, child, NULL, &info))
			err(1, "PTRACE_GETSIGINFO");
		if (info.si_code != TRAP_HWBKPT || info.si_addr != WORD)
			errx(1, "stopped with code %d at %p", info.si_code, info.si_addr);
		masked += has_interrupt_masked(child);
		expect_value(child, stops);

		set_watchpoint(child, false);
		resume(child, PTRACE_SINGLESTEP);
		expect_value(child, ++stops);
		set_watchpoint(child, true);
	}
	printf("stops: %u masked: %u\n", stops, masked);
}

int main(int argc, char **argv)
{
	unsigned int count;
	pid_t child;

	if (argc != 3 || (strcmp(argv[1], "store") != 0 && strcmp(argv[1], "ptrace") != 0 &&
			  strcmp(argv[1], "read") != 0 && strcmp(argv[1], "attach") != 0))
		errx(2, "usage: user-watch store|ptrace|read COUNT, or user-watch attach PID");
	count = strtoul(argv[2], NULL, 0);
	if (!strcmp(argv[1], "attach")) {
		if (ptrace(PTRACE_ATTACH, (pid_t)count, NULL, NULL))
			err(1, "PTRACE_ATTACH");
		trace((pid_t)count);
		return 0;
	}

	if (mmap(WORD, sizeof(*WORD), PROT_READ | PROT_WRITE,
		 MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE | MAP_POPULATE, -1, 0) != WORD)
		err(1, "mmap");
	if (!strcmp(argv[1], "read"))
		return read(STDIN_FILENO, WORD, count) != (ssize_t)count;
	if (!strcmp(argv[1], "store")) {
		store(count);
		return 0;
	}

	child = fork();
	if (child < 0)
		err(1, "fork");
	if (child) {
		trace(child);
		return 0;
	}
	/* Take the copy-on-write fault now: the store that has it would be stepped twice. */
	__atomic_store_n(WORD, 0, __ATOMIC_RELAXED);
	if (ptrace(PTRACE_TRACEME, 0, NULL, NULL) || raise(SIGSTOP))
		err(1, "PTRACE_TRACEME");
	store(count);
	return 0;
}
