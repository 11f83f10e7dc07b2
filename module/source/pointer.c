// SPDX-License-Identifier: GPL-2.0
/*
 * The pointer source: BASE->OFFSET->OFFSET. Each pointer on the way has a trigger, which watches
 * it for writes. After one, the chain is walked again from its start.
 *
 * With `until`, BASE is in an object that can go, and the chain may be empty. One more trigger lies
 * on the function that frees it.
 */
#include <linux/uaccess.h>
#include "objects.h"

/**
 * struct pointer_source - under the source's lock
 * @source: has one object
 * @pointers: a trigger for each pointer on the way, unless follow=once
 * @until: the trigger on that function
 * @latest: where the chain last led, or 0
 * @once: where it led at first
 * @may_have_ended: @until could have been passed unseen
 */
struct pointer_source {
	struct hwbp_source source;
	struct hwbp_binding pointers[HWBP_ARROWS_MAX], until;
	unsigned long latest, once;
	bool may_have_ended;
};

#define to_chain(ptr)	container_of(ptr, struct pointer_source, source)

/* Returns false if @addr cannot be watched, and then parks @binding. */
static bool pointer_bind(struct hwbp_binding *binding, unsigned long addr, bool *moved)
{
	unsigned long before = READ_ONCE(binding->addr);

	if (addr == before)
		return true;
	if (addr != HWBP_UNWATCHABLE && (!addr || hwbp_may_bind(binding, addr)) &&
	    !hwbp_binding_move(binding, addr)) {
		*moved = true;
		return true;
	}
	if (before) {
		hwbp_binding_move(binding, 0);
		*moved = true;
	}
	return false;
}

static bool pointer_walk_and_bind(struct hwbp_source *source)
{
	const unsigned int nr_pointers = hwbp_spec_live_pointers(source->spec);
	struct pointer_source *chain = to_chain(source);
	unsigned long places[HWBP_ARROWS_MAX], addr = source->ended ? 0 : chain->once;
	bool moved = false, followed = true, watched;
	unsigned int i;

	if (nr_pointers)
		addr = hwbp_pointers_walk(source, source->ended ? 0 : source->target.addr, places);
	for (i = 0; i < nr_pointers; i++) {
		if (pointer_bind(&chain->pointers[i], followed ? places[i] : 0, &moved))
			continue;
		/* What lies beyond a pointer that cannot be watched could change unseen. */
		followed = false;
		addr = places[i];
	}
	/* A trigger that is off may miss the end of this object. That is a gap, and no skip. */
	if (!hwbp_source_is_alert(source))
		addr = 0;
	watched = pointer_bind(&source->objects->binding, followed ? addr : 0, &moved) && followed;
	if (addr && addr != chain->latest)
		hwbp_source_count(source, watched ? HWBP_BOUND : HWBP_SKIPPED);
	chain->latest = addr;
	return moved;
}

/* Without the lock, another CPU could undo our move with an older finding. */
static bool pointer_refresh(const struct hwbp_binding *trigger)
{
	guard(hwbp_source_raw)(trigger->source);
	return pointer_walk_and_bind(trigger->source);
}

/* No reset makes it certain again that the memory is still the object's. */
static void pointer_recount(struct hwbp_source *source)
{
	const struct pointer_source *chain = to_chain(source);

	hwbp_objects_recount(source);
	if (chain->latest && !source->objects->binding.addr)
		hwbp_source_count(source, HWBP_SKIPPED);
	else if (chain->may_have_ended)
		hwbp_source_count(source, HWBP_GIVEN_UP);
}

static void pointer_lose_sight(struct hwbp_source *source)
{
	struct pointer_source *chain = to_chain(source);

	if (hwbp_spec_has_end(source->spec) && !source->ended && !chain->may_have_ended) {
		chain->may_have_ended = true;
		hwbp_source_count(source, HWBP_GIVEN_UP);
	}
}

