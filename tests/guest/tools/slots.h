/* SPDX-License-Identifier: GPL-2.0 */
/* Taking debug slots from user space, for the slots-* tools. */
#ifndef HWBP_TOOLS_SLOTS_H
#define HWBP_TOOLS_SLOTS_H

#include <err.h>
#include <errno.h>
#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define NO_TASK	(-1)
#define ANY_CPU	(-1)

/* Nothing is mapped there, so no breakpoint ever fires. */
static inline unsigned long slot_address(unsigned int index)
{
	return 0x1000 + 8 * index;
}

/*
 * A port's ptrace_set_slots() sets the first @count registers of one type in a stopped tracee, as
 * a debugger does. It returns 0, or -1 with errno set.
 */
#ifdef __aarch64__
#include "arch/arm64/ptrace-slots.h"
#elif defined(__arm__)
#include "arch/armhf/ptrace-slots.h"
#elif defined(__x86_64__)
#include "arch/x86_64/ptrace-slots.h"
#elif defined(__powerpc64__)
#include "arch/ppc64el/ptrace-slots.h"
#else
#define HAVE_PTRACE_SLOTS	0

static inline int ptrace_set_slots(pid_t pid, bool code, unsigned int count)
{
	errno = ENOEXEC;
	return -1;
}
#endif

/* 32-bit ARM lets perf reserve a CPU-wide slot, then finds the event invalid and frees it. */
#ifdef __arm__
#define HAVE_CPU_WIDE_EVENTS	0
#else
#define HAVE_CPU_WIDE_EVENTS	1
#endif

/* Before ARMv8, perf has only watchpoints for both loads and stores. */
static inline struct perf_event_attr breakpoint_attr(bool code, unsigned int index)
{
	return (struct perf_event_attr){
		.type = PERF_TYPE_BREAKPOINT,
		.size = sizeof(struct perf_event_attr),
		.bp_type = code ? HW_BREAKPOINT_X : HW_BREAKPOINT_RW,
		.bp_addr = slot_address(index),
		.bp_len = code ? sizeof(long) : HW_BREAKPOINT_LEN_4,
	};
}

static inline int open_event(const struct perf_event_attr *attr, pid_t pid, int cpu)
{
	return (int)syscall(SYS_perf_event_open, attr, pid, cpu, -1, 0);
}

static inline pid_t must_fork(void)
{
	const pid_t pid = fork();

	if (pid < 0)
		err(1, "fork");
	return pid;
}

static inline __attribute__((noreturn)) void sleep_for_ever(void)
{
	for (;;)
		pause();
}

/* A stopped child named "target", which has no file open. */
static inline pid_t start_target(bool traced)
{
	const pid_t pid = must_fork();

	if (!pid) {
		prctl(PR_SET_NAME, "target");
		syscall(SYS_close_range, 0, ~0U, 0);
		if (traced)
			ptrace(PTRACE_TRACEME, 0, NULL, NULL);
		raise(SIGSTOP);
		sleep_for_ever();
	}
	if (waitpid(pid, NULL, WUNTRACED) != pid)
		err(1, "waitpid");
	return pid;
}

static inline void end_target(pid_t pid)
{
	if (kill(pid, SIGKILL) || waitpid(pid, NULL, 0) != pid)
		err(1, "cannot end %d", pid);
}

#endif
