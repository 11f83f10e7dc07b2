/* SPDX-License-Identifier: GPL-2.0 */
/* Events, and the parts of a hit, as text. Any context. Each returns what scnprintf() does. */
#ifndef HWBP_HIT_TEXT_H
#define HWBP_HIT_TEXT_H

#include "entry.h"

/* Code addresses as text, also after their module has gone. */

/* Enough for any frame. Longer symbol names are cut. */
#define HWBP_FRAME_TEXT_SIZE	256

/* The instruction that was at @addr at @time. Any context. Returns what scnprintf() does. */
int hwbp_frame_text(char *buf, size_t size, unsigned long addr, u64 time);

/* The same for @stack[@index], which is mostly the address after a call. */
int hwbp_caller_text(char *buf, size_t size, const unsigned long *stack, unsigned int index,
		     u64 time);

/* " pc=... stack=...". @buf has room for all frames. */
int hwbp_frames_text(char *buf, const struct hwbp_hit *hit);

/* " bound_by=...", or nothing. @buf has room for it. */
int hwbp_bound_by_text(char *buf, const struct hwbp_hit *hit);

/* The same for " allocated_by=... freed_by=...". */
int hwbp_story_frames_text(char *buf, const struct hwbp_story *story);

#define HWBP_FRAMES_TEXT_SIZE \
	((HWBP_STACK_MAX + 2 + 2 * HWBP_CALLERS_MAX) * (sizeof(" stack=") + HWBP_FRAME_TEXT_SIZE))

/* Text of a module that is about to be freed. */
struct hwbp_departure {
	const struct module *mod;
	bool init_only;
	u64 time;
};

/* Keep the names of those frames of @hit that depart. With the commands lock; may sleep. */
void hwbp_frames_keep(const struct hwbp_hit *hit, const struct hwbp_departure *departure);

/* The same for @depth callers that ran at @time, or after it. */
void hwbp_callers_keep(const unsigned long *stack, unsigned int depth, u64 time,
		       const struct hwbp_departure *departure);

/* With the commands lock. A module is coming, or the names of its text have been kept. */
void hwbp_frames_invalidate(void);

void hwbp_frames_exit(void);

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

/* A line for any loss and one for any entry, each with its newline. @size is enough for them. */
int hwbp_item_text(char *buf, size_t size, const struct hwbp_ring_item *item, unsigned int cpu);

#endif
