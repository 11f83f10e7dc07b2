// SPDX-License-Identifier: GPL-2.0
/*
 * A watch first asks for the slots that cover it best. If there are too few, then in this order:
 * it takes fewer, with masks; it does without spare mappings; it joins the slots of neighbours;
 * other ranges give up slots that they can do without; and watches with share=yes their turns.
 *
 * The last two cannot be undone. So they happen only if all that the command arms will then fit.
 */
#include "holders/holders.h"
#include "watch.h"

/* What joining may add to the bytes that a host's slots cover. */
#define NEIGHBOURHOOD	SZ_4K

/* Returns what the cover of @binding takes in that it must not, or NULL. */
static const char *room_trouble(const struct hwbp_binding *binding)
{
	unsigned long addr = hwbp_binding_addr(binding, cpumask_first(cpu_possible_mask));
	const struct hwbp_span bytes = { addr, binding->len };
	struct hwbp_span cover;

	if (!addr)
		return NULL;
	/* Even with no mask: it may have moved to an address that only a mask could take. */
	cover = hwbp_binding_extent(binding, addr);
	if (cover.size && !binding->masked)
		return NULL;
	/* Only within a page is each CPU's copy aligned alike. */
	if (binding->percpu && (cover.addr ^ (cover.addr + cover.size - 1)) >= PAGE_SIZE)
		return "another page of per-CPU data";
	return hwbp_cover_trouble(&cover, &bytes);
}

/* Give @most slots to each of the first @objects. Returns room_trouble(). */
static const char *room_plan(struct hwbp_watch *watch, unsigned int most, unsigned int objects)
{
	const struct hwbp_source_ops *ops = watch->source->ops;
	struct hwbp_binding *binding;
	const char *trouble = NULL;
	unsigned int nr = 0;

	hwbp_for_each_watch_binding(binding, watch) {
		bool spare = !binding->is_trigger && nr++ >= objects;

		hwbp_binding_plan(binding, spare ? 0 : most);
		if (!binding->is_trigger && ops->plan)
			trouble = trouble ?: ops->plan(binding, most);
		trouble = trouble ?: room_trouble(binding);
	}
	return trouble;
}

/* Plan the fewest slots that are safe. Returns room_trouble() for one less, or if none is. */
static const char *room_plan_least(struct hwbp_watch *watch)
{
	const unsigned int objects = hwbp_spec_fewest_objects(&watch->spec);
	const char *trouble, *last = NULL;
	unsigned int most;

	for (most = 1; most <= HWBP_ARCH_PIECES_MAX; most++, last = trouble) {
		trouble = room_plan(watch, most, objects);
		if (!trouble)
			break;
	}
	return last;
}

static unsigned int room_data_slots(const struct hwbp_watch *watch)
{
	return hwbp_source_nr_slots(watch->source, HWBP_ACCESS_RW);
}

static bool room_may_share(const struct hwbp_watch *watch, const struct hwbp_binding *binding)
{
	return HWBP_HAS_MASKS && hwbp_masks_are_usable() && binding->is_fixed && !binding->percpu &&
	       (binding->is_trigger || hwbp_watch_covers_all(watch));
}

static unsigned long room_cover_bytes(const struct hwbp_span *hull, unsigned int nr_slots)
{
	struct hwbp_span pieces[HWBP_COVER_PIECES_MAX];
	unsigned int count = hwbp_cover(hull, nr_slots, pieces);
	unsigned long bytes = count ? 0 : ULONG_MAX;

	while (count--)
		bytes += pieces[count].size;
	return bytes;
}

/*
 * The bytes that the slots of @host would cover more, with @binding. ULONG_MAX if they must not, or
 * if that is no better than @least: the checks walk every task.
 */
static unsigned long room_cost(const struct hwbp_binding *host, const struct hwbp_binding *binding,
			       unsigned long least)
{
	const struct hwbp_span own = { binding->first_addr, binding->len, binding->access };
	const struct hwbp_span before = hwbp_binding_hull(host), after = hwbp_hull(&before, &own);
	const struct hwbp_span block = hwbp_cover_block(&after);
	unsigned long cost;

	if (host->access == HWBP_ACCESS_X || own.access == HWBP_ACCESS_X)
		return host->access == own.access && before.addr == own.addr ? 0 : ULONG_MAX;
	if (after.size > before.size + NEIGHBOURHOOD)
		return ULONG_MAX;
	cost = room_cover_bytes(&after, host->nr_slots) - room_cover_bytes(&before, host->nr_slots);
	/* While some sharers are off, the cover of the others may be any part of the block. */
	if (cost > NEIGHBOURHOOD || cost >= least || hwbp_cover_trouble(&block, &own) ||
	    hwbp_cover_trouble(&block, &before))
		return ULONG_MAX;
	return cost;
}

