// SPDX-License-Identifier: GPL-2.0
#include <linux/kernel.h>
#include <linux/string.h>
#include "admission.h"

int hwbp_scope_compare(const struct hwbp_scope *a, const struct hwbp_scope *b)
{
	if (a->task != b->task)
		return a->task < b->task ? -1 : 1;
	return a->cpu - b->cpu;
}

static void raise_load(struct hwbp_load *load, unsigned long task, unsigned int count)
{
	if (count > load->per_task) {
		load->per_task = count;
		load->task = task;
	}
}

void hwbp_loads_compute(const struct hwbp_scope *taken, size_t count, unsigned long task,
			struct hwbp_load *loads, unsigned int nr_cpus)
{
	struct hwbp_load everywhere = {};
	unsigned int unbound = 0, bound = 0, cpu;
	size_t i;

	memset(loads, 0, nr_cpus * sizeof(*loads));
	for (i = 0; i < count; i++) {
		const struct hwbp_scope *scope = &taken[i];

		if (scope->task == HWBP_NO_TASK) {
			loads[scope->cpu].cpu_wide++;
			continue;
		}
		if (task != HWBP_NO_TASK && scope->task != task)
			continue;
		if (!i || scope->task != scope[-1].task)
			unbound = 0;
		if (!i || hwbp_scope_compare(scope, scope - 1))
			bound = 0;
		if (scope->cpu == HWBP_ANY_CPU)
			raise_load(&everywhere, scope->task, ++unbound);
		else
			raise_load(&loads[scope->cpu], scope->task, unbound + ++bound);
	}
	for (cpu = 0; cpu < nr_cpus; cpu++)
		raise_load(&loads[cpu], everywhere.task, everywhere.per_task);
}

unsigned int hwbp_load_room(const struct hwbp_load *load, unsigned int capacity)
{
	return capacity - min(capacity, load->cpu_wide + load->per_task);
}

unsigned int hwbp_loads_room(const struct hwbp_load *loads, const struct cpumask *cpus,
			     unsigned int capacity, unsigned int *fullest)
{
	unsigned int cpu;

	*fullest = cpumask_first(cpus);
	for_each_cpu(cpu, cpus) {
		if (hwbp_load_room(&loads[cpu], capacity) <
		    hwbp_load_room(&loads[*fullest], capacity))
			*fullest = cpu;
	}
	return hwbp_load_room(&loads[*fullest], capacity);
}
