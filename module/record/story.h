/* SPDX-License-Identifier: GPL-2.0 */
/* What a heap watch knows of the object behind a bad access. */
#ifndef HWBP_RECORD_STORY_H
#define HWBP_RECORD_STORY_H

#include <linux/bits.h>
#include <linux/types.h>

#define HWBP_CALLERS_MAX	16U

/* Return addresses, innermost first. */
struct hwbp_callers {
	unsigned int depth;
	unsigned long frames[HWBP_CALLERS_MAX];
};

enum hwbp_bug {
	HWBP_BUG_NONE,
	HWBP_BUG_AFTER_FREE,
	HWBP_BUG_PAST_END,
	HWBP_BUG_BEFORE_START,
	HWBP_BUG_DOUBLE_FREE,
	HWBP_BUG_INVALID_FREE,
};

struct hwbp_story {
	enum hwbp_bug bug;
	u32 object_size;
	u64 since;			/* a time before any of the callers ran */
	u64 freed_ns;			/* how long ago, if @freed_by is not empty */
	struct hwbp_callers allocated_by, freed_by;
};

#endif
