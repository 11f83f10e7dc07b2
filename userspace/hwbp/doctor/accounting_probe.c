// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <linux/hw_breakpoint.h>
#include <unistd.h>

#include "checks.h"
#include "kernel.h"

/*
 * Reserve a watchpoint slot for this task, on @cpu or with -1 on all. It is never enabled, and is
 * held until the descriptor is closed or the probe ends. Returns a descriptor or -errno.
 */
static int reserve(struct accounting_facts *accounting, int cpu)
{
	static uint64_t untouched;
	struct perf_event_attr attr = {
		.type = PERF_TYPE_BREAKPOINT,
		.bp_type = HW_BREAKPOINT_RW,
		.bp_addr = (uintptr_t)&untouched,
		.bp_len = HW_BREAKPOINT_LEN_4,
		.disabled = 1,
		.exclude_kernel = 1,
		.exclude_hv = 1,
	};
	int fd = event_open(&attr, 0, cpu, -1);

	if (fd < 0 && fd != -ENOSPC)
		accounting->error = -fd;
	return fd;
}

static bool leave_one_slot(struct accounting_facts *accounting)
{
	int fd, last = -1;

	while (accounting->free_slots < ACCOUNTING_SLOTS_MAX) {
		fd = reserve(accounting, -1);
		if (fd < 0)
			return last >= 0 && !close(last);
		accounting->free_slots++;
		last = fd;
	}
	return false;
}

void probe_accounting(const struct board *board, double deadline, union facts *facts)
{
	struct accounting_facts *accounting = &facts->accounting;
	int fds[CPUS_MAX] = {};

	if (!leave_one_slot(accounting))
		return;

	for (int cpu = 0; cpu < CPUS_MAX; cpu++) {
		int fd;

		if (!CPU_ISSET(cpu, &board->online))
			continue;
		fd = reserve(accounting, cpu);
		if (fd >= 0) {
			fds[accounting->admitted++] = fd;
			continue;
		}

		/* Were our own events in the way, or has someone else just taken the slot? */
		for (unsigned int i = 0; i < accounting->admitted; i++)
			close(fds[i]);
		accounting->refused_cpu = cpu;
		accounting->fits_alone = reserve(accounting, cpu) >= 0;
		return;
	}
	accounting->overbooked = reserve(accounting, -1) >= 0;
}
