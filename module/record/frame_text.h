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

/* " bound_by=...", or nothing. */
int hwbp_bound_by_text(char *buf, size_t size, const struct hwbp_hit *hit);

/*
 * Names in vmlinux, which never change. Looking one up costs more than the rest of a line, and a
 * slow reader can keep a CPU busy enough to cause the next hits itself. It starts as all zeros.
 */
struct hwbp_frame_cache {
	struct hwbp_cached_frame {
		unsigned long addr;
		u8 back, len;
		char text[54];
	} frames[512];
};

/* " pc=... stack=...". @buf has room for all frames, and @cache may be NULL. */
int hwbp_frames_text(char *buf, const struct hwbp_hit *hit, struct hwbp_frame_cache *cache);

#define HWBP_FRAMES_TEXT_SIZE	((HWBP_STACK_MAX + 2) * (sizeof(" stack=") + HWBP_FRAME_TEXT_SIZE))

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
