// SPDX-License-Identifier: GPL-2.0
#include <linux/sched/clock.h>

#include "objects.h"

#define HOLD_DEFAULT_NS	(100 * NSEC_PER_MSEC)

struct hwbp_object *__hwbp_object_place(struct hwbp_source *source)
{
	struct hwbp_object *object, *oldest = source->objects;
	const struct hwbp_spec *spec = source->spec;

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
	if (spec->when == HWBP_WHEN_DURING ||
	    (s64)(local_clock() - oldest->since) < (s64)(spec->hold_ns ?: HOLD_DEFAULT_NS))
		return NULL;
	return oldest;
}
