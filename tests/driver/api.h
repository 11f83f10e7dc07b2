/* SPDX-License-Identifier: GPL-2.0 */
/* hwbp's API, bound at run time so that the driver also loads without hwbp. */
#ifndef HWBP_TEST_API_H
#define HWBP_TEST_API_H

#include <linux/hwbp.h>

/* Fails with -ENODEV if hwbp is not loaded. hwbp cannot be unloaded while the watch lasts. */
struct hwbp_watch *hwbp_test_watch(const void *addr, size_t len, const char *options);
void hwbp_test_unwatch(struct hwbp_watch *watch);

#endif
