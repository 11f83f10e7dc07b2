/* SPDX-License-Identifier: GPL-2.0 */
/* What every check is told about the machine under examination. */
#ifndef HWBP_DOCTOR_BOARD_H
#define HWBP_DOCTOR_BOARD_H

#include <sched.h>
#include <stdbool.h>
#include <stdint.h>

#include "lib/symtab.h"

#define CPUS_MAX	CPU_SETSIZE

/* How an architecture's kernel differs by design, so that none of it is taken for a fault. */
struct architecture {
	const char *machine;		/* how uname's name for it starts */
	unsigned int breakpoint_len;	/* what perf wants; 0 if it has no execution breakpoints */
	bool user_only;			/* perf refuses kernel addresses */
	bool is_arm64;
	bool blank_frames;		/* the unwinder writes 0 for a frame that it doubts */
	const char *if_disabled;	/* the remedy when perf answers ENODEV */
};

struct board {
	const struct architecture *arch;
	const struct symtab *symbols;
	cpu_set_t online;
	unsigned int hit_budget;	/* of each watchpoint and breakpoint */
};

const struct architecture *architecture_of(const char *machine);

/* 0 if there is no such symbol, or if addresses are hidden. */
uint64_t board_address(const struct board *board, const char *name);

/* The function that holds @address, or NULL if that is not kernel or module text. */
const struct symbol *board_function(const struct board *board, uint64_t address);

/* Between a set and the kernel's notation, "0,2-3". The text is to be freed. */
bool cpus_parse(const char *text, cpu_set_t *cpus);
char *cpus_format(const cpu_set_t *cpus);

#endif
