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

/* Add the functions up to a NULL, and their clones. One may be inlined, or not be configured. */
void hwbp_routines_add(struct hwbp_routines *routines, const char * const *names);

void hwbp_routines_add_range(struct hwbp_routines *routines, unsigned long start,
			     unsigned long size);

/* Add what lies between two symbols. */
void hwbp_routines_add_section(struct hwbp_routines *routines, const char *start, const char *end);

bool hwbp_routines_contain(const struct hwbp_routines *routines, unsigned long pc);

/* Once: keep kprobes out until unload, or fail if one is in. It rules out NOKPROBE_SYMBOL(). */
int hwbp_routines_ban_kprobes(const struct hwbp_routines *routines);

/*
 * Follow the MOVW and MOVT with which Thumb code builds a constant. @word has an instruction's
 * first halfword in its low bits, and @low each register's last MOVW. Returns 0 until the MOVT.
 */
static inline u32 hwbp_thumb_constant(u32 word, u16 low[16])
{
	u32 first = word & 0xffff, second = word >> 16, reg = second >> 8 & 0xf;
	u32 value = (first & 0xf) << 12 | (first >> 10 & 1) << 11 | (second >> 12 & 7) << 8 |
		    (second & 0xff);

	if (second & 0x8000)
		return 0;
	if ((first & 0xfbf0) == 0xf240)
		low[reg] = value;
	return (first & 0xfbf0) == 0xf2c0 ? value << 16 | low[reg] : 0;
}

#endif
