/* SPDX-License-Identifier: GPL-2.0 */
/* The one breakpoint on each CPU that ends steps. */
#ifndef HWBP_ARM64_STEP_SLOT_H
#define HWBP_ARM64_STEP_SLOT_H

/* Why some CPU has none, or NULL. Takes the hotplug lock. */
const char *hwbp_step_slot_trouble(void);

int hwbp_step_slot_init(void);
void hwbp_step_slot_exit(void);

#endif
