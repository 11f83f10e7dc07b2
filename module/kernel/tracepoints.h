/* SPDX-License-Identifier: GPL-2.0 */
/* Probes on the kernel's tracepoints, exported or not. These sleep, and take the hotplug lock. */
#ifndef HWBP_KERNEL_TRACEPOINTS_H
#define HWBP_KERNEL_TRACEPOINTS_H

#include "compat/cfi.h"

/*
 * Has @probe the type of tracepoint @name, whose header must be included? Only CFI minds. A probe
 * has the arguments of Linux 6.1 and later, and uses only those that the kernel at hand passes.
 */
#if HWBP_HAS_CFI && defined(CONFIG_TRACEPOINTS)
#define hwbp_probe_fits(name, probe) \
	__same_type(check_trace_callback_type_##name, void (typeof(probe)))
#else
#define hwbp_probe_fits(...) true
#endif

struct hwbp_probe {
	const char *tracepoint;
	void *function;		/* or NULL, to pass this one over */
};

/* Attach all of them in order, or none. Returns -ENOENT if a tracepoint is missing. */
int hwbp_probes_attach(const struct hwbp_probe *probes, unsigned int count, void *data);

/* Detach them in reverse, and wait until none runs. */
void hwbp_probes_detach(const struct hwbp_probe *probes, unsigned int count, void *data);

#endif
