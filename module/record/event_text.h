/* SPDX-License-Identifier: GPL-2.0 */
/* An event as one line, with its newline. Any context. Each returns what scnprintf() does. */
#ifndef HWBP_RECORD_EVENT_TEXT_H
#define HWBP_RECORD_EVENT_TEXT_H

#include "entry.h"
#include "frame_text.h"
#include "hit_text.h"

#define HWBP_SCENE_TEXT_SIZE \
	(128 + HWBP_ARCH_SAVED_REGS * sizeof(",0x1122334455667788") + \
	 2 * HWBP_AROUND_PIECES * HWBP_AROUND_PIECE)

/* Enough for a loss and an entry together. */
#define HWBP_EVENT_TEXT_SIZE \
	(192 + HWBP_DETAILS_TEXT_SIZE + HWBP_FRAMES_TEXT_SIZE + HWBP_EXTRA_TEXT_SIZE + \
	 HWBP_SCENE_TEXT_SIZE)

int hwbp_loss_text(char *buf, size_t size, const struct hwbp_ring_item *item, unsigned int cpu);

/* @size is enough for it. @names may be NULL. */
int hwbp_entry_text(char *buf, size_t size, const struct hwbp_entry *entry, unsigned int cpu,
		    struct hwbp_frame_cache *names);

#endif
