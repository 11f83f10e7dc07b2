/* SPDX-License-Identifier: GPL-2.0 */
/* Probes on the kernel's tracepoints and functions. These sleep, and take the hotplug lock. */
#ifndef HWBP_KERNEL_TRACEPOINTS_H
#define HWBP_KERNEL_TRACEPOINTS_H

#include "compat/core.h"
#include "compat/ftrace.h"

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

/* An array of these ends with an empty one. */
struct hwbp_probe {
	const char *tracepoint;
	void *function;		/* or NULL, to pass this one over */
};

/* Attach all of them in order, or none. Returns -ENOENT if a tracepoint is missing. */
int hwbp_probes_attach(const struct hwbp_probe *probes, void *data);

/* Detach them, and wait until none runs. Both take NULL. */
void hwbp_probes_detach(const struct hwbp_probe *probes, void *data);

#define HWBP_TAP_FUNCTIONS	8

/**
 * struct hwbp_tap - an ftrace callback on functions of vmlinux. It needs no slot, and is called
 * where debug exceptions are masked
 * @functions: their names. One may be missing
 * @called: gets the index of one that is about to run, and its first three arguments. Any context
 * @addrs: of those that are tapped, and else 0
 * @is_attached: some are
 * @next: the one that was attached before
 * @ops: for ftrace
 */
struct hwbp_tap {
	const char *functions[HWBP_TAP_FUNCTIONS];
	void (*called)(const struct hwbp_tap *tap, unsigned int index, const unsigned long *args);
	unsigned long addrs[HWBP_TAP_FUNCTIONS];
	bool is_attached;
	struct hwbp_tap *next;
#ifdef HWBP_FTRACE_FL_ARGS
	struct ftrace_ops ops;
#endif
};

/* With the commands lock, and if ftrace can. To detach one takes long, so it stays until unload. */
#ifdef HWBP_FTRACE_FL_ARGS
void hwbp_tap_attach(struct hwbp_tap *tap);
void hwbp_taps_exit(void);
#else
static inline void hwbp_tap_attach(struct hwbp_tap *tap) {}
static inline void hwbp_taps_exit(void) {}
#endif

#endif
