// SPDX-License-Identifier: GPL-2.0
/* Giving slab objects a place in their watch, and taking it back. */
#include <linux/jiffies.h>
#include <linux/sched/clock.h>

#include "kernel/compat/slab.h"
#include "slab.h"

bool hwbp_slab_lock(struct hwbp_slab_source *slab, struct hwbp_quiet *quiet)
{
	hwbp_arch_quiet_begin(quiet);
	if (READ_ONCE(slab->locked_by) == smp_processor_id() + 1) {
		hwbp_arch_quiet_end(quiet);
		return false;
	}
	hwbp_source_lock(&slab->source);
	WRITE_ONCE(slab->locked_by, smp_processor_id() + 1);
	return true;
}

void hwbp_slab_unlock(struct hwbp_slab_source *slab, const struct hwbp_quiet *quiet)
{
	WRITE_ONCE(slab->locked_by, 0);
	hwbp_source_leave(&slab->source, quiet);
}

/* The probes read all of this without the lock. */
static void set_base(struct hwbp_slab_source *slab, struct hwbp_object *object, unsigned long base)
{
	unsigned long hashes = 0;

	WRITE_ONCE(slab->full_until, 0);
	WRITE_ONCE(object->base, base);
	hwbp_for_each_object(object, &slab->source)
		if (object->base)
			hashes |= BIT(hwbp_slab_hash(object->base));
	WRITE_ONCE(slab->hashes, hashes);
}

static void give_up(struct hwbp_slab_source *slab, struct hwbp_object *object)
{
	hwbp_object_give_up(&slab->source, object);
	set_base(slab, object, 0);
}

void hwbp_slab_give_up_all(struct hwbp_slab_source *slab)
{
	struct hwbp_object *object;

	hwbp_for_each_object(object, &slab->source)
		give_up(slab, object);
}

noinline void hwbp_slab_release_within(struct hwbp_slab_source *slab, unsigned long start,
				       unsigned long size)
{
	struct hwbp_object *object;
	struct hwbp_quiet quiet;

	if (!hwbp_slab_lock(slab, &quiet))
		return;
	hwbp_for_each_object(object, &slab->source) {
		if (object->base - start < size) {
			hwbp_object_release(object);
			set_base(slab, object, 0);
		}
	}
	hwbp_slab_unlock(slab, &quiet);
}

void hwbp_slab_end_within(struct hwbp_slab_source *slab, unsigned long start, unsigned long size)
{
	const struct hwbp_object *object;

	hwbp_for_each_object(object, &slab->source)
		if (unlikely(READ_ONCE(object->base) - start < size) && start)
			return hwbp_slab_release_within(slab, start, size);
}

static enum hwbp_outcome place(struct hwbp_slab_source *slab, unsigned long base,
			       unsigned long caller)
{
	struct hwbp_source *source = &slab->source;
	const unsigned long addr = base + source->spec->offset;
	struct hwbp_object *object;

	/* KFENCE's page goes to an object at another address, with no tracepoint for this one. */
	if (slab->untraced.in_doubt || hwbp_is_kfence(base))
		return HWBP_SKIPPED;

	object = hwbp_object_place(source);
	if (!object) {
		/* The present tick may be nearly over. */
		WRITE_ONCE(slab->full_until,
			   jiffies + div_u64(hwbp_objects_held_ns(source), TICK_NSEC) - 1);
		return HWBP_SKIPPED;
	}

	if (slab->holds_tasks && !hwbp_may_bind_in_task(&object->binding, addr, base))
		return HWBP_SKIPPED;
	give_up(slab, object);
	if (hwbp_object_bind(source, object, addr, caller) != HWBP_BOUND)
		return HWBP_SKIPPED;
	object->since = local_clock();
	set_base(slab, object, base);
	return HWBP_BOUND;
}

void hwbp_slab_bind(struct hwbp_slab_source *slab, unsigned long base, unsigned long caller)
{
	struct hwbp_quiet quiet;

	if (!hwbp_slab_lock(slab, &quiet))
		return;
	if (READ_ONCE(slab->source.running))
		hwbp_source_count(&slab->source, place(slab, base, caller));
	hwbp_slab_unlock(slab, &quiet);
}
