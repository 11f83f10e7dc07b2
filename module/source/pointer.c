// SPDX-License-Identifier: GPL-2.0
/*
 * The pointer source: BASE->OFFSET->OFFSET. Each pointer on the way has a trigger, which watches
 * it for writes. After one, the chain is walked again from its start.
 *
 * With `until`, BASE is in an object that can go, and the chain may be empty. One more trigger lies
 * on the function that frees it.
 */
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "kernel/symbol.h"
#include "check.h"
#include "source.h"

/* Quiet. What the pointer at @place leads to, plus @offset; or 0 for NULL, poison and the like. */
static unsigned long pointer_follow(unsigned long place, u32 offset, unsigned int len)
{
	struct hwbp_value value;
	unsigned long object;

	if (!place || !hwbp_arch_peek(place, sizeof(object), &value))
		return 0;
	object = hwbp_arch_untag(value.word[0]);
	if (hwbp_is_user_address(object) || object + offset < object)
		return 0;
	return hwbp_is_kernel_memory(object + offset, len) ? object + offset : 0;
}

unsigned long hwbp_pointers_walk(const struct hwbp_source *source, unsigned long addr,
				 unsigned long places[HWBP_ARROWS_MAX])
{
	const struct hwbp_spec *spec = source->spec;
	unsigned int i;

	for (i = 0; i < spec->nr_arrows; i++) {
		bool is_last = i + 1 == spec->nr_arrows;

		places[i] = addr;
		addr = pointer_follow(addr, spec->arrows[i],
				      is_last ? source->bindings->len : sizeof(addr));
	}
	return addr;
}

/* Returns false if @addr cannot be watched, and then parks @binding. */
static bool pointer_bind(struct hwbp_binding *binding, unsigned long addr, bool *moved)
{
	unsigned long before = READ_ONCE(binding->addr);

	if (addr == before)
		return true;
	if ((!addr || hwbp_may_bind(binding, addr)) && !hwbp_binding_move(binding, addr)) {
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
	unsigned long places[HWBP_ARROWS_MAX], addr = source->ended ? 0 : source->once;
	bool moved = false, followed = true, watched;
	unsigned int i;

	if (nr_pointers)
		addr = hwbp_pointers_walk(source, source->ended ? 0 : source->target.addr, places);
	for (i = 1; i <= nr_pointers; i++) {
		if (pointer_bind(&source->bindings[i], followed ? places[i - 1] : 0, &moved))
			continue;
		/* What lies beyond a pointer that cannot be watched could change unseen. */
		followed = false;
		addr = places[i - 1];
	}
	/* A trigger that is off may miss the end of this object. That is a gap, and no skip. */
	if (!hwbp_source_is_alert(source))
		addr = 0;
	watched = pointer_bind(source->bindings, followed ? addr : 0, &moved) && followed;

	if (addr && addr != source->latest)
		atomic_long_inc(watched ? &source->bound : &source->skipped);
	source->latest = addr;
	return moved;
}

/* Without the lock, another CPU could undo our move with an older finding. */
static bool pointer_refresh(struct hwbp_source *source)
{
	bool moved;

	hwbp_source_lock(source);
	moved = pointer_walk_and_bind(source);
	hwbp_source_unlock(source);
	return moved;
}

/* No reset makes it certain again that the memory is still the object's. */
static void pointer_lose_sight(struct hwbp_source *source)
{
	if (!hwbp_spec_is_mortal(source->spec) || READ_ONCE(source->ended))
		return;
	WRITE_ONCE(source->may_have_ended, true);
	atomic_long_cmpxchg(&source->skipped, 0, 1);
}

static void pointer_stop(struct hwbp_source *source)
{
	/* Else it was only a try for slots. */
	if (atomic_read(&source->bindings[source->nr_bindings - 1].nr_attached))
		pointer_lose_sight(source);
}

static void pointer_paused(struct hwbp_source *source, const struct hwbp_binding *trigger)
{
	bool moved;

	if (trigger->access == HWBP_ACCESS_X)
		pointer_lose_sight(source);
	hwbp_source_lock(source);
	pointer_bind(source->bindings, 0, &moved);
	source->latest = 0;
	hwbp_source_unlock(source);
}

static void pointer_reached(struct hwbp_source *source, const struct hwbp_binding *trigger,
			    const struct hwbp_call_regs *call)
{
	const struct hwbp_spec *spec = source->spec;

	if (hwbp_call_arg(call, (spec->until_arg ?: 1) - 1) != hwbp_arch_untag(spec->object))
		return;
	hwbp_source_lock(source);
	WRITE_ONCE(source->ended, true);
	pointer_walk_and_bind(source);
	hwbp_source_unlock(source);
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
		    !hwbp_is_percpu_offset(value) || hwbp_symbol_starts_at(value))
			continue;
		return hwbp_refuse(why, -EINVAL, spec->column.target,
				   "add that address alone, and the answer names one CPU's copy",
				   "arrow %u would follow 0x%lx, a per-CPU pointer", i + 1, value);
	}
	return 0;
}

