// SPDX-License-Identifier: GPL-2.0
/*
 * Following CPUs as they come and go. A dynamic online state is above perf's own, so perf is
 * ready in both callbacks, and below the scheduler's, so no unbound task runs there unwatched.
 */
#include <linux/cpuhotplug.h>

#include "hit/deferred_rearm.h"
#include "hit/throttle.h"
#include "kernel/cpus.h"
#include "hotplug.h"
#include "run.h"

static enum cpuhp_state state;

/* It never fails: a watch that does not fit is partial, and the CPU comes up all the same. */
static int hotplug_cpu_up(unsigned int cpu)
{
	hwbp_cpus_assign(cpu, true);
	hwbp_arch_cpu_up(cpu);
	hwbp_rearm_cpu_up(cpu);
	hwbp_throttle_cpu_up(cpu);
	hwbp_watches_hotplug(cpu, true);
	return 0;
}

static int hotplug_cpu_down(unsigned int cpu)
{
	hwbp_watches_hotplug(cpu, false);
	hwbp_throttle_cpu_down(cpu);
	hwbp_rearm_cpu_down(cpu);
	hwbp_arch_cpu_down(cpu);
	hwbp_cpus_assign(cpu, false);
	return 0;
}

int hwbp_hotplug_init(void)
{
	int ret = cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "hwbp:online", hotplug_cpu_up,
				    hotplug_cpu_down);

	if (ret < 0)
		return ret;
	state = ret;
	return 0;
}

void hwbp_hotplug_exit(void)
{
	cpuhp_remove_state(state);
}
