/* SPDX-License-Identifier: GPL-2.0 */
/* A way into perf's private structures. It takes the hotplug lock, and may give an ERR_PTR. */
#ifndef HWBP_KERNEL_PERF_H
#define HWBP_KERNEL_PERF_H

#include <linux/perf_event.h>

/* An event on some CPU that counts nothing and takes no slot. */
struct perf_event *hwbp_dummy_event_create(void);

#endif