static void pointer_stop(struct hwbp_source *source)
{
	guard(hwbp_source)(source);
	/* Else there is no `until`, or it was only a try for slots. */
	if (atomic_read(&to_chain(source)->until.nr_attached))
		pointer_lose_sight(source);
}

static void pointer_paused(struct hwbp_source *source, const struct hwbp_binding *trigger)
{
	struct pointer_source *chain = to_chain(source);

	guard(hwbp_source_raw)(source);
	if (trigger == &chain->until)
		pointer_lose_sight(source);
	hwbp_binding_park(&source->objects->binding);
	chain->latest = 0;
}

static void pointer_reached(struct hwbp_source *source, const struct hwbp_binding *trigger,
			    const struct hwbp_call_regs *call)
{
	const struct hwbp_spec *spec = source->spec;

	if (hwbp_call_arg(call, (spec->until_arg ?: 1) - 1) != hwbp_arch_untag(spec->object))
		return;
	guard(hwbp_source_raw)(source);
	WRITE_ONCE(source->ended, true);
	pointer_walk_and_bind(source);
}

/*
 * What alloc_percpu() returns is an offset, which may happen to be the address of other data.
 * Neither BTF nor DWARF marks such a pointer, so go by its value.
 */
static int pointer_check_percpu(const struct hwbp_source *source, const unsigned long *places,
				struct hwbp_refusal *why)
{
	const struct hwbp_spec *spec = source->spec;
	unsigned long value;
	unsigned int i;

	for (i = 0; i < spec->nr_arrows && places[i]; i++) {
		if (copy_from_kernel_nofault(&value, (void *)places[i], sizeof(value)) || !value ||
		    !hwbp_is_percpu_offset(value) || hwbp_symbol_size(value))
			continue;
		return hwbp_refuse(why, -EINVAL, spec->column.target,
				   "watch each CPU's copy, as percpu:POINTER+OFFSET",
				   "arrow %u would follow 0x%lx, a per-CPU pointer", i + 1, value);
	}
	return 0;
}

static int pointer_resolve(struct hwbp_source *source, struct hwbp_refusal *why)
{
	const struct hwbp_spec *spec = source->spec;
	const struct hwbp_span bytes = hwbp_source_object_bytes(spec);
	struct pointer_source *chain = to_chain(source);
	unsigned long places[HWBP_ARROWS_MAX];
	int ret = hwbp_pointers_resolve(source, why);

	if (!ret && hwbp_spec_has_end(spec))
		ret = hwbp_source_set_trigger(&chain->until, &spec->until, spec->column.until,
					      &source->end, why);
	if (ret)
		return ret;
	hwbp_source_set_objects(source, &bytes);
	chain->latest = 0;
	scoped_guard(hwbp_source, source) {
		chain->once = hwbp_pointers_walk(source, source->target.addr, places);
		pointer_walk_and_bind(source);
	}
	return pointer_check_percpu(source, places, why);
}

static int pointer_alloc(struct hwbp_source *source)
{
	static const struct hwbp_binding_calls calls = {
		.refresh = pointer_refresh, .reached = pointer_reached, .paused = pointer_paused
	};
	struct pointer_source *chain = to_chain(source);
	unsigned int i;

	for (i = 0; i < hwbp_spec_live_pointers(source->spec); i++)
		hwbp_source_add_trigger(source, &chain->pointers[i], &calls, HWBP_ACCESS_W, NULL);
	if (hwbp_spec_has_end(source->spec))
		hwbp_source_add_trigger(source, &chain->until, &calls, HWBP_ACCESS_X, NULL);
	return 0;
}

const struct hwbp_source_ops hwbp_pointer_source = {
	.size = sizeof(struct pointer_source),
	.finds_objects = true,
	.alloc = pointer_alloc,
	.resolve = pointer_resolve,
	.stop = pointer_stop,
	.recount = pointer_recount,
	.lapsed = pointer_lose_sight,
};
