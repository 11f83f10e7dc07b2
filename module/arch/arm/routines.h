/* SPDX-License-Identifier: GPL-2.0 */
/* Where some of the kernel's functions lie. */
#ifndef HWBP_ARM_ROUTINES_H
#define HWBP_ARM_ROUTINES_H

#include <linux/types.h>

#define HWBP_ROUTINES_MAX	128

/* Filled at load, and constant from then on. */
struct hwbp_routines {
	unsigned int count;
	struct hwbp_routine {
		unsigned long start, size;
	} at[HWBP_ROUTINES_MAX];
};

/* Add the function @name and its clones. It may have been inlined, or not be configured. */
void hwbp_routines_add(struct hwbp_routines *routines, const char *name);

/* Add what lies between two symbols. */
void hwbp_routines_add_section(struct hwbp_routines *routines, const char *start, const char *end);

bool hwbp_routines_contain(const struct hwbp_routines *routines, unsigned long pc);

#endif
