/* SPDX-License-Identifier: GPL-2.0 */
/* Events of ours that take the place of perf's in the kernel's tables. All of it is quiet. */
#ifndef HWBP_ARM64_PROXY_H
#define HWBP_ARM64_PROXY_H

#include "installed.h"

/* The kernel steps for an event with this handler. Set before there is a proxy. */
extern perf_overflow_handler_t hwbp_default_handler;

/* How many a CPU needs. */
static inline unsigned int hwbp_proxies_per_cpu(void)
{
	return hwbp_slot_counts[HWBP_SLOT_CODE] + hwbp_slot_counts[HWBP_SLOT_DATA];
}

/* The event that @event stands for, which is itself unless it is a proxy. */
struct perf_event *hwbp_behind_proxy(struct perf_event *event);

/* Install a proxy for each event that should have one, if this CPU has any. */
void hwbp_proxies_install(void);

/* Put @event back in its proxy's place, or with NULL every event. */
void hwbp_proxies_withdraw(const struct perf_event *event);

#endif
