/* SPDX-License-Identifier: GPL-2.0 */
/* One slot on each of a set of CPUs, reserved from perf. */
#ifndef HWBP_CLAIM_H
#define HWBP_CLAIM_H

#include <linux/hw_breakpoint.h>

#include "spec.h"

enum hwbp_claim_use { HWBP_CLAIM_WATCH, HWBP_CLAIM_STEP };

/*
 * The claim's user keeps @events from changing under it: only the hotplug callbacks, and holders
 * of the hotplug read lock, change them.
 */
struct hwbp_claim {
	enum hwbp_claim_use use;
	const char *name;
	perf_overflow_handler_t handler;
	struct perf_event * __percpu *events;
	unsigned int hotplug_count;
};

/*
 * Is @event one of hwbp's? It must be on its context's list, with the context's lock held, and
 * the claim may be used only as long. Any context.
 */
const struct hwbp_claim *hwbp_claim_of(const struct perf_event *event);
bool hwbp_is_own_handler(perf_overflow_handler_t handler);

#endif