/* The base is resolved and checked as a watch on its pointer would be. */
static int pointer_resolve_base(struct hwbp_source *source, struct hwbp_refusal *why)
{
	struct hwbp_spec *base = kmemdup(source->spec, sizeof(*base), GFP_KERNEL);
	unsigned int column = source->spec->column.target;
	struct hwbp_target found;
	int ret;

	if (!base)
		return hwbp_refuse_memory(why);
	if (base->nr_arrows) {
		base->len = sizeof(void *);
		base->access = HWBP_ACCESS_W;
	}
	ret = hwbp_target_resolve(base, &found, why);
	kfree(base);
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

static int pointer_resolve(struct hwbp_source *source, struct hwbp_refusal *why)
{
	const struct hwbp_spec *spec = source->spec;
	const struct hwbp_span bytes = hwbp_source_object_bytes(spec);
	struct hwbp_span pointer = { .size = sizeof(void *), .access = HWBP_ACCESS_W };
	unsigned long places[HWBP_ARROWS_MAX];
	struct hwbp_quiet quiet;
	unsigned int i;
	int ret;

	if (!IS_ENABLED(CONFIG_ARM64))
		return hwbp_refuse(why, -EOPNOTSUPP, spec->column.target,
				   "read the pointer, and watch the address that it holds",
				   "%s is for arm64 only",
				   spec->nr_arrows ? "following a pointer with ->" : "until");
	ret = pointer_resolve_base(source, why);
	if (!ret && hwbp_spec_is_mortal(spec))
		ret = hwbp_source_set_trigger(&source->bindings[source->nr_bindings - 1],
					      &spec->until, spec->column.until, &source->end, why);
	if (ret)
		return ret;

	hwbp_source_set_objects(source, &bytes);
	pointer.addr = source->target.addr;
	for (i = 1; i <= hwbp_spec_live_pointers(spec); i++) {
		hwbp_binding_set(&source->bindings[i], &pointer, false);
		source->bindings[i].addr = 0;
	}
	source->latest = 0;

	hwbp_arch_quiet_begin(&quiet);
	source->once = hwbp_pointers_walk(source, source->target.addr, places);
	pointer_refresh(source);
	hwbp_arch_quiet_end(&quiet);
	return pointer_check_percpu(source, places, why);
}

static unsigned int pointer_nr_triggers(const struct hwbp_spec *spec)
{
	return hwbp_spec_live_pointers(spec) + hwbp_spec_is_mortal(spec);
}

const struct hwbp_source_ops hwbp_pointer_source = {
	.nr_triggers = pointer_nr_triggers,
	.resolve = pointer_resolve,
	.stop = pointer_stop,
	.calls.refresh = pointer_refresh,
	.calls.reached = pointer_reached,
	.calls.paused = pointer_paused,
};
