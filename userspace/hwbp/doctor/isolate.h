/* SPDX-License-Identifier: GPL-2.0 */
/* Running things that may never finish. */
#ifndef HWBP_DOCTOR_ISOLATE_H
#define HWBP_DOCTOR_ISOLATE_H

#include "checks.h"

/*
 * Run @probe in a process of its own, so that its events, mounts and CPU affinity go when it does,
 * however it ends. Returns true if it finished, and otherwise says why not in @verdict.
 */
bool isolate_probe(probe_t probe, const struct board *board, double deadline, union facts *facts,
		   struct verdict *verdict);

/* From a probe: run a program until it ends or @deadline comes. @result is part of the facts. */
void isolate_tool(const char *const argv[], double deadline, struct tool_result *result);

#endif
