/* SPDX-License-Identifier: GPL-2.0 */
/* The guard, as the rest of the port sees it. */
#ifndef HWBP_ARM64_GUARD_H
#define HWBP_ARM64_GUARD_H

#include "slot/port_ops.h"

DECLARE_PER_CPU(struct hwbp_guard_counts, hwbp_guard_counts);

/* For the hotplug callbacks, while @cpu has its step slot. */
void hwbp_guard_cpu_up(unsigned int cpu);
void hwbp_guard_cpu_down(unsigned int cpu);

#endif
