/* SPDX-License-Identifier: GPL-2.0 */
/* Code addresses as text, also after their module has gone. */
#ifndef HWBP_FRAME_TEXT_H
#define HWBP_FRAME_TEXT_H

#include <linux/module.h>

#include "hit.h"

/* Enough for any frame. Longer symbol names are cut. */
#define HWBP_FRAME_TEXT_SIZE	256

/* The instruction that was at @addr at @time. Any context. Returns what scnprintf() does. */
int hwbp_frame_text(char *buf, size_t size, unsigned long addr, u64 time);

/* The same for @hit->stack[@index], which is mostly the address after a call. */
int hwbp_caller_text(char *buf, size_t size, const struct hwbp_hit *hit, unsigned int index);

/* Text of a module that is about to be freed. */
struct hwbp_departure {
	const struct module *mod;
	bool init_only;
	u64 time;
};

/* Keep the names of those frames of @hit that depart. With the commands lock; may sleep. */
void hwbp_frames_keep(const struct hwbp_hit *hit, const struct hwbp_departure *departure);

void hwbp_frames_exit(void);

#endif