/* With @until, the watches before that one which are yet to be armed count as hosts too. */
static struct hwbp_binding *room_find_host(const struct hwbp_binding *binding,
					   const struct hwbp_watch *until)
{
	struct hwbp_binding *host, *best = NULL;
	unsigned long cost, least = ULONG_MAX;
	struct hwbp_watch *other;

	hwbp_for_each_watch(other) {
		if (other == until)
			until = NULL;
		if (other->state != HWBP_STATE_ARMED && !(until && other->is_arming))
			continue;
		hwbp_for_each_watch_binding(host, other) {
			if (!room_may_share(other, host))
				continue;
			cost = room_cost(host, binding, least);
			if (cost < least) {
				least = cost;
				best = host;
			}
		}
	}
	return best;
}

/* Returns whether any binding has joined a host. */
static bool room_join(struct hwbp_watch *watch)
{
	struct hwbp_binding *binding, *host;
	bool joined = false;

	hwbp_for_each_watch_binding(binding, watch) {
		host = room_may_share(watch, binding) ? room_find_host(binding, NULL) : NULL;
		if (host)
			hwbp_binding_join(binding, host);
		joined |= !!host;
	}
	return joined;
}

/* With @join, each try starts by joining whatever it can. */
static int room_try_each_plan(struct hwbp_watch *watch, bool join,
			      const struct hwbp_binding **refused)
{
	unsigned int most = HWBP_ARCH_PIECES_MAX, objects = watch->source->nr_objects;
	unsigned int tried = UINT_MAX;	/* a plan with as many slots would fail too */
	int ret = -ENOSPC;

	while (ret == -ENOSPC && objects >= hwbp_spec_fewest_objects(&watch->spec)) {
		if (!room_plan(watch, most, objects) && room_data_slots(watch) < tried) {
			tried = room_data_slots(watch);
			if (join && !room_join(watch))
				break;
			ret = hwbp_watch_take_slots(watch, refused);
		}
		if (!--most) {
			most = HWBP_ARCH_PIECES_MAX;
			objects--;
		}
	}
	return ret;
}

/* Of bindings that share their slots, this is true for one. */
static bool room_stands_for_slots(const struct hwbp_binding *binding)
{
	return binding->slots && binding->slots->bindings == binding->cpus;
}

/* How many of its slots the range @binding, with any sharers, can do without. */
static unsigned int room_to_spare(const struct hwbp_binding *binding)
{
	const struct hwbp_span hull = hwbp_binding_hull(binding);
	struct hwbp_span pieces[HWBP_COVER_PIECES_MAX], cover;
	unsigned int left, count;

	if (!room_stands_for_slots(binding) || !binding->is_fixed || binding->percpu ||
	    !binding->masked)
		return 0;
	for (left = binding->nr_slots; left > 1; left--) {
		count = hwbp_cover(&hull, left - 1, pieces);
		if (!count)
			break;
		cover = hwbp_hull(pieces, &pieces[count - 1]);
		if (hwbp_cover_trouble(&cover, &hull))
			break;
	}
	return binding->nr_slots - left;
}

/* Returns the armed range with most to spare, and adds what all of them have to @total. */
static struct hwbp_binding *room_find_spare(unsigned int *total)
{
	struct hwbp_binding *best = NULL;
	struct hwbp_watch *other;
	unsigned int spare, most = 0;

	hwbp_for_each_watch(other) {
		spare = other->state == HWBP_STATE_ARMED ? room_to_spare(other->binding) : 0;
		*total += spare;
		if (spare > most) {
			most = spare;
			best = other->binding;
		}
	}
	return best;
}

/* Returns false, with nothing changed, unless that leaves enough slots free for @watch. */
static bool room_squeeze(struct hwbp_watch *watch)
{
	unsigned int needed, free, spare = 0;

	if (!HWBP_HAS_MASKS || !room_find_spare(&spare))
		return false;
	room_plan_least(watch);
	needed = room_data_slots(watch);
	free = hwbp_slots_free(HWBP_ACCESS_RW);
	if (free >= needed || free + spare < needed)
		return false;
	for (; free < needed; free++) {
		struct hwbp_binding *binding = room_find_spare(&spare);
		struct hwbp_slot *slot;

		if (!binding)
			break;
		scoped_guard(hwbp_watches)
			slot = hwbp_binding_squeeze(binding);
		hwbp_slot_close(slot);
	}
	return true;
}

