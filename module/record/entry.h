/* SPDX-License-Identifier: GPL-2.0 */
/* An event as it lies in a ring. */
#ifndef HWBP_RECORD_ENTRY_H
#define HWBP_RECORD_ENTRY_H

#include "hit.h"

enum hwbp_entry_type { HWBP_ENTRY_HIT, HWBP_ENTRY_GAP, HWBP_ENTRY_CHANGE };

/*
 * A struct hwbp_hit, hwbp_gap or hwbp_change follows. Each starts with its time. After a hit's
 * stack may come a struct hwbp_saved_regs, and then a struct hwbp_story: @size tells which.
 */
struct hwbp_entry {
	u16 size;		/* with this header; a multiple of its size */
	u16 type;
	u32 hits;		/* how many came to its ring before it, lost ones too */
	u64 body[];
};

struct hwbp_gap {
	u64 time;
	u64 ns;
	char watch[HWBP_NAME_SIZE];
	enum hwbp_off why;
};

/* A run of bytes that a poll has found changed. @info has the first of them. */
struct hwbp_change {
	u64 time, since;
	char watch[HWBP_NAME_SIZE];
	struct hwbp_hit_info info;
};

#define HWBP_ENTRY_MAX								\
	ALIGN(sizeof(struct hwbp_entry) + sizeof(struct hwbp_hit) +		\
	      HWBP_STACK_MAX * sizeof(long) + sizeof(struct hwbp_saved_regs) +	\
	      sizeof(struct hwbp_story), sizeof(u64))

static inline size_t hwbp_entry_size(size_t body_size)
{
	return sizeof(struct hwbp_entry) + ALIGN(body_size, sizeof(struct hwbp_entry));
}

/* Of a hit's entry: how many bytes follow the stack. */
static inline size_t hwbp_entry_rest(const struct hwbp_entry *entry)
{
	const struct hwbp_hit *hit = (const struct hwbp_hit *)entry->body;

	return entry->size - hwbp_entry_size(hwbp_hit_size(hit->depth));
}

/* Of a hit's entry, or NULL. */
static inline const struct hwbp_story *hwbp_entry_story(const struct hwbp_entry *entry)
{
	const size_t rest = hwbp_entry_rest(entry), size = sizeof(struct hwbp_story);

	/* Only a port with 64-bit words has stories, and there no entry is padded. */
	if (!IS_ENABLED(CONFIG_64BIT) || (rest != size &&
					  rest != size + sizeof(struct hwbp_saved_regs)))
		return NULL;
	BUILD_BUG_ON(sizeof(struct hwbp_saved_regs) == sizeof(struct hwbp_story));
	return (const void *)entry + entry->size - size;
}

/* The same. */
static inline const struct hwbp_saved_regs *hwbp_entry_regs(const struct hwbp_entry *entry)
{
	const struct hwbp_hit *hit = (const struct hwbp_hit *)entry->body;

	if (hwbp_entry_rest(entry) == (hwbp_entry_story(entry) ? sizeof(struct hwbp_story) : 0))
		return NULL;
	return (const struct hwbp_saved_regs *)&hit->stack[hit->depth];
}

/* What a reader finds next: news of @lost hits, and then @entry. Either may be missing. */
struct hwbp_ring_item {
	u64 time;
	u32 lost;
	const struct hwbp_entry *entry;
};

#endif
