// SPDX-License-Identifier: GPL-2.0
#include "checks.h"
#include "kernel.h"
#include "trap.h"

void probe_firing(const struct board *board, double deadline, union facts *facts)
{
	struct firing_facts *firing = &facts->firing;

	for (enum trap_kind kind = 0; kind < TRAP_KINDS; kind++) {
		struct trap trap = trap_choose(board, kind);

		if (kind == TRAP_BREAKPOINT && !board->arch->breakpoint_len)
			continue;
		firing->in_kernel[kind] = trap.in_kernel;
		for (int cpu = 0; cpu < CPUS_MAX; cpu++) {
			if (!CPU_ISSET(cpu, &board->online))
				continue;
			if (move_to_cpu(cpu))
				firing->on[kind][cpu] = trap_run(&trap, cpu, 1);
			else
				CPU_SET(cpu, &firing->unreachable);
		}
	}
}