/* Would its slots become free, once those that take turns have left them? */
static bool room_turn_frees_slots(const struct hwbp_watch *watch)
{
	const struct hwbp_binding *sharer;

	hwbp_for_each_sharer(sharer, watch->binding)
		if (!sharer->source->spec->takes_turns)
			return false;
	return true;
}

/* End the longest turn at slots for @access, of any that began before @before. */
static bool room_end_turn(const struct hwbp_watch *watch, enum hwbp_access access, u64 before)
{
	struct hwbp_watch *other, *longest = NULL;
	unsigned int count = 0;

	hwbp_for_each_watch(other) {
		if (!other->spec.takes_turns || other->state != HWBP_STATE_ARMED ||
		    !room_turn_frees_slots(other) ||
		    (!hwbp_source_nr_slots(other->source, access) &&
		     !IS_ENABLED(CONFIG_HAVE_MIXED_BREAKPOINTS_REGS)))
			continue;
		count++;
		if (other->armed_since < before &&
		    (!longest || other->armed_since < longest->armed_since))
			longest = other;
	}
	/* One that would keep its slots for good must leave some to take turns at. */
	if (!longest || (!watch->spec.takes_turns && count == 1))
		return false;
	hwbp_watch_disarm(longest);
	hwbp_watch_update_gap(longest);
	return true;
}

static bool room_same_slots(enum hwbp_access a, enum hwbp_access b)
{
	return (a == HWBP_ACCESS_X) == (b == HWBP_ACCESS_X) ||
	       IS_ENABLED(CONFIG_HAVE_MIXED_BREAKPOINTS_REGS);
}

/* The slots for @access that @watch needs at least, where it cannot join others. */
static unsigned int room_least_need(struct hwbp_watch *watch, enum hwbp_access access)
{
	const struct hwbp_binding *binding;
	unsigned int count = 0;

	room_plan_least(watch);
	hwbp_for_each_watch_binding(binding, watch)
		if (room_same_slots(binding->access, access) &&
		    !(room_may_share(watch, binding) && room_find_host(binding, watch)))
			count += binding->nr_slots;
	return count;
}

/* The slots for @access that the end of its turn would free, and that squeezing would not. */
static unsigned int room_turn_yield(const struct hwbp_watch *watch, enum hwbp_access access)
{
	const struct hwbp_binding *binding;
	unsigned int count = 0;

	if (!watch->spec.takes_turns || !room_turn_frees_slots(watch))
		return 0;
	hwbp_for_each_watch_binding(binding, watch)
		if (room_same_slots(binding->access, access) && room_stands_for_slots(binding))
			count += binding->nr_slots - room_to_spare(binding);
	return count;
}

/* Will all the watches that are being armed get slots for @access, if others give what they can? */
static bool room_will_fit(enum hwbp_access access)
{
	unsigned int needed = 0, for_turns = 0, offered = 0, last_turn = 0;
	struct hwbp_watch *watch;
	u64 last_since = 0;

	hwbp_for_each_watch(watch) {
		const unsigned int need = watch->is_arming && hwbp_watch_lacks_slots(watch) ?
					  room_least_need(watch, access) : 0;
		const unsigned int yield = room_turn_yield(watch, access);

		if (watch->spec.takes_turns)
			for_turns = max(for_turns, need);
		else
			needed += need;
		offered += yield;
		if (yield && watch->armed_since > last_since) {
			last_since = watch->armed_since;
			last_turn = yield;
		}
	}
	if (!needed && !for_turns)
		return true;
	if (room_same_slots(access, HWBP_ACCESS_RW))
		room_find_spare(&offered);
	/* The turns keep their last slots, as in room_end_turn(). */
	return needed + (for_turns ?: last_turn) <= offered + hwbp_slots_free(access);
}

/* Returns false if no other watch could be made to give up a slot. */
static bool room_displace(struct hwbp_watch *watch, enum hwbp_access access, u64 turns_before)
{
	/* No number of slots helps a range that has no safe cover. */
	room_plan_least(watch);
	if (room_trouble(watch->binding))
		return false;
	if (watch->is_arming && (!room_will_fit(HWBP_ACCESS_RW) || !room_will_fit(HWBP_ACCESS_X)))
		return false;
	return (access != HWBP_ACCESS_X && room_squeeze(watch)) ||
	       room_end_turn(watch, access, turns_before);
}

