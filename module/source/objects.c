// SPDX-License-Identifier: GPL-2.0
#include <linux/sched/clock.h>

#include "objects.h"

#define HOLD_DEFAULT_NS	(100 * NSEC_PER_MSEC)

static s64 object_hold_left_ns(const struct hwbp_source *source, const struct hwbp_object *object)
{
	return object->since + (source->spec->hold_ns ?: HOLD_DEFAULT_NS) - local_clock();
}

u64 hwbp_objects_held_ns(struct hwbp_source *source)
{
	struct hwbp_object *object;
	s64 least = S64_MAX;

	hwbp_for_each_object(object, source) {
		if (object->phase == HWBP_OBJECT_NONE)
			return 0;
		least = min(least, object_hold_left_ns(source, object));
	}
	return max(least, 0LL);
}

struct hwbp_object *__hwbp_object_place(struct hwbp_source *source)
{
	struct hwbp_object *object, *oldest = source->objects;

	/* In an NMI a move is put off, perhaps until the object has gone. */
	if (!hwbp_source_is_alert(source) || in_nmi()) {
		atomic_long_inc(&source->skipped);
		return NULL;
	}

	hwbp_for_each_object(object, source) {
		if (object->phase == HWBP_OBJECT_NONE)
			return object;
		if (object->since < oldest->since)
			oldest = object;
	}

	atomic_long_inc(&source->skipped);
	/* A call ends by itself. */
	if (source->spec->when == HWBP_WHEN_DURING || object_hold_left_ns(source, oldest) > 0)
		return NULL;
	return oldest;
}
