// SPDX-License-Identifier: GPL-2.0
#include <errno.h>

#include "checks.h"

void judge_accounting(const struct board *board, const union facts *facts, struct verdict *verdict)
{
	const struct accounting_facts *accounting = &facts->accounting;
	const char *update = "update the kernel's kernel/events/hw_breakpoint.c";
	unsigned int cpus = CPU_COUNT(&board->online);

	if (accounting->error == ENODEV)
		verdict_skip(verdict, "there are no watchpoints to count: see the firing check");
	else if (accounting->error || !accounting->free_slots)
		verdict_refused(verdict, "a watchpoint", accounting->error ?: ENOSPC);
	else if (accounting->free_slots >= ACCOUNTING_SLOTS_MAX || accounting->overbooked)
		verdict_fault(verdict, update,
			      "the kernel admits more watchpoints than it has slots, so some would never be installed");
	else if (accounting->admitted < cpus && accounting->fits_alone)
		verdict_fault(verdict, "update the kernel, or use perf record --per-thread",
			      "with one slot left, a task's event on CPU %d was refused because of its events on other CPUs: the kernel counts them on every CPU",
			      accounting->refused_cpu);
	else if (accounting->admitted < cpus)
		verdict_skip(verdict, "someone else took the last slot on CPU %d during the check",
			     accounting->refused_cpu);
	else if (cpus < 2)
		verdict_skip(verdict, "the miscount takes two CPUs to show, and one is online");
	else
		verdict_summary(verdict,
				"with 1 of %u slots left, one event fits on each of %u CPUs",
				accounting->free_slots, cpus);
}
