/* SPDX-License-Identifier: GPL-2.0 */
/* A watch on all its CPUs. All but the last two need the commands lock, and take the others. */
#ifndef HWBP_WATCH_RUN_H
#define HWBP_WATCH_RUN_H

#include "watch.h"

/* One try, with the slots that are planned or joined. If perf refuses a binding, it says which. */
int hwbp_watch_take_slots(struct hwbp_watch *watch, const struct hwbp_binding **refused);

/* Try again to start an armed watch on the CPUs that lack it. */
void hwbp_watch_complete(struct hwbp_watch *watch);

void hwbp_watch_disarm(struct hwbp_watch *watch);

/* Enabling does not arm it. */
void hwbp_watch_set_disabled(struct hwbp_watch *watch, bool disabled);
void hwbp_watch_reset(struct hwbp_watch *watch);

/* At the end of a change: open or close the gap of the watch as a whole, as its state demands. */
void hwbp_watch_update_gap(struct hwbp_watch *watch);

/* Following CPUs as they come and go. */
int hwbp_hotplug_init(void);
void hwbp_hotplug_exit(void);

#endif
