/* SPDX-License-Identifier: GPL-2.0 */
/* A watchpoint or breakpoint that cannot hang the machine, and the means to trigger it. */
#ifndef HWBP_DOCTOR_TRAP_H
#define HWBP_DOCTOR_TRAP_H

#include "facts.h"

#define TRAP_BUDGET_MIN	200	/* well above the hits of a healthy run */

struct trap {
	enum trap_kind kind;
	bool in_kernel;
	uint64_t address;
	unsigned int len;
	unsigned int hit_budget;
	bool unbuffered;	/* wake a reader for each hit, as perf record --no-buffering does */
};

/* On a kernel address if one is known and allowed, and otherwise on one of our own. */
struct trap trap_choose(const struct board *board, enum trap_kind kind);

/* Arm @trap on @cpu, where this task must be running, and trigger it so many @times. */
struct trap_result trap_run(const struct trap *trap, int cpu, unsigned int times);

#endif
