// SPDX-License-Identifier: GPL-2.0
/*
 * A task that livelocks in the kernel takes no signal, and on one CPU nothing else may run. So both
 * limits are left to the kernel, which enforces them from interrupts:
 *
 * - PERF_EVENT_IOC_REFRESH disables an event after so many samples. That is the hit budget.
 * - The trap's group is led by a clock that is allowed one sample. When a leader is disabled, its
 *   group leaves the CPU. That is the time limit.
 */
#include <errno.h>
#include <fcntl.h>
#include <linux/hw_breakpoint.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "kernel.h"
#include "trap.h"

#define TIME_LIMIT_NS	2000000000ULL

static uint64_t user_word;

static void user_function(void)
{
	__atomic_store_n(&user_word, 1, __ATOMIC_RELAXED);
}

static void trigger(const struct trap *trap)
{
	void (*function)(void) = user_function;
	char text[512];
	int fd;

	if (!trap->in_kernel) {
		/* Hide the callee, so that the call is not inlined. */
		__asm__("" : "+r"(function));
		function();
		return;
	}

	fd = open("/proc/version", O_RDONLY | O_CLOEXEC);
	while (read(fd, text, sizeof(text)) > 0)
		continue;
	close(fd);
}

struct trap trap_choose(const struct board *board, enum trap_kind kind)
{
	const char *symbol = kind == TRAP_WATCHPOINT ? "linux_proc_banner" : "version_proc_show";
	struct trap trap = {
		.kind = kind,
		.address = board->arch->user_only ? 0 : board_address(board, symbol),
		.len = kind == TRAP_WATCHPOINT ? 1 : board->arch->breakpoint_len,
		.hit_budget = board->hit_budget,
	};

	if (trap.address) {
		trap.in_kernel = true;
	} else if (kind == TRAP_WATCHPOINT) {
		trap.address = (uintptr_t)&user_word;
		trap.len = HW_BREAKPOINT_LEN_4;
	} else {
		trap.address = (uintptr_t)user_function;
#ifdef __thumb__
		trap.address &= ~1ULL;
		trap.len = HW_BREAKPOINT_LEN_2;
#endif
	}
	return trap;
}

static int open_clock(pid_t pid, int cpu)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_CPU_CLOCK,
		.sample_period = TIME_LIMIT_NS,
		.disabled = 1,
	};

	return event_open(&attr, pid, cpu, -1);
}

static int open_trap(const struct trap *trap, pid_t pid, int cpu, int clock)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_BREAKPOINT,
		.bp_type = trap->kind == TRAP_WATCHPOINT ? HW_BREAKPOINT_RW : HW_BREAKPOINT_X,
		.bp_addr = trap->address,
		.bp_len = trap->len,
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_IP,
		.wakeup_events = 1,
		.exclude_kernel = !trap->in_kernel,
		.exclude_hv = !trap->in_kernel,
	};

	return event_open(&attr, pid, cpu, clock);
}

static int run(const struct trap *trap, int fd, int clock, unsigned int times,
	       struct trap_result *result)
{
	uint64_t elapsed;

	/* The trap is armed by the second call, and so never without both limits. */
	if (ioctl(fd, PERF_EVENT_IOC_REFRESH, trap->hit_budget) ||
	    ioctl(clock, PERF_EVENT_IOC_REFRESH, 1))
		return errno;

	while (times--)
		trigger(trap);

	if (ioctl(clock, PERF_EVENT_IOC_DISABLE, 0) ||
	    read(fd, &result->hits, sizeof(result->hits)) < 0 ||
	    read(clock, &elapsed, sizeof(elapsed)) < 0)
		return errno;
	result->out_of_hits = result->hits >= trap->hit_budget;
	result->out_of_time = elapsed >= TIME_LIMIT_NS;

	/* With so few hits the time went to other tasks, and the count proves nothing. */
	return result->out_of_time && result->hits < TRAP_BUDGET_MIN ? ETIME : 0;
}

struct trap_result trap_run(const struct trap *trap, int cpu, unsigned int times)
{
	/* arm64 allows kernel addresses only for a whole CPU, and arm user addresses for a task. */
	pid_t pid = trap->in_kernel ? -1 : 0;
	struct trap_result result = {};
	struct ring ring = {};
	int clock, fd;

	clock = open_clock(pid, cpu);
	if (clock < 0)
		return (struct trap_result){ .error = -clock };
	fd = open_trap(trap, pid, cpu, clock);
	if (fd < 0) {
		close(clock);
		return (struct trap_result){ .error = -fd };
	}

	/* An event without a ring wakes nobody. */
	if (trap->unbuffered)
		result.error = ring_map(&ring, fd, RING_OVERWRITE);
	if (!result.error)
		result.error = run(trap, fd, clock, times, &result);

	ring_unmap(&ring);
	close(fd);
	close(clock);
	return result;
}
