/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The locks, outermost first. The handler takes none of these, only its source's.
 *
 * commands	One change at a time: a command, a module that comes or goes, the guard's switch.
 * hotplug	The kernel's cpus_read_lock().
 * watches	The list of watches, their states, and each CPU's list of bindings.
 * rings	The readers' side of the rings: see record/ring.h.
 *
 * A change takes the first three, except that a hotplug callback has no commands lock. Readers of
 * a watch's own files take no commands lock either, so that a command can wait for them while it
 * removes those files. register_wide_hw_breakpoint() takes the hotplug lock, and so is called under
 * the commands lock alone.
 */
#ifndef HWBP_KERNEL_LOCKS_H
#define HWBP_KERNEL_LOCKS_H

#include <linux/cpu.h>
#include "compat/cleanup.h"

extern struct mutex hwbp_commands_mutex, hwbp_watches_mutex;

DEFINE_LOCK_GUARD_0(hwbp_commands, mutex_lock(&hwbp_commands_mutex),
		    mutex_unlock(&hwbp_commands_mutex))
DEFINE_LOCK_GUARD_0(hwbp_hotplug, cpus_read_lock(), cpus_read_unlock())
DEFINE_LOCK_GUARD_0(hwbp_watches, ({ cpus_read_lock(); mutex_lock(&hwbp_watches_mutex); }),
		    ({ mutex_unlock(&hwbp_watches_mutex); cpus_read_unlock(); }))

/*
 * Under the hotplug lock: the CPUs that can have watches, which are those between hwbp's two
 * hotplug callbacks, and a number that changes whenever they do.
 */
extern struct cpumask hwbp_cpus;
extern unsigned int hwbp_cpus_generation;

#endif
