/* SPDX-License-Identifier: GPL-2.0 */
/* The counters in Prometheus's text format, for node_exporter's textfile collector. */
#ifndef HWBP_VIEW_PROMETHEUS_H
#define HWBP_VIEW_PROMETHEUS_H

#include <stdio.h>

#include "../data/counters.h"

/* @list is NULL if the module is not loaded. @guard is the `guard` file's, and may be empty. */
void prometheus_print(FILE *out, const struct counters_list *list, const struct record *guard);

#endif
