// SPDX-License-Identifier: GPL-2.0
#include "kernel/alloc.h"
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

	hwbp_for_each_object(object, source)
		least = min(least, object->held ? object_hold_left_ns(source, object) : 0);
	return max(least, 0LL);
}

struct hwbp_object *hwbp_object_due(struct hwbp_source *source)
{
	struct hwbp_object *object, *oldest = source->objects;

	hwbp_for_each_object(object, source)
		if (object->since < oldest->since)
			oldest = object;
	/* A call ends by itself. */
	if (source->spec->when == HWBP_WHEN_DURING || object_hold_left_ns(source, oldest) > 0)
		return NULL;
	return oldest;
}

void hwbp_object_give_up(struct hwbp_source *source, struct hwbp_object *object)
{
	if (object->held)
		hwbp_source_count(source, object->binding.addr ? HWBP_GIVEN_UP : HWBP_SKIPPED);
	hwbp_object_release(object);
}

void hwbp_objects_recount(struct hwbp_source *source)
{
	const struct hwbp_object *object;

	hwbp_for_each_object(object, source)
		hwbp_source_count(source, object->binding.addr ? HWBP_BOUND : HWBP_NONE);
}

unsigned long hwbp_pointers_walk(const struct hwbp_source *source, unsigned long addr,
				 unsigned long places[HWBP_ARROWS_MAX])
{
	const struct hwbp_spec *spec = source->spec;
	unsigned int i;

	for (i = 0; i < spec->nr_arrows; i++) {
		const bool is_last = i + 1 == spec->nr_arrows;
		const unsigned int len = is_last ? source->objects->binding.len : sizeof(addr);

		places[i] = addr;
		if (addr && addr != HWBP_UNWATCHABLE)
			addr = hwbp_object_bytes(hwbp_peek(addr, sizeof(addr), HWBP_NO_POINTER),
						 spec->arrows[i], len);
	}
	return addr;
}

/* The base is resolved and checked as a watch on its pointer would be. */
int hwbp_pointers_resolve(struct hwbp_source *source, struct hwbp_refusal *why)
{
	struct hwbp_spec *base __free(hwbp_memory) = kmemdup(source->spec, sizeof(*base), HWBP_GFP);
	unsigned int column = source->spec->column.target;
	struct hwbp_target found;
	int ret;

	if (!base)
		return hwbp_refuse_memory(why);
	if (base->nr_arrows) {
		base->len = sizeof(void *) * (base->nr_elements ?: 1);
		base->access = HWBP_ACCESS_W;
	}
	ret = hwbp_target_resolve(base, &found, why);
	if (ret)
		return ret;
	if (found.percpu)
		return hwbp_refuse(why, -EINVAL, column, "give the address of one CPU's copy",
				   "-> cannot start at a per-CPU variable");
	if (source->spec->nr_arrows && !IS_ALIGNED(found.addr, sizeof(void *)))
		return hwbp_refuse(why, -EINVAL, column, "check the offset before the first ->",
				   "0x%lx is not aligned as a pointer is", found.addr);
	source->target = found;
	return 0;
}
