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
#include <linux/mutex.h>

extern struct mutex hwbp_commands_mutex, hwbp_watches_mutex;

static inline void hwbp_commands_lock(void)
{
	mutex_lock(&hwbp_commands_mutex);
}

static inline void hwbp_commands_unlock(void)
{
	mutex_unlock(&hwbp_commands_mutex);
}

/* The hotplug and watches locks. */
static inline void hwbp_watches_lock(void)
{
	cpus_read_lock();
	mutex_lock(&hwbp_watches_mutex);
}

static inline void hwbp_watches_unlock(void)
{
	mutex_unlock(&hwbp_watches_mutex);
	cpus_read_unlock();
}

#endif
