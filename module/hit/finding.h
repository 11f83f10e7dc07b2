/* SPDX-License-Identifier: GPL-2.0 */
#ifndef HWBP_HIT_FINDING_H
#define HWBP_HIT_FINDING_H

#include "record/story.h"

/**
 * struct hwbp_finding - what a hit is about, where one binding takes in many objects
 * @addr: the first byte of the access that makes it a hit; for a free, the pointer
 * @size: how many do
 * @object: where the object starts
 * @bound_by: the code that allocated it, or 0
 * @story: if its bug is not HWBP_BUG_NONE, it goes with the event
 */
struct hwbp_finding {
	unsigned long addr, size;
	unsigned long object, bound_by;
	struct hwbp_story story;
};

#endif