static int room_find(struct hwbp_watch *watch, u64 turns_before,
		     const struct hwbp_binding **refused)
{
	int ret;

	do {
		*refused = watch->binding;
		ret = room_try_each_plan(watch, false, refused);
		if (ret == -ENOSPC)
			ret = room_try_each_plan(watch, true, refused);
	} while (ret == -ENOSPC && room_displace(watch, (*refused)->access, turns_before));
	return ret;
}

static int room_refuse_slots(struct hwbp_watch *watch, const struct hwbp_binding *refused,
			     struct hwbp_refusal *why)
{
	const struct hwbp_binding *binding =
		refused->access == HWBP_ACCESS_X ? refused : watch->binding;
	const struct hwbp_spec *spec = &watch->spec;
	const char *trouble = room_plan_least(watch);
	char preface[128];
	const struct hwbp_need need = {
		.span = { binding->first_addr, binding->len, binding->access },
		.needed = hwbp_source_nr_slots(watch->source, binding->access),
		.pointers = hwbp_spec_live_pointers(spec),
		.objects = spec->objects,
		.cpus = spec->has_cpus && !refused->is_trigger ? &spec->cpus : cpu_online_mask,
		.is_watch = spec->when == HWBP_WHEN_ALWAYS && spec->base != HWBP_BASE_HEAP,
		.preface = trouble ? preface : NULL,
		.column = spec->column.target,
	};

	if (room_trouble(watch->binding))
		return hwbp_refuse(why, -EINVAL, spec->column.len,
				   "start and end the range on rounder addresses, or shorten it",
				   "every cover of this range takes in %s", trouble);
	snprintf(preface, sizeof(preface), "with fewer slots its cover would take in %s", trouble);
	hwbp_need_explain(&need, NULL, why);
	return -ENOSPC;
}

static int room_refuse(struct hwbp_watch *watch, int err, const struct hwbp_binding *refused,
		       struct hwbp_refusal *why)
{
	const struct hwbp_spec *spec = &watch->spec;

	switch (err) {
	case -ENOSPC:
		return room_refuse_slots(watch, refused, why);
	case -ENOMEM:
		return hwbp_refuse_memory(why);
	case -EMEDIUMTYPE:
		return hwbp_check_len(watch->binding->len, spec->column.len, why) ?:
		       room_refuse_slots(watch, refused, why);
	case -EPERM:
		return hwbp_refuse(why, err, spec->column.target,
				   "boot without nodebugmon, and detach any external debugger",
				   "the watch would never fire: no CPU takes debug exceptions");
	default:
		return hwbp_refuse(why, err, spec->column.target,
				   "run `hwbp doctor` to see what this kernel's breakpoints can do",
				   "perf turned the breakpoint down, with error %d", err);
	}
}

static int room_arm(struct hwbp_watch *watch, u64 turns_before, const struct hwbp_binding **refused)
{
	int ret = hwbp_source_start(watch->source);

	if (ret)
		return ret;
	hwbp_arch_prepare(watch->binding->len > HWBP_VALUE_MAX, watch->binding->in_user);
	ret = room_find(watch, turns_before, refused);
	if (ret)
		hwbp_source_stop(watch->source);
	return ret;
}

int hwbp_watch_arm(struct hwbp_watch *watch, struct hwbp_refusal *why)
{
	const struct hwbp_binding *refused = watch->binding;
	int ret;

	if (watch->state == HWBP_STATE_ARMED)
		hwbp_watch_complete(watch);
	if (!hwbp_watch_lacks_slots(watch))
		return 0;
	ret = hwbp_check_lockdown(0, why);
	if (ret)
		return ret;
	watch->is_arming = true;
	ret = room_arm(watch, U64_MAX, &refused);
	watch->is_arming = false;
	return ret ? room_refuse(watch, ret, refused, why) : 0;
}

void hwbp_watch_take_turn(struct hwbp_watch *watch, u64 before)
{
	/* Nobody is there to read it. */
	static struct hwbp_refusal why;
	const struct hwbp_binding *refused;

	lockdep_assert_held(&hwbp_commands_mutex);
	if (!hwbp_watch_check_again(watch, &why) && !hwbp_check_lockdown(0, &why))
		room_arm(watch, before, &refused);
}
