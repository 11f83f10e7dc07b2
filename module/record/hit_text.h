/* SPDX-License-Identifier: GPL-2.0 */
/* Events, and the parts of a hit, as text. Any context. Each returns what scnprintf() does. */
#ifndef HWBP_HIT_TEXT_H
#define HWBP_HIT_TEXT_H

#include "entry.h"
#include "frame_text.h"

#define HWBP_COMM_TEXT_SIZE	(4 * TASK_COMM_LEN)
#define HWBP_VALUES_TEXT_SIZE	(2 * (sizeof(" old=0x") + 2 * HWBP_VALUE_MAX))
#define HWBP_EXTRA_TEXT_SIZE	(16 + HWBP_ARGS_MAX * sizeof(",0x1122334455667788"))
#define HWBP_DETAILS_TEXT_SIZE	(128 + HWBP_COMM_TEXT_SIZE + HWBP_VALUES_TEXT_SIZE)

#define HWBP_REGS_TEXT_SIZE \
	(128 + HWBP_ARCH_SAVED_REGS * sizeof(",0x1122334455667788") + \
	 2 * HWBP_AROUND_PIECES * HWBP_AROUND_PIECE)

/* Enough for a loss and an entry together. */
#define HWBP_EVENT_TEXT_SIZE \
	(192 + HWBP_DETAILS_TEXT_SIZE + HWBP_FRAMES_TEXT_SIZE + HWBP_EXTRA_TEXT_SIZE + \
	 HWBP_REGS_TEXT_SIZE)

const char *hwbp_context_name(enum hwbp_context context);

/* Seconds, as dmesg has them. */
int hwbp_time_text(char *buf, size_t size, u64 time);

/* With \xHH for whatever could break a line or a field, or reach a terminal as a control code. */
int hwbp_comm_text(char *buf, size_t size, const char *comm);

/* " old=... new=...", or nothing for an execution. */
int hwbp_values_text(char *buf, size_t size, const struct hwbp_hit_info *info);

/* " args=..." or " span=...", " object=... offset=..." and " bug=...", where they apply. */
int hwbp_extra_text(char *buf, size_t size, const struct hwbp_hit_info *info,
		    const struct hwbp_story *story);

/* From "cpu=" to the values. */
int hwbp_details_text(char *buf, size_t size, const struct hwbp_hit *hit);

/* An event as one line, with its newline. */
int hwbp_loss_text(char *buf, size_t size, const struct hwbp_ring_item *item, unsigned int cpu);

/* @size is enough for it. @names may be NULL. */
int hwbp_entry_text(char *buf, size_t size, const struct hwbp_entry *entry, unsigned int cpu,
		    struct hwbp_frame_cache *names);

#endif
